#pragma once

#include <cstddef>
#include <span>

#include "kernels/cpu/simd/tile.h"

namespace shapewright::cpu {

// The register tile of the instruction set in use.
struct TileShape {
  size_t lanes;    // Floats in a vector.
  size_t rows;     // Pixels in a tile, at most.
  size_t vectors;  // Vectors of output channels in a tile, at most.
};
TileShape ChosenTileShape();

// Some pixels times one panel of weights, summed over `runs` and `depth` input channels. The input
// is read where it lies, so a convolution needs no im2col buffer.
struct PanelProduct {
  const float* input;
  std::span<const Pixel> pixels;
  std::span<const TapRun> runs;
  size_t depth;
  const float* weights;  // [tap][depth][channel], the channels padded to whole vectors.
  size_t first_channel;
  size_t channel_count;

  float* sums;                   // [pixel][channel], padded likewise.
  bool resumes;                  // Whether to start from `sums` and not from zero.
  const TileEpilogue* epilogue;  // Where null, the result goes to `sums`.

  // The weights that are needed next, and all that follow them. Tiles fetch them towards the cache,
  // `prefetch_step` bytes for each row of weights that they multiply, and drop those from the span.
  // It is never empty.
  std::span<const std::byte> upcoming;
  size_t prefetch_step;
};
void MultiplyPanel(PanelProduct& product);

// One row of `depth` floats times rows of weights as they are stored. A matrix-vector product is
// bound by memory, so packing would gain nothing.
struct RowProduct {
  const float* input;
  Pixel pixel;
  size_t depth;
  const float* weights;  // The row of channel 0.
  ptrdiff_t weight_stride;
  size_t first_channel;
  size_t channel_count;
  const TileEpilogue* epilogue;
};
void MultiplyRows(const RowProduct& product);

}  // namespace shapewright::cpu
