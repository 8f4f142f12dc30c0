#include <algorithm>
#include <utility>

#include "core/primitives/functions.h"

namespace shapewright {
namespace {

// Gathers several axes of a value into one, since a primitive works along a single axis.
class MergedAxes {
 public:
  MergedAxes(Value x, const Ints& axes) : kept_shape_(x.shape()) {
    Ints merged;
    for (const int64_t axis : axes) merged.push_back(CheckedAxis(axis, x.rank()));
    std::ranges::sort(merged);
    CheckOperands(std::ranges::adjacent_find(merged) == merged.end(), "each axis at most once");
    axis_ = merged.empty() ? 0 : static_cast<int>(merged.front());

    for (int axis = 0; axis < x.rank(); ++axis) {
      if (axis == axis_) order_.append(merged);
      if (!std::ranges::binary_search(merged, axis)) order_.push_back(axis);
    }
    for (const int64_t axis : merged) kept_shape_[axis] = 1;

    const Value adjacent = Transpose(x, order_);
    adjacent_shape_ = adjacent.shape();
    Dims shape = adjacent_shape_.slice(0, axis_);
    shape.push_back(Product(adjacent_shape_.slice(axis_, axis_ + merged.size())));
    shape.append(adjacent_shape_.slice(axis_ + merged.size()));
    value_ = Reshape(adjacent, shape);
  }

  Value value() const { return value_; }
  int axis() const { return axis_; }
  const Dims& kept_shape() const { return kept_shape_; }

  // Gives a value of the merged shape the original one.
  Value Restore(Value merged) const {
    Ints inverse = order_;
    for (size_t i = 0; i < order_.size(); ++i) inverse[order_[i]] = static_cast<int64_t>(i);
    return Transpose(Reshape(merged, adjacent_shape_), inverse);
  }

 private:
  Dims kept_shape_;
  Dims adjacent_shape_;
  Ints order_;
  Value value_;
  int axis_ = 0;
};

Value AddOfSameShape(Primitive primitive, Value x, DType dtype) {
  return x.builder().Add(std::move(primitive), {x}, x.shape(), dtype);
}

Value AddSoftmax(Value x, int64_t axis, bool log) {
  CheckOperands(IsFloat(x.dtype()), "a float dtype for a softmax");
  return AddOfSameShape(prim::Softmax{CheckedAxis(axis, x.rank()), log}, x, x.dtype());
}

}  // namespace

Value Reduce(ReduceOp op, Value x, const Ints& axes) {
  const MergedAxes merged(x, axes);
  Dims shape = merged.value().shape();
  shape[merged.axis()] = 1;
  const bool gives_position = op == ReduceOp::kArgMax || op == ReduceOp::kArgMin;
  const Value reduced = x.builder().Add(prim::Reduce{merged.axis(), op}, {merged.value()}, shape,
                                        gives_position ? DType::kInt64 : x.dtype());
  return Reshape(reduced, merged.kept_shape());
}

Value Mean(Value x, const Ints& axes) {
  // Neither the sum nor the count need fit a narrow dtype.
  const Value wide = Cast(x, WidenedType(x.dtype()));
  Dim count = 1;
  for (const int64_t axis : axes) count *= x.dim(axis);
  return Cast(Reduce(ReduceOp::kSum, wide, axes) / count, x.dtype());
}

Value Normalize(Value x, const Ints& axes, double epsilon) {
  CheckOperands(IsFloat(x.dtype()), "a float dtype to normalise");
  const MergedAxes merged(x, axes);
  return merged.Restore(
      AddOfSameShape(prim::Normalize{merged.axis(), epsilon}, merged.value(), x.dtype()));
}

Value Softmax(Value x, int64_t axis) { return AddSoftmax(x, axis, false); }
Value LogSoftmax(Value x, int64_t axis) { return AddSoftmax(x, axis, true); }

Value CumulativeSum(Value x, int64_t axis) {
  return AddOfSameShape(prim::CumulativeSum{CheckedAxis(axis, x.rank())}, x, x.dtype());
}

Value ArgSort(Value x, int64_t axis, bool descending) {
  return AddOfSameShape(prim::ArgSort{CheckedAxis(axis, x.rank()), descending}, x, DType::kInt64);
}

Value Sort(Value x, int64_t axis, bool descending) {
  return TakeAlong(x, ArgSort(x, axis, descending), axis, IndexMode::kClip);
}

}  // namespace shapewright
