#include <utility>

#include "core/primitives/functions.h"

namespace shapewright {
namespace {

Value AddMap(ScalarOp op, const Values& operands) {
  CheckOperands(std::cmp_equal(operands.size(), ArityOf(op)), "one value for each operand");
  prim::Map map;
  map.terms.reserve(operands.size() + 1);
  Dims shape;
  for (const Value operand : operands) {
    CheckOperands(operand.dtype() == operands[0].dtype(), "operands of one dtype");
    shape = BroadcastShapes(shape, operand.shape());
    const auto position = static_cast<uint8_t>(map.terms.size());
    map.terms.push_back({.kind = MapTerm::Kind::kInput, .operands = {position}});
  }
  map.terms.push_back({.op = op, .operands = {0, 1, 2}});
  return operands[0].builder().Add(std::move(map), operands, shape, operands[0].dtype());
}

}  // namespace

Value ValueOrNumber::ToValue(Builder& builder, DType dtype) const {
  if (value_) return value_;
  return size_.is_constant() ? builder.Constant(number_, dtype) : builder.Size(size_, dtype);
}

Value Apply(ScalarOp op, Value x) { return AddMap(op, {x}); }

Value Apply(ScalarOp op, ValueOrNumber a, ValueOrNumber b) {
  const Value model = a.value() ? a.value() : b.value();
  CheckOperands(static_cast<bool>(model), "an operand that is not a number");
  return AddMap(
      op, {a.ToValue(model.builder(), model.dtype()), b.ToValue(model.builder(), model.dtype())});
}

Value Where(Value condition, ValueOrNumber chosen, ValueOrNumber otherwise) {
  const Value choice = chosen.value() ? chosen.value() : otherwise.value();
  const DType dtype = choice ? choice.dtype() : condition.dtype();
  // Through bool, so that 0.5 stays true as an integer.
  if (condition.dtype() != dtype) condition = Cast(Cast(condition, DType::kBool), dtype);
  Builder& builder = condition.builder();
  return AddMap(ScalarOp::kSelect,
                {condition, chosen.ToValue(builder, dtype), otherwise.ToValue(builder, dtype)});
}

Value Cast(Value x, DType dtype) {
  return x.dtype() == dtype ? x : x.builder().Add(prim::Copy{}, {x}, x.shape(), dtype);
}

Value operator-(Value x) { return Apply(ScalarOp::kNegate, x); }
Value operator+(Value a, ValueOrNumber b) { return Apply(ScalarOp::kAdd, a, b); }
Value operator-(Value a, ValueOrNumber b) { return Apply(ScalarOp::kSubtract, a, b); }
Value operator*(Value a, ValueOrNumber b) { return Apply(ScalarOp::kMultiply, a, b); }
Value operator/(Value a, ValueOrNumber b) { return Apply(ScalarOp::kDivide, a, b); }
Value operator+(Scalar a, Value b) { return Apply(ScalarOp::kAdd, a, b); }
Value operator-(Scalar a, Value b) { return Apply(ScalarOp::kSubtract, a, b); }
Value operator*(Scalar a, Value b) { return Apply(ScalarOp::kMultiply, a, b); }
Value operator/(Scalar a, Value b) { return Apply(ScalarOp::kDivide, a, b); }

Value Maximum(ValueOrNumber a, ValueOrNumber b) { return Apply(ScalarOp::kMaximum, a, b); }
Value Minimum(ValueOrNumber a, ValueOrNumber b) { return Apply(ScalarOp::kMinimum, a, b); }
Value Sqrt(Value x) { return Apply(ScalarOp::kSqrt, x); }
Value Exp(Value x) { return Apply(ScalarOp::kExp, x); }
Value Log(Value x) { return Apply(ScalarOp::kLog, x); }
Value Relu(Value x) { return Maximum(x, 0); }
Value Clip(Value x, ValueOrNumber low, ValueOrNumber high) {
  return Minimum(Maximum(x, low), high);
}
Value Leaky(Value x, ValueOrNumber slope) { return Apply(ScalarOp::kLeaky, x, slope); }

}  // namespace shapewright
