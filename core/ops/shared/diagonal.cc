#include "core/ops/shared/diagonal.h"

#include <algorithm>

#include "core/ops/shared/axes.h"
#include "core/primitives/functions.h"

namespace shapewright {
namespace {

Dim FirstRow(Dim k) { return Max(-k, 0); }
Dim FirstColumn(Dim k) { return Max(k, 0); }

Dims ShapeOfDiagonal(const Dims& data, Dim k, int rows, int columns) {
  Dims shape = Without(Without(data, std::max(rows, columns)), std::min(rows, columns));
  shape.push_back(Max(Min(data[rows] - FirstRow(k), data[columns] - FirstColumn(k)), 0));
  return shape;
}

// For each element of a matrix, the diagonal that it lies on.
Value DiagonalNumbers(Builder& b, Dim rows, Dim columns) {
  return b.Iota(columns, DType::kInt64) - ExpandDims(b.Iota(rows, DType::kInt64), 1);
}

}  // namespace

Dims DiagonalShape(Relations& r, const Dims& data, Dim k, int64_t row_axis, int64_t column_axis) {
  NeedAxes(r, data, 2);
  DistinctAxes(r, Ints{row_axis, column_axis}, data);
  return ShapeOfDiagonal(data, k, AxisOf(r, row_axis, data), AxisOf(r, column_axis, data));
}

Value TakeDiagonal(Value x, Dim k, int64_t row_axis, int64_t column_axis) {
  const int rows = CheckedAxis(row_axis, x.rank());
  const int columns = CheckedAxis(column_axis, x.rank());
  Dims flat = ShapeOfDiagonal(x.shape(), k, rows, columns);
  const Value steps = x.builder().Iota(flat.back(), DType::kInt64);
  flat.back() = x.dim(rows) * x.dim(columns);
  const Value matrices =
      MoveAxis(MoveAxis(x, rows, -1), columns > rows ? columns - 1 : columns, -1);
  return Take(Reshape(matrices, flat),
              (steps + FirstRow(k)) * x.dim(columns) + steps + FirstColumn(k), -1,
              IndexMode::kClip);
}

Dims SquareAround(Dim length, Dim k) {
  const Dim side = length + FirstRow(k) + FirstColumn(k);
  return {side, side};
}

Value PutOnDiagonal(Value vector, Dim k) {
  const Value row = Pad(vector, 0, FirstColumn(k), FirstRow(k), PadMode::kConstant);
  const Value diagonals = DiagonalNumbers(vector.builder(), row.dim(0), row.dim(0));
  return Where(Apply(ScalarOp::kEqual, diagonals, k), row, 0);
}

Value LowerTriangle(Value x, Dim k) {
  const Value diagonals = DiagonalNumbers(x.builder(), x.dim(-2), x.dim(-1));
  return Where(Apply(ScalarOp::kLessEqual, diagonals, k), x, 0);
}

}  // namespace shapewright
