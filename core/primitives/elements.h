#pragma once

#include <cstddef>

#include "core/graph/dtype.h"
#include "core/graph/tensor.h"

// Conversion between any two dtypes, on the host, as prim::Copy defines it. To a float it rounds to
// nearest even; to an integer it truncates and wraps, with 0 for a NaN; to bool any non-zero is 1.
namespace shapewright {

// Evenly spaced elements. The stride counts elements, and may be zero or negative.
template <class Void>
struct Elements {
  DType dtype;
  Void* first;
  ptrdiff_t stride = 1;
};

// The two must not overlap.
void ConvertElements(Elements<const void> from, Elements<void> to, ptrdiff_t count);

// The tensor itself if it has that dtype already.
Tensor Converted(const Tensor& tensor, DType dtype);

}  // namespace shapewright
