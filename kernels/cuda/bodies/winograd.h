#pragma once

#include <cstdint>

#include "kernels/cuda/bodies/finisher.h"
#include "kernels/cuda/bodies/numbers.h"
#include "kernels/cuda/bodies/windows.h"

// Winograd's form of a 3 x 3 convolution in float32 (Lavin and Gray, 2016), for square tiles of
// kTile results. Data and weights are each transformed to (kTile + 2)^2 points, each point is one
// matrix product, and the products are transformed back.
namespace shapewright::cuda {

template <int kCount>
struct Row {
  float at[kCount];
};

// Tiles of 4 interpolate at 0, infinity, and these and their negatives. With 1 and 2 in their
// place, the results would round several times worse.
inline constexpr float kNear = 0.625F;
inline constexpr float kFar = 1.5F;
inline constexpr float kNear2 = kNear * kNear;
inline constexpr float kFar2 = kFar * kFar;

struct DataTransform {
  SHAPEWRIGHT_HOST_DEVICE static Row<4> Of(const Row<4>& row) {
    const float* const d = row.at;
    return {{d[0] - d[2], d[1] + d[2], d[2] - d[1], d[1] - d[3]}};
  }
  SHAPEWRIGHT_HOST_DEVICE static Row<6> Of(const Row<6>& row) {
    const float* const d = row.at;
    const float even = d[4] - kFar2 * d[2];
    const float odd = kNear * (d[3] - kFar2 * d[1]);
    const float far_even = d[4] - kNear2 * d[2];
    const float far_odd = kFar * (d[3] - kNear2 * d[1]);
    const auto end = [](float a, float b, float c) {
      return kNear2 * kFar2 * a - (kNear2 + kFar2) * b + c;
    };
    return {{end(d[0], d[2], d[4]), even + odd, even - odd, far_even + far_odd, far_even - far_odd,
             end(d[1], d[3], d[5])}};
  }
};

template <int kTile>
struct WeightTransform {
  SHAPEWRIGHT_HOST_DEVICE static Row<kTile + 2> Of(const Row<3>& row) {
    const float* const g = row.at;
    if constexpr (kTile == 2) {
      const float even = g[0] + g[2];
      return {{g[0], (even + g[1]) / 2, (even - g[1]) / 2, g[2]}};
    } else {
      const auto at = [=](float x, float other2) {
        return (g[0] + x * g[1] + x * x * g[2]) / (2 * x * x * (x * x - other2));
      };
      return {{g[0] / (kNear2 * kFar2), at(kNear, kFar2), at(-kNear, kFar2), at(kFar, kNear2),
               at(-kFar, kNear2), g[2]}};
    }
  }
};

struct ResultTransform {
  SHAPEWRIGHT_HOST_DEVICE static Row<2> Of(const Row<4>& row) {
    const float* const m = row.at;
    return {{m[0] + m[1] + m[2], m[1] - m[2] - m[3]}};
  }
  SHAPEWRIGHT_HOST_DEVICE static Row<4> Of(const Row<6>& row) {
    const float* const m = row.at;
    const float even = m[1] + m[2];
    const float odd = m[1] - m[2];
    const float far_even = m[3] + m[4];
    const float far_odd = m[3] - m[4];
    return {{m[0] + even + far_even, kNear * odd + kFar * far_odd, kNear2 * even + kFar2 * far_even,
             kNear * kNear2 * odd + kFar * kFar2 * far_odd + m[5]}};
  }
};

// Applies `Transform` along both axes of a square: load(y, x) in, store(y, x, value) out.
template <class Transform, int kFrom, int kTo, class Load, class Store>
SHAPEWRIGHT_HOST_DEVICE void TransformSquare(Load load, Store store) {
  Row<kTo> halfway[kFrom];
  Row<kFrom> row;
  SHAPEWRIGHT_UNROLL
  for (int y = 0; y < kFrom; ++y) {
    SHAPEWRIGHT_UNROLL
    for (int x = 0; x < kFrom; ++x) row.at[x] = load(y, x);
    halfway[y] = Transform::Of(row);
  }
  SHAPEWRIGHT_UNROLL
  for (int x = 0; x < kTo; ++x) {
    SHAPEWRIGHT_UNROLL
    for (int y = 0; y < kFrom; ++y) row.at[y] = halfway[y].at[x];
    const Row<kTo> column = Transform::Of(row);
    SHAPEWRIGHT_UNROLL
    for (int y = 0; y < kTo; ++y) store(y, x, column.at[y]);
  }
}

// From (filters, channels, 3, 3) to (points, channels, filters).
template <int kTile>
struct WinogradWeights {
  SHAPEWRIGHT_HOST_DEVICE void operator()(int64_t item) const {
    int64_t channel = item;
    const int64_t filter = filters.Peel(channel);
    const int64_t items = filters.count * channels;
    TransformSquare<WeightTransform<kTile>, 3, kTile + 2>(
        [&](int y, int x) { return weight[(filter * channels + channel) * 9 + y * 3 + x]; },
        [&](int y, int x, float value) { points[(y * (kTile + 2) + x) * items + item] = value; });
  }

  const float* weight;
  float* points;
  Divisor filters;
  int64_t channels;
};

// To (points, tiles, channels). In `tiles`, a window is what one tile reads.
template <int kTile>
struct WinogradData {
  SHAPEWRIGHT_HOST_DEVICE void operator()(int64_t item) const {
    auto image = static_cast<int>(item);
    const int channel = channels.Peel(image);
    const int across = tiles.output_width.Peel(image);
    const int down = tiles.output_height.Peel(image);
    const Plane::Corner corner = tiles.CornerOf(image, down, across);
    TransformSquare<DataTransform, kTile + 2, kTile + 2>(
        [&](int y, int x) {
          const int offset = corner.offset + tiles.OffsetOf(y, x) + channel;
          return tiles.Holds(corner.y + y, corner.x + x) ? data[offset] : 0.0F;
        },
        [&](int y, int x, float value) { points[(y * (kTile + 2) + x) * items + item] = value; });
  }

  const float* data;
  float* points;
  Plane tiles;
  Divisor channels;
  int64_t items;
};

// From (points, tiles, filters).
template <int kTile>
struct WinogradResults {
  SHAPEWRIGHT_HOST_DEVICE void operator()(int64_t item) const {
    auto image = static_cast<int>(item);
    const int filter = filters.Peel(image);
    const int left = tiles_across.Peel(image) * kTile;
    const int top = tiles_down.Peel(image) * kTile;
    const auto for_each_result = [&](auto visit) {
      SHAPEWRIGHT_UNROLL
      for (int i = 0; i < kTile * kTile; ++i) {
        const int y = top + i / kTile;
        const int x = left + i % kTile;
        if (y < height && x < width) visit(i, (image * height + y) * width + x);
      }
    };
    // All loads come before the first store, behind which they would queue.
    Pack<float, 1> results[kTile * kTile] = {};
    for_each_result([&](int i, int pixel) { results[i] = finisher.Start<1>(pixel, filter); });
    TransformSquare<ResultTransform, kTile + 2, kTile>(
        [&](int y, int x) { return points[(y * (kTile + 2) + x) * items + item]; },
        [&](int y, int x, float value) { results[y * kTile + x].at[0] += value; });
    for_each_result([&](int i, int pixel) { finisher.Store(pixel, filter, results[i]); });
  }

  const float* points;
  Finisher<float> finisher;
  Divisor filters;
  Divisor tiles_down;
  Divisor tiles_across;
  int height;
  int width;
  int64_t items;
};

}  // namespace shapewright::cuda
