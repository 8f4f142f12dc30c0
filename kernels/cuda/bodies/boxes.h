#pragma once

#include <cstdint>

#include "kernels/cuda/bodies/grid.h"
#include "kernels/cuda/bodies/numbers.h"
#include "kernels/scalar/boxes.h"

namespace shapewright::cuda {

// A group takes one list's boxes in turn, and holds each against those before it.
template <class T>
struct SuppressBoxes {
  static constexpr int kMostLanes = kBlock;

  template <class Group>
  SHAPEWRIGHT_HOST_DEVICE void operator()(int64_t list, Group& group) const {
    const T* const first = boxes + list * count * scalar::kBoxNumbers;
    T* const flags = kept + list * count;
    for (int64_t i = 0; i < count; ++i) {
      const T* const box = first + i * scalar::kBoxNumbers;
      const auto suppresses = [&](int64_t j) {
        return int{flags[j] != 0 &&
                   scalar::Suppresses(first + j * scalar::kBoxNumbers, box, threshold, margin)};
      };
      const bool keeps =
          box[5] != 0 && group.Reduce(i, 0, suppresses, [](int a, int b) { return a | b; }) == 0;
      flags[i] = keeps ? 1 : 0;  // By every lane, so that none has to wait for another's write.
    }
  }

  const T* boxes;
  T* kept;
  int64_t count;
  T threshold;
  T margin;
};

// A thread does one channel of a region.
template <class T>
struct PoolEachRegion {
  SHAPEWRIGHT_HOST_DEVICE void operator()(int64_t item) const {
    int64_t region = item;
    const int64_t channel = channels.Peel(region);
    T total = 0;
    bool is_first = true;
    images.ForEachTap(regions + region * scalar::kRegionNumbers, [&](int64_t pixel, T weight) {
      total = images.Take(total, data[pixel * channels.count + channel], weight, is_first);
      is_first = false;
    });
    output[item] = total;
  }

  const T* data;
  const T* regions;
  T* output;
  scalar::RegionImages images;
  Divisor channels;
};

}  // namespace shapewright::cuda
