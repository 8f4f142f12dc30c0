#include "core/script/mxnet/named_size.h"

#include <cmath>
#include <numeric>

#include "core/dims/expression.h"
#include "core/dims/polynomial.h"
#include "core/dims/range.h"
#include "core/script/interpreter/interpreter.h"
#include "core/script/interpreter/protocols.h"

namespace shapewright::script {
namespace {

constexpr uint32_t kMaxWeight = 500;

// What `H / 2` and `C * 0.5` give, so that `int`, `floor` and `ceil` can make a size of it again.
struct Fraction {
  Dim numerator;
  int64_t denominator = 1;
  bool is_float = false;
};

class NamedSize : public Extension {
 public:
  explicit NamedSize(Fraction value) : value(value) {}

  std::string_view TypeName() const override { return value.is_float ? "fraction" : "int"; }
  std::string Repr(Interpreter& /*in*/) override { return Written(); }
  Value Attribute(Interpreter& in, const Value& name) override {
    return name.text() == "expression" ? Key(in) : Value();
  }
  Value Operate(Interpreter& in, Op op, const Value& left, const Value& right) override;
  // It equals its own text, so that `x.shape == ("N", 3)` holds.
  bool Equals(Interpreter& in, const Value& other) override {
    if (other.is(Kind::kText)) return other.text() == Written();
    const Value is_equal = Operate(in, Op::kEqual, self(), other);
    return is_equal && is_equal.integer() != 0;
  }
  Value Key(Interpreter& in) override { return in.heap.NewText(Written()); }
  Value Number() override {
    RaiseTypeError("this needs a number, but `{}` depends on a named size", {Written()});
  }
  bool Truth(Interpreter& in) override { return !Equals(in, Value::Int(0)); }

  Fraction value;

