#pragma once

#include <cstdint>

#include "core/primitives/modes.h"
#include "kernels/cuda/bodies/grid.h"
#include "kernels/cuda/bodies/lines.h"
#include "kernels/cuda/bodies/numbers.h"
#include "kernels/cuda/bodies/windows.h"
#include "kernels/scalar/maths.h"

// The bodies of pooling.
namespace shapewright::cuda {

// A thread does kWidth channels of a pixel.
template <class Stored, int kWidth, int kSide>
struct PoolWindows {
  using T = Wide<Stored>;

  SHAPEWRIGHT_HOST_DEVICE int64_t CountWithPadding(const Windows::Place& place) const {
    int64_t count = 1;
    SHAPEWRIGHT_UNROLL
    for (int i = 0; i < kSpatialAxes; ++i) {
      const SlidingAxis& axis = windows.axes[i];
      int64_t room = axis.pad_before + axis.inputs + axis.pad_after - place.at[i] * axis.stride;
      if (axis.dilation > 1) room = (room + axis.dilation - 1) / axis.dilation;
      count *= scalar::Minimum(scalar::Maximum<int64_t>(room, 0), axis.size.count);
    }
    return count;
  }

  SHAPEWRIGHT_HOST_DEVICE void operator()(int64_t pixel) const {
    const int64_t channel = packs.Peel(pixel) * kWidth;
    const Windows::Place place = windows.Locate(pixel);
    Pack<T, kWidth> total;
    SHAPEWRIGHT_UNROLL
    for (int i = 0; i < kWidth; ++i) total.at[i] = identity;
    int64_t count = 0;
    windows.ForEachTap<kSide>(place, false, [&](int64_t, int64_t offset, bool is_inside) {
      const Pack<T, kWidth> pack = LoadWide<kWidth>(data + offset + channel);
      count += is_inside ? 1 : 0;
      SHAPEWRIGHT_UNROLL
      for (int i = 0; i < kWidth; ++i) {
        const T x = is_inside ? pack.at[i] : identity;
        total.at[i] =
            op == PoolOp::kMax ? scalar::Maximum(total.at[i], x) : scalar::Add(total.at[i], x);
      }
    });
    if (op == PoolOp::kMeanWithPadding) count = CountWithPadding(place);
    if ((op == PoolOp::kMean || op == PoolOp::kMeanWithPadding) && count > 0) {
      SHAPEWRIGHT_UNROLL
      for (int i = 0; i < kWidth; ++i) total.at[i] /= static_cast<T>(count);
    }
    PackAt<kWidth>(output + pixel * output_spacing + channel) = ConvertAll<Stored>(total);
  }

  const Stored* data;
  Stored* output;
  int64_t output_spacing;
  Windows windows;
  Divisor packs;
  PoolOp op;
  T identity;
};

// Global pooling, with a group for each channel of each image.
template <class Stored>
struct PoolImages {
  static constexpr int kMostLanes = kBlock;
  using T = Wide<Stored>;

  template <class Group>
  SHAPEWRIGHT_HOST_DEVICE void operator()(int64_t image, Group& group) const {
    const int64_t channel = channels.Peel(image);
    const Stored* const x = data + image * pixels * spacing + channel;
    const T total = group.Reduce(
        pixels, identity, [x, step = spacing](int64_t i) { return Convert<T>(x[i * step]); },
        [is_max = is_max](T a, T b) { return is_max ? scalar::Maximum(a, b) : a + b; });
    StoreOnce(group, output + image * output_spacing + channel, Convert<Stored>(total / divisor));
  }

  const Stored* data;
  Stored* output;
  int64_t spacing;
  int64_t output_spacing;
  int64_t pixels;
  Divisor channels;
  bool is_max;
  T identity;
  T divisor;
};

}  // namespace shapewright::cuda
