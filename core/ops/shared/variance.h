#pragma once

#include "core/dims/dim.h"
#include "core/primitives/functions.h"

namespace shapewright {

// The biased variance, with each of `axes` left at a size of 1.
inline Value Variance(Value x, const Ints& axes) {
  const Value centred = x - Mean(x, axes);
  return Mean(centred * centred, axes);
}

}  // namespace shapewright
