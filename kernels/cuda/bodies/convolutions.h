#pragma once

#include <cstdint>

#include "kernels/cuda/bodies/finisher.h"
#include "kernels/cuda/bodies/numbers.h"
#include "kernels/cuda/bodies/windows.h"
#include "kernels/scalar/maths.h"

// Convolutions in which a thread does a few channels of a pixel, so that neighbouring threads read
// neighbouring memory.
namespace shapewright::cuda {

template <class T, int kWidth>
SHAPEWRIGHT_HOST_DEVICE void AddProducts(const Pack<T, kWidth>& a, const Pack<T, kWidth>& b,
                                         Pack<T, kWidth>& totals) {
  SHAPEWRIGHT_UNROLL
  for (int i = 0; i < kWidth; ++i) totals.at[i] += a.at[i] * b.at[i];
}

// Any convolution, with a thread for each result.
template <class Stored>
struct Convolve {
  using T = Wide<Stored>;

  SHAPEWRIGHT_HOST_DEVICE void operator()(int64_t pixel) const {
    const int64_t filter = filters.Peel(pixel);
    int64_t group = filter;
    const int64_t within = filters_per_group.Peel(group);
    const Stored* const x = data + group * channels_per_group;
    const Stored* const w = weight + group * group_spacing + within * filter_spacing;
    T total = 0;
    const auto add_tap = [&](int64_t tap, int64_t offset, bool) {
      T sum = 0;
      for (int64_t i = 0; i < channels_per_group; ++i) {
        const T factor = Convert<T>(w[tap + i * channel_spacing]);
        sum = scalar::Add(sum, scalar::Multiply(Convert<T>(x[offset + i]), factor));
      }
      total = scalar::Add(total, sum);
    };
    windows.ForEachTap<0>(windows.Locate(pixel), transposed, add_tap);
    finisher.Finish(pixel, filter, Pack<T, 1>{{total}});
  }

  const Stored* data;
  const Stored* weight;
  Windows windows;
  Finisher<Stored> finisher;
  Divisor filters;
  Divisor filters_per_group;
  int64_t channels_per_group;
  int64_t group_spacing;  // These three are in the weight.
  int64_t filter_spacing;
  int64_t channel_spacing;
  bool transposed;
};

// One filter for each channel. The weight is (taps, channels).
template <class Stored, int kWidth>
struct ConvolveDepthwise {
  using T = Wide<Stored>;

  SHAPEWRIGHT_HOST_DEVICE void operator()(int64_t pixel) const {
    const int64_t channel = packs.Peel(pixel) * kWidth;
    Pack<T, kWidth> total = finisher.template Start<kWidth>(pixel, channel);
    windows.ForEachTap<0>(windows.Locate(pixel), false, [&](int64_t tap, int64_t offset, bool) {
      AddProducts(LoadWide<kWidth>(data + offset + channel),
                  LoadWide<kWidth>(weight + tap * packs.count * kWidth + channel), total);
    });
    finisher.Store(pixel, channel, total);
  }

  const Stored* data;
  const Stored* weight;
  Windows windows;
  Finisher<Stored> finisher;
  Divisor packs;  // In a pixel.
};

// The same for 3 x 3, where a thread does kRun pixels down a column and loads each input once.
// Offsets fit an int.
template <class Stored, int kStride, int kRun>
struct ConvolveDepthwise3x3 {
  static constexpr int kWidth = 4;
  using Floats = Pack<float, kWidth>;

  SHAPEWRIGHT_HOST_DEVICE void operator()(int64_t item) const {
    auto image = static_cast<int>(item);
    const int channel = packs.Peel(image) * kWidth;
    const int x = plane.output_width.Peel(image);
    const int y = runs.Peel(image) * kRun;
    const auto width = static_cast<int>(plane.output_width.count);
    const auto height = static_cast<int>(plane.output_height.count);
    const int pixel = (image * height + y) * width + x;
    Floats taps[9];
    SHAPEWRIGHT_UNROLL
    for (int tap = 0; tap < 9; ++tap) {
      taps[tap] = LoadWide<kWidth>(weight + tap * static_cast<int>(packs.count) * kWidth + channel);
    }
    Floats totals[kRun];
    SHAPEWRIGHT_UNROLL
    for (int i = 0; i < kRun; ++i) {
      totals[i] =
          finisher.template Start<kWidth>(pixel + (y + i < height ? i * width : 0), channel);
    }
    const Plane::Corner corner = plane.CornerOf(image, y, x);
    SHAPEWRIGHT_UNROLL
    for (int down = 0; down < (kRun - 1) * kStride + 3; ++down) {
      SHAPEWRIGHT_UNROLL
      for (int across = 0; across < 3; ++across) {
        Pack<Stored, kWidth> stored{};
        if (plane.Holds(corner.y + down, corner.x + across)) {
          stored = PackAt<kWidth>(data + (corner.offset + plane.OffsetOf(down, across) + channel));
        }
        const Floats value = ConvertAll<float>(stored);
        SHAPEWRIGHT_UNROLL
        for (int i = 0; i < kRun; ++i) {
          const int row = down - i * kStride;
          if (0 <= row && row < 3) AddProducts(value, taps[row * 3 + across], totals[i]);
        }
      }
    }
    SHAPEWRIGHT_UNROLL
    for (int i = 0; i < kRun; ++i) {
      if (y + i < height) finisher.Store(pixel + i * width, channel, totals[i]);
    }
  }

  const Stored* data;
  const Stored* weight;
  Plane plane;
  Finisher<Stored> finisher;
  Divisor packs;
  Divisor runs;  // In a column.
};

// Lays the windows out as rows of (taps, channels), so that a product with the weight is the
// convolution. Only the size of `Element` matters.
template <class Element, int kWidth>
struct CopyPatches {
  SHAPEWRIGHT_HOST_DEVICE void operator()(int64_t item) const {
    int64_t row = item;
    int64_t offset = packs.Peel(row) * kWidth;
    int64_t tap[kSpatialAxes];
    SHAPEWRIGHT_UNROLL
    for (int axis = kSpatialAxes - 1; axis >= 0; --axis) {
      tap[axis] = windows.axes[axis].size.Peel(row);
    }
    const Windows::Place place = windows.Locate(row);
    bool is_inside = true;
    SHAPEWRIGHT_UNROLL
    for (int axis = 0; axis < kSpatialAxes; ++axis) {
      const int64_t source = windows.axes[axis].SourceOf(place.at[axis], tap[axis]);
      is_inside = is_inside && source >= 0;
      offset += source * windows.axes[axis].spacing;
    }
    Pack<Element, kWidth> pack{};
    if (is_inside) pack = PackAt<kWidth>(data + place.image + offset);
    PackAt<kWidth>(patches + item * kWidth) = pack;
  }

  const Element* data;
  Element* patches;
  Windows windows;
  Divisor packs;
};

}  // namespace shapewright::cuda