 private:
  std::string Written() const {
    std::string text = ToString(value.numerator);
    if (!value.is_float) return text;
    return Fill(text.contains(' ') ? "({}) / {}" : "{} / {}",
                {text, std::to_string(value.denominator)});
  }
};

// A float counts only where it is a short binary fraction, so that Python's result would be exact.
std::optional<Fraction> FractionOf(const Value& value) {
  constexpr int64_t kFinest = 1024;
  if (const auto* const size = As<NamedSize>(value)) return size->value;
  if (value.is_integer()) return Fraction{value.integer()};
  const double scaled = value.is(Kind::kFloat) ? value.real() * kFinest : 0.5;
  if (scaled != std::floor(scaled) || std::fabs(scaled) > 0x1p40) return {};
  const int64_t common = std::gcd(static_cast<int64_t>(scaled), kFinest);
  return Fraction{static_cast<int64_t>(scaled) / common, kFinest / common, true};
}

Value NewSize(Heap& heap, Fraction value) {
  if (value.numerator.is_constant()) {
    const Value whole = Value::Int(value.numerator.value());
    return value.is_float ? OperateOnNumbers(Op::kDivide, whole, Value::Int(value.denominator))
                          : whole;
  }
  // The pool keeps every expression that was ever made.
  const uint32_t weight = WeightOf(value.numerator);
  heap.Spend(uint64_t{16} * weight);
  heap.Keep(size_t{64} * weight);
  if (weight > kMaxWeight) StopAtLimit("this expression over named sizes is too long");
  return NewExtension<NamedSize>(heap, value);
}

// Nullopt where it depends on the sizes.
std::optional<bool> Decide(Op comparison, Dim difference) {
  const Range range = RangeOf(difference);
  const bool at_low = Holds<int64_t>(comparison, range.low, 0);
  const bool is_constant = at_low == Holds<int64_t>(comparison, range.high, 0) &&
                           (!range.Contains(0) || at_low == Holds(comparison, 0, 0));
  return is_constant ? std::optional(at_low) : std::nullopt;
}

std::optional<Fraction> OnOne(Op op, Fraction a) {
  const Range range = RangeOf(a.numerator);
  switch (op) {
    case Op::kNegate:
      return Fraction{-a.numerator, a.denominator, a.is_float};
    case Op::kPlus:
      return a;
    case Op::kAbs:
      return Fraction{Max(a.numerator, -a.numerator), a.denominator, a.is_float};
    case Op::kFloor:
      return Fraction{FloorDiv(a.numerator, a.denominator)};
    case Op::kCeil:
      return Fraction{CeilDiv(a.numerator, a.denominator)};
    case Op::kTruncate:
      if (range.low >= 0 || a.denominator == 1) return OnOne(Op::kFloor, a);
      return Fraction{FloorDiv(Max(a.numerator, 0), a.denominator) +
                      CeilDiv(Min(a.numerator, 0), a.denominator)};
    default:
      return {};
  }
}

std::optional<Fraction> OnTwo(Op op, Fraction a, Fraction b) {
  // Over a common denominator.
  const int64_t denominator = CheckedMul(a.denominator, b.denominator);
  const Dim x = a.numerator * b.denominator;
  const Dim y = b.numerator * a.denominator;
  const auto over = [&](Dim numerator, int64_t divisor) {
    return Fraction{numerator, divisor, a.is_float || b.is_float};
  };
  const int64_t small = !b.is_float && y.is_constant() && y.value() <= 62 ? y.value() : -1;
  switch (op) {
    case Op::kAdd:
    case Op::kSubtract:
      return over(op == Op::kAdd ? x + y : x - y, denominator);
    case Op::kMultiply:
      return over(a.numerator * b.numerator, denominator);
    case Op::kDivide:
      if (y == 0) Raise("ZeroDivisionError", "division by zero");
      if (y.is_constant()) return Fraction{y.value() < 0 ? -x : x, Max(y, -y).value(), true};
      if (const std::optional<Dim> exact = DivideExactly(x, y)) return Fraction{*exact, 1, true};
      return {};
    case Op::kFloorDivide:
      return over(FloorDiv(x, y), 1);
    case Op::kModulo:
      return over(Mod(x, y), denominator);
    case Op::kMin:
    case Op::kMax:
      return over(op == Op::kMin ? Min(x, y) : Max(x, y), denominator);
    case Op::kShiftLeft:
    case Op::kShiftRight:
      if (a.is_float || small < 0) return {};
      return OnTwo(op == Op::kShiftLeft ? Op::kMultiply : Op::kFloorDivide, a,
                   {int64_t{1} << small});
    case Op::kPower:
      if (a.is_float || small < 0 || small > 4 || WeightOf(x) > 16) return {};
      return Fraction{Product(Dims(small, x))};
    default:
      return {};
  }
}

Value NamedSize::Operate(Interpreter& in, Op op, const Value& left, const Value& right) {
  const std::optional<Fraction> a = FractionOf(left);
  const std::optional<Fraction> b = right ? FractionOf(right) : Fraction();
  if ((!a && !left.is_number()) || (!b && !right.is_number())) return {};
  if (a && b) {
    in.heap.Spend(uint64_t{16} * WeightOf(a->numerator) * WeightOf(b->numerator));
    if (IsComparison(op)) {
      const Dim difference = a->numerator * b->denominator - b->numerator * a->denominator;
      if (const std::optional<bool> answer = Decide(op, difference)) return Value::Bool(*answer);
    } else if (const std::optional<Fraction> result = right ? OnTwo(op, *a, *b) : OnOne(op, *a)) {
      return NewSize(in.heap, *result);
    }
  }
  if (!right) return Number();
  RaiseTypeError("cannot {} `{} {} {}`: it depends on a named size",
                 {IsComparison(op) ? "decide" : "work out", script::Repr(in, left),
                  InfoOf(op).symbol, script::Repr(in, right)});
}

}  // namespace

Value ValueOf(Heap& heap, Dim dim) { return NewSize(heap, {dim}); }

std::optional<Dim> DimOf(const Value& value) {
  const std::optional<Fraction> fraction = FractionOf(value);
  return fraction && !fraction->is_float ? std::optional(fraction->numerator) : std::nullopt;
}

}  // namespace shapewright::script
