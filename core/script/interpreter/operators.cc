#include <algorithm>
#include <utility>

#include "core/dims/checked.h"
#include "core/script/interpreter/interpreter.h"
#include "core/script/interpreter/protocols.h"

namespace shapewright::script {
namespace {

bool IsRepeatable(const Value& value) { return value.is_sequence() || value.is(Kind::kText); }

Value Repeat(Heap& heap, const Value& value, int64_t times) {
  const size_t size = value.is(Kind::kText) ? value.text().size() : value.items().size();
  if (size == 0 || times < 0) times = 0;
  const uint64_t total = size * std::min<uint64_t>(times, kMaxTextBytes + 1);
  if (value.is(Kind::kText)) {
    Heap::CheckTextSize(total);
    heap.Spend(times / 4);
    std::string text;
    text.reserve(static_cast<size_t>(total));
    while (times-- > 0) text += value.text();
    return heap.NewText(std::move(text));
  }
  Heap::CheckItemCount(total);
  heap.CheckRoom(total * sizeof(Value));
  Values items;
  items.reserve(static_cast<size_t>(total));
  while (times-- > 0) items.insert(items.end(), value.items().begin(), value.items().end());
  return heap.NewSequence(value.kind(), std::move(items));
}

Value Concatenate(Heap& heap, const Value& left, const Value& right) {
  if (left.kind() != right.kind()) {
    RaiseTypeError("can only concatenate {} (not \"{}\") to {}",
                   {TypeName(left), TypeName(right), TypeName(left)});
  }
  if (left.is(Kind::kText)) return heap.NewText(left.text() + right.text());
  Heap::CheckItemCount(left.items().size() + right.items().size());
  Values items;
  items.reserve(left.items().size() + right.items().size());
  for (const Value& each : {left, right}) {
    items.insert(items.end(), each.items().begin(), each.items().end());
  }
  return heap.NewSequence(left.kind(), std::move(items));
}

Value OnSets(Interpreter& in, Op op, const Value& left, const Value& right) {
  if (op != Op::kSubtract && op != Op::kBitAnd && op != Op::kBitXor && op != Op::kBitOr) return {};
  Values items;
  for (const Value& item : KeysInOrder(in, left)) {
    if (op == Op::kBitOr || Contains(in, right, item) == (op == Op::kBitAnd)) items.push_back(item);
  }
  if (op == Op::kBitOr || op == Op::kBitXor) {
    for (const Value& item : KeysInOrder(in, right)) {
      if (!Contains(in, left, item)) items.push_back(item);
    }
  }
  return NewSet(in, items);
}

Value OnContainers(Interpreter& in, Op op, const Value& left, const Value& right) {
  if (IsComparison(op)) return CompareContainers(in, op, left, right);
  if (op == Op::kAdd && IsRepeatable(left)) return Concatenate(in.heap, left, right);
  if (op == Op::kMultiply && IsRepeatable(left) != IsRepeatable(right)) {
    const bool is_left = IsRepeatable(left);
    return Repeat(in.heap, is_left ? left : right, ToInt(is_left ? right : left));
  }
  if (left.is(Kind::kSet) && right.is(Kind::kSet)) return OnSets(in, op, left, right);
  if (op != Op::kBitOr) return {};
  if (left.is(Kind::kDict) && right.is(Kind::kDict)) {
    Value merged = NewDict(in);
    for (const Value& each : {left, right}) Update(in, merged.as<Dict>(), each);
    return merged;
  }
  // `int | None` is a tuple, which `isinstance` and a type alias accept as well.
  if (!left.is(Kind::kClass) && !right.is(Kind::kClass)) return {};
  return in.heap.NewPair(left.is_given() ? left : TypeOf(in, left),
                         right.is_given() ? right : TypeOf(in, right));
}

// Lets `self`, the left or else the right operand, carry out the operation.
Value Delegate(Interpreter& in, Op op, const Value& left, const Value& right, bool to_right) {
  const Value& self = to_right ? right : left;
  if (self.is(Kind::kExtension)) return self.as<Extension>().Operate(in, op, left, right);
  if (!self.is(Kind::kInstance) || InfoOf(op).method.empty()) return {};
  const bool is_mirrored = to_right && IsComparison(op);
  const std::string method = Fill("__{}{}__", {to_right && !is_mirrored ? "r" : "",
                                               InfoOf(is_mirrored ? Mirrored(op) : op).method});
  Value result = CallSpecial(in, self, method, right ? Values{to_right ? left : right} : Values());
  if (!result && op == Op::kNotEqual) {
    result = Delegate(in, Op::kEqual, left, right, to_right);
    return result ? Value::Bool(!Truth(in, result)) : result;
  }
  return result.is(Kind::kInstance) && result.IsSame(in.Builtin("NotImplemented")) ? Value()
                                                                                   : result;
}

[[gnu::noinline]] Value OperateOnObjects(Interpreter& in, Op op, const Value& left,
                                         const Value& right) {
  if (op == Op::kModulo && left.is(Kind::kText)) {
    return in.heap.NewText(FormatWithPercent(in, left.text(), right));
  }
  if (Value result = Delegate(in, op, left, right, false)) return result;
  if (Value result = Delegate(in, op, left, right, true)) return result;
  if (op == Op::kMin || op == Op::kMax) {
    const Op beats = op == Op::kMin ? Op::kLess : Op::kGreater;
    return Truth(in, Operate(in, beats, right, left)) ? right : left;
  }
  if (!right) RaiseTypeError("bad operand type for {}: '{}'", {InfoOf(op).symbol, TypeName(left)});
  if (Value result = OnContainers(in, op, left, right)) return result;
  RaiseTypeError(IsComparison(op) ? "'{}' not supported between instances of '{}' and '{}'"
                                  : "unsupported operand type(s) for {}: '{}' and '{}'",
                 {InfoOf(op).symbol, TypeName(left), TypeName(right)});
}

}  // namespace

Value Operate(Interpreter& in, Op op, const Value& left, const Value& right) {
  if (op == Op::kNot) return Value::Bool(!Truth(in, left));
  if (op == Op::kIs || op == Op::kIsNot) return Value::Bool(left.IsSame(right) == (op == Op::kIs));
  if (op == Op::kIn || op == Op::kNotIn) {
    return Value::Bool(Contains(in, right, left) == (op == Op::kIn));
  }
  if (left.is_number() && (right.is_number() || !right)) {
    if (Value result = OperateOnNumbers(op, left, right)) return result;
  }
  return OperateOnObjects(in, op, left, right);
}

Value OperateInPlace(Interpreter& in, Op op, const Value& left, const Value& right) {
  if (left.is(Kind::kInstance)) {
    const std::string method = Fill("__i{}__", {InfoOf(op).method});
    if (Value result = CallSpecial(in, left, method, {right})) return result;
  } else if (left.is(Kind::kList) && op == Op::kAdd) {
    for (Value& item : Collect(in, right)) in.heap.Append(left, std::move(item));
    return left;
  } else if ((left.is(Kind::kDict) || left.is(Kind::kSet)) && op == Op::kBitOr &&
             left.kind() == right.kind()) {
    Update(in, left.as<Dict>(), {Kind::kDict, right.as<Dict>()});
    return left;
  }
  Value result = Operate(in, op, left, right);
  if (left.is(Kind::kSet) && result.is(Kind::kSet)) {
    left.as<Dict>().Clear();
    return OperateInPlace(in, Op::kBitOr, left, result);
  }
  if (!left.is(Kind::kList) && !left.is(Kind::kExtension)) return result;
  // Lists and arrays change in place.
  const Value all = in.heap.NewSequence(Kind::kSlice, Values(3, Value::None()));
  if (left.is(Kind::kExtension))
    return left.as<Extension>().SetItem(in, all, result) ? left : result;
  SetItem(in, left, all, std::move(result));
  return left;
}

}  // namespace shapewright::script
