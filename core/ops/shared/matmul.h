#pragma once

#include "core/infer/relations.h"
#include "core/primitives/builder.h"

// NumPy's matmul: the leading axes broadcast, and a vector is a row on the left and a column on the
// right.
namespace shapewright {

inline constexpr Reason kInnerDims = {"needs equal inner dims, but its operands have {0} and {1}"};

// States that the output is the product of the first two inputs.
void RelateMatMul(Relations& r);

// The result keeps an axis of size 1 for each vector.
Value MatMulWithVectors(Value a, Value b);

}  // namespace shapewright
