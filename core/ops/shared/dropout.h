#pragma once

#include "core/dims/dim.h"
#include "core/primitives/functions.h"

namespace shapewright {

// Zeroes elements with the chance `rate` and scales the rest to keep the mean. `draws` is the shape
// of the mask, which broadcasts to x.
inline Value DropAtRandom(Value x, double rate, const Dims& draws) {
  const Value chances = x.builder().RandomUniform(draws, DType::kFloat32);
  return Where(Apply(ScalarOp::kGreaterEqual, chances, rate), x / (1 - rate), 0);
}

}  // namespace shapewright
