#pragma once

#include <optional>

#include "kernels/cuda/layouts.h"
#include "kernels/cuda/ways.h"

namespace shapewright::cuda {

// A convolution step, as its ways see it.
struct Layer {
  Layer(const prim::Convolution& convolution, const Step& step, const Target& target);

  bool HasWindow(int64_t side) const;  // A square one, with no dilation.
  // The weight as (filters, taps, channels), which tensor cores want, or as (taps, channels,
  // filters), which the other kernels do. Either is seen as (1, depth, filters).
  View Weights(Recipe& recipe, bool filters_first) const;

  const prim::Convolution& convolution;
  const Step& step;
  const Target& target;
  View data;
  Ending ending;
  Windows windows;
  std::optional<Plane> plane;
  int64_t pixels;  // Of the output.
  int64_t filters;
  int64_t taps;
  int64_t depth;  // The terms of one sum.
};

void AddDepthwiseWays(Ways& ways, const Layer& layer);
void AddWinogradWays(Ways& ways, const Layer& layer);

// What a way may spend on a rearranged copy of its data.
inline int64_t MostScratchBytes(const Target& target) {
  return static_cast<int64_t>(target.device->memory_bytes / 32);
}

}  // namespace shapewright::cuda
