#include "core/primitives/boxes.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace shapewright {

Value Columns(std::initializer_list<Value> values) {
  Dims shape;
  for (const Value value : values) shape = BroadcastShapes(shape, value.shape());
  std::vector<Value> columns;
  for (const Value value : values) columns.push_back(ExpandDims(BroadcastTo(value, shape), -1));
  return Concat(columns, -1);
}

Value Column(Value rows, Dim position) {
  return Reshape(Slice(rows, -1, position, 1), rows.shape().slice(0, rows.rank() - 1));
}

Value Vector(Builder& builder, std::span<const double> numbers, DType dtype) {
  Tensor tensor(DType::kFloat64, {std::ssize(numbers)});
  std::ranges::copy(numbers, tensor.mutable_values<double>().begin());
  return Cast(builder.Literal(std::move(tensor)), dtype);
}

Corners Corners::Of(Value rows, int64_t start) {
  return {Column(rows, start), Column(rows, start + 1), Column(rows, start + 2),
          Column(rows, start + 3)};
}

Corners Corners::Around(Value x, Value y, Value width, Value height) {
  return {x - width / 2, y - height / 2, x + width / 2, y + height / 2};
}

Value TakeRows(Value rows, Value positions) {
  return TakeAlong(rows, ExpandDims(positions, -1), 1, IndexMode::kClip);
}

Value SetFirst(Value flags) { return ArgSort(flags, 1, true); }

Value Suppress(const Corners& boxes, Value classes, Value takes_part, prim::Suppress how) {
  const Value rows =
      Columns({boxes.left, boxes.top, boxes.right, boxes.bottom, classes, takes_part});
  CheckOperands(rows.rank() == 3 && IsFloat(rows.dtype()), "lists of boxes with float corners");
  return rows.builder().Add(how, {rows}, rows.shape().slice(0, 2), rows.dtype());
}

Value PoolRegions(Value images, const RegionValues& regions, prim::PoolRegions how) {
  const Value rows =
      Columns({regions.image, regions.top, regions.left, regions.height, regions.width});
  CheckOperands(
      images.rank() == 4 && IsFloat(images.dtype()) && rows.dtype() == WidenedType(images.dtype()),
      "float images, and regions in their widened dtype");
  Dims shape = rows.shape().slice(0, rows.rank() - 1);
  const Dim count = Product(shape);
  shape.push_back(images.dim(3));
  const Values inputs = {Cast(images, rows.dtype()), Reshape(rows, {count, 5})};
  return Reshape(images.builder().Add(how, inputs, {count, images.dim(3)}, rows.dtype()), shape);
}

Value Interpolate(Value images, Value image, Value y, Value x) {
  const Value zero = y.builder().Constant(0, y.dtype());
  return PoolRegions(images, {image, y, x, zero, zero}, {RegionOp::kInterpolate, 1});
}

}  // namespace shapewright
