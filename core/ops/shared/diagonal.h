#pragma once

#include <cstdint>

#include "core/dims/dim.h"
#include "core/infer/relations.h"
#include "core/primitives/builder.h"

// Diagonal `k` of a matrix lies that far above the main one, or below it if negative.
namespace shapewright {

// The shape of `data` without the two axes, and with their diagonal last. That may be empty.
Dims DiagonalShape(Relations& r, const Dims& data, Dim k, int64_t row_axis, int64_t column_axis);
Value TakeDiagonal(Value x, Dim k, int64_t row_axis, int64_t column_axis);

// The smallest square matrix whose diagonal `k` is a vector, with zeros elsewhere.
Dims SquareAround(Dim length, Dim k);
Value PutOnDiagonal(Value vector, Dim k);

}  // namespace shapewright
