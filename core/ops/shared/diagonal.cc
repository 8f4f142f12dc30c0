#include "core/ops/shared/diagonal.h"

#include <algorithm>

#include "core/ops/shared/axes.h"
#include "core/primitives/matrices.h"

namespace shapewright {
namespace {

Dim FirstRow(Dim k) { return Max(-k, 0); }
Dim FirstColumn(Dim k) { return Max(k, 0); }

}  // namespace

Dims DiagonalShape(Relations& r, const Dims& data, Dim k, int64_t row_axis, int64_t column_axis) {
  NeedAxes(r, data, 2);
  DistinctAxes(r, Ints{row_axis, column_axis}, data);
  const int rows = AxisOf(r, row_axis, data);
  const int columns = AxisOf(r, column_axis, data);
  Dims shape = Without(Without(data, std::max(rows, columns)), std::min(rows, columns));
  shape.push_back(DiagonalLength(data[rows], data[columns], k));
  return shape;
}

Value TakeDiagonal(Value x, Dim k, int64_t row_axis, int64_t column_axis) {
  const int rows = CheckedAxis(row_axis, x.rank());
  const int columns = CheckedAxis(column_axis, x.rank());
  return DiagonalOf(MoveAxis(MoveAxis(x, rows, -1), columns > rows ? columns - 1 : columns, -1), k);
}

Dims SquareAround(Dim length, Dim k) {
  const Dim side = length + FirstRow(k) + FirstColumn(k);
  return {side, side};
}

Value PutOnDiagonal(Value vector, Dim k) {
  const Value row = Pad(vector, 0, FirstColumn(k), FirstRow(k), PadMode::kConstant);
  const Value diagonals = DiagonalOffsets(vector.builder(), row.dim(0), row.dim(0));
  return Where(Apply(ScalarOp::kEqual, diagonals, k), row, 0);
}

}  // namespace shapewright
