#pragma once

#include <cstddef>

#include "kernels/cpu/simd/tile.h"

// The transforms of Winograd's F(m x m, 3 x 3), for m of 2 or 4. An m x m patch of output is an
// elementwise product at (m + 2)^2 points, where the direct form multiplies 9 m^2 times.
namespace shapewright::cpu {

inline constexpr size_t kMaxWinogradPatch = 4;

// Nine rows of `count` weights, one row per tap, to one row per point. `count` is a multiple of
// the vector's lanes.
void TransformWinogradWeights(size_t patch, const float* taps, size_t count, float* points,
                              size_t point_stride);

// `pixels` holds the (m + 2)^2 input pixels under a patch, row by row. Writes `channels` floats,
// padded to whole vectors, for each point.
void TransformWinogradInput(size_t patch, const float* const* pixels, size_t channels,
                            float* points, size_t point_stride);

struct WinogradOutput {
  const float* points;  // Padded to whole vectors.
  size_t point_stride;
  const Pixel* pixels;  // m x m, row by row.
  size_t rows;          // Of the patch, that lie inside the output.
  size_t columns;
  size_t first_channel;
  size_t channel_count;
  const TileEpilogue* epilogue;
};
void TransformWinogradOutput(size_t patch, const WinogradOutput& output);

}  // namespace shapewright::cpu
