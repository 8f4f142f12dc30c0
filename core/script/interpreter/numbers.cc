#include <cmath>
#include <cstdint>

#include "core/dims/checked.h"
#include "core/script/interpreter/protocols.h"
#include "core/script/values/failure.h"

namespace shapewright::script {
namespace {

constexpr double kTwoTo63 = 0x1p63;

int64_t Power(int64_t base, int64_t exponent) {
  int64_t power = 1;
  for (; exponent != 0; exponent >>= 1) {
    if ((exponent & 1) != 0) power = CheckedMul(power, base);
    if (exponent > 1) base = CheckedMul(base, base);
  }
  return power;
}

int64_t Shift(Op op, int64_t a, int64_t count) {
  if (count < 0) RaiseValueError("negative shift count");
  if (op == Op::kShiftRight || a == 0) return a >> (count < 63 ? count : 63);
  if (count > 63 || (a << count) >> count != a) ThrowOverflow();
  return a << count;
}

int64_t Whole(double real) {
  if (std::isnan(real)) RaiseValueError("cannot convert float NaN to integer");
  if (real < -kTwoTo63 || real >= kTwoTo63) ThrowOverflow();
  return static_cast<int64_t>(real);
}

double FloatPower(double a, double b) {
  if (a == 0 && b < 0) Raise("ZeroDivisionError", "0.0 cannot be raised to a negative power");
  const bool are_finite = std::isfinite(a) && std::isfinite(b);
  if (are_finite && a < 0 && b != std::floor(b)) StopUnsupported("complex numbers");
  const double power = std::pow(a, b);
  if (are_finite && std::isinf(power)) Raise("OverflowError", "Numerical result out of range");
  return power;
}

// The remainder has the divisor's sign, and the quotient is derived from it so that the two agree.
double FloorDivision(Op op, double a, double b) {
  double remainder = std::fmod(a, b);
  double quotient = std::round((a - remainder) / b);
  if (remainder != 0 && (remainder < 0) != (b < 0)) {
    remainder += b;
    quotient -= 1;
  }
  if (op == Op::kModulo) return remainder == 0 ? std::copysign(0.0, b) : remainder;
  return quotient == 0 ? std::copysign(0.0, a / b) : quotient;
}

Value OnFloats(Op op, double a, double b) {
  switch (op) {
    case Op::kAdd:
      return Value::Float(a + b);
    case Op::kSubtract:
      return Value::Float(a - b);
    case Op::kMultiply:
      return Value::Float(a * b);
    case Op::kDivide:
    case Op::kFloorDivide:
    case Op::kModulo:
      if (b == 0) Raise("ZeroDivisionError", "division by zero");
      return Value::Float(op == Op::kDivide ? a / b : FloorDivision(op, a, b));
    case Op::kPower:
      return Value::Float(FloatPower(a, b));
    case Op::kNegate:
      return Value::Float(-a);
    case Op::kPlus:
      return Value::Float(a);
    case Op::kAbs:
      return Value::Float(std::fabs(a));
    case Op::kTruncate:
      return Value::Int(Whole(a));
    case Op::kFloor:
      return Value::Int(Whole(std::floor(a)));
    case Op::kCeil:
      return Value::Int(Whole(std::ceil(a)));
    default:
      return IsComparison(op) ? Value::Bool(Holds(op, a, b)) : Value();
  }
}

Value OnInts(Op op, int64_t a, int64_t b) {
  switch (op) {
    case Op::kAdd:
      return Value::Int(CheckedAdd(a, b));
    case Op::kSubtract:
      return Value::Int(CheckedSub(a, b));
    case Op::kMultiply:
      return Value::Int(CheckedMul(a, b));
    case Op::kFloorDivide:
      return Value::Int(CheckedFloorDiv(a, b));
    case Op::kModulo:
      return Value::Int(CheckedMod(a, b));
    case Op::kPower:
      if (b >= 0) return Value::Int(Power(a, b));
      [[fallthrough]];
    case Op::kDivide:
      return OnFloats(op, static_cast<double>(a), static_cast<double>(b));
    case Op::kShiftLeft:
    case Op::kShiftRight:
      return Value::Int(Shift(op, a, b));
    case Op::kBitAnd:
      return Value::Int(a & b);
    case Op::kBitXor:
      return Value::Int(a ^ b);
    case Op::kBitOr:
      return Value::Int(a | b);
    case Op::kInvert:
      return Value::Int(~a);
    case Op::kNegate:
    case Op::kAbs:
      return Value::Int(op == Op::kNegate || a < 0 ? CheckedSub(0, a) : a);
    default:
      if (IsComparison(op)) return Value::Bool(Holds(op, a, b));
      return op >= Op::kPlus ? Value::Int(a) : Value();
  }
}

}  // namespace

Value OperateOnNumbers(Op op, const Value& left, const Value& right) {
  if (left.is(Kind::kFloat) || right.is(Kind::kFloat)) {
    const double a = left.real();
    const double b = right.real();
    if (!IsComparison(op) || a != b || left.kind() == right.kind()) return OnFloats(op, a, b);
    // A large int may only look equal to a float because converting rounded it.
    if (a == kTwoTo63) return OnInts(op, left.is(Kind::kFloat), right.is(Kind::kFloat));
    return OnInts(op, left.is_integer() ? left.integer() : Whole(a),
                  right.is_integer() ? right.integer() : Whole(b));
  }
  Value result = OnInts(op, left.integer(), right.integer());
  const bool is_logic = op == Op::kBitAnd || op == Op::kBitXor || op == Op::kBitOr;
  return is_logic && left.is(Kind::kBool) && right.is(Kind::kBool)
             ? Value::Bool(result.integer() != 0)
             : result;
}

}  // namespace shapewright::script
