#pragma once

#include <cmath>
#include <cstdint>
#include <type_traits>

#include "core/primitives/scalar_op.h"
#include "kernels/scalar/host_device.h"

// What each ScalarOp means, for float, double, int64_t and uint64_t.
namespace shapewright::scalar {

template <class T>
SHAPEWRIGHT_HOST_DEVICE bool IsNan(T x) {
  return x != x;  // NOLINT(misc-redundant-expression): unlike std::isnan, it suits integers.
}

// Integers wrap where the built-in operators would be undefined.
template <class T>
using Wrapping = std::conditional_t<std::is_integral_v<T>, uint64_t, T>;

template <class T>
SHAPEWRIGHT_HOST_DEVICE T Add(T a, T b) {
  return static_cast<T>(static_cast<Wrapping<T>>(a) + static_cast<Wrapping<T>>(b));
}

template <class T>
SHAPEWRIGHT_HOST_DEVICE T Negate(T x) {
  return static_cast<T>(-static_cast<Wrapping<T>>(x));
}

template <class T>
SHAPEWRIGHT_HOST_DEVICE T Subtract(T a, T b) {
  return Add(a, Negate(b));
}

template <class T>
SHAPEWRIGHT_HOST_DEVICE T Multiply(T a, T b) {
  return static_cast<T>(static_cast<Wrapping<T>>(a) * static_cast<Wrapping<T>>(b));
}

template <class T>
SHAPEWRIGHT_HOST_DEVICE bool IsNegative(T x) {
  if constexpr (std::is_signed_v<T>) return x < 0;
  return false;
}

template <class T>
SHAPEWRIGHT_HOST_DEVICE T Divide(T a, T b) {
  if constexpr (std::is_integral_v<T>) {
    if (b == 0) return 0;
    if (IsNegative(b) && Negate(b) == 1) return Negate(a);  // The least integer over -1 traps.
  }
  return a / b;
}

template <class T>
SHAPEWRIGHT_HOST_DEVICE T Mod(T a, T b) {
  if (b == 0) return 0;
  T remainder = 0;
  if constexpr (std::is_integral_v<T>) {
    remainder = Subtract(a, Multiply(Divide(a, b), b));
  } else {
    remainder = std::fmod(a, b);
  }
  return remainder != 0 && IsNegative(remainder) != IsNegative(b) ? remainder + b : remainder;
}

template <class T>
SHAPEWRIGHT_HOST_DEVICE T Power(T base, T exponent) {
  if constexpr (std::is_integral_v<T>) {
    if (IsNegative(exponent)) base = Divide<T>(1, base);
    T result = 1;
    for (; exponent != 0; exponent /= 2, base = Multiply(base, base)) {
      if (exponent % 2 != 0) result = Multiply(result, base);
    }
    return result;
  } else {
    return std::pow(base, exponent);
  }
}

template <class T>
SHAPEWRIGHT_HOST_DEVICE T Maximum(T a, T b) {
  return a > b || IsNan(a) ? a : b;
}

template <class T>
SHAPEWRIGHT_HOST_DEVICE T Minimum(T a, T b) {
  return a < b || IsNan(a) ? a : b;
}

// Truncated, within [0, most]. A NaN gives 0.
template <class T>
SHAPEWRIGHT_HOST_DEVICE int64_t Within(T x, int64_t most) {
  return x > 0 ? (x < static_cast<T>(most) ? static_cast<int64_t>(x) : most) : 0;
}

template <class T>
SHAPEWRIGHT_HOST_DEVICE T Leaky(T x, T slope) {
  return x > 0 ? x : Multiply(x, slope);
}

template <class T>
SHAPEWRIGHT_HOST_DEVICE T Sigmoid(T x) {
  return 1 / (1 + std::exp(-x));
}

// Newton's method on log(erfc), which is concave, so that it converges from any start.
SHAPEWRIGHT_HOST_DEVICE inline double ErfInv(double y) {
  const double size = std::fabs(y);
  if (!(size < 1)) return size == 1 ? y * HUGE_VAL : NAN;
  constexpr double kSlopeAtZero = 1.1283791670955126;  // 2 / sqrt(pi)
  const double goal = std::log1p(-size);
  double x = size < 0.5 ? size / kSlopeAtZero : std::sqrt(-goal);
  for (int iteration = 0; iteration < 6; ++iteration) {
    const double rest = std::erfc(x);
    const double log_rest = size < 0.5 ? std::log1p(-std::erf(x)) : std::log(rest);
    x += (log_rest - goal) * rest / (kSlopeAtZero * std::exp(-x * x));
  }
  return std::copysign(x, y);
}

template <class T>
SHAPEWRIGHT_HOST_DEVICE T Round(ScalarOp op, T x) {
  if constexpr (std::is_integral_v<T>) {
    return x;
  } else {
    switch (op) {
      case ScalarOp::kFloor:
        return std::floor(x);
      case ScalarOp::kCeil:
        return std::ceil(x);
      case ScalarOp::kTrunc:
        return std::trunc(x);
      case ScalarOp::kRoundHalfAway:
        return std::round(x);
      case ScalarOp::kRoundHalfEven:
        return std::rint(x);
      default:
        return x - std::floor(x) <= std::ceil(x) - x ? std::floor(x) : std::ceil(x);
    }
  }
}

// The operations that have a meaning only for integers.
template <class T>
SHAPEWRIGHT_HOST_DEVICE T OfIntegers(ScalarOp op, T a, T b) {
  if constexpr (std::is_integral_v<T>) {
    if (op == ScalarOp::kBitAnd) return a & b;
    if (op == ScalarOp::kBitOr) return a | b;
    if (op == ScalarOp::kBitXor) return a ^ b;
    while (b != 0) {
      const T remainder = Mod(a, b);
      a = b;
      b = remainder;
    }
    return IsNegative(a) ? Negate(a) : a;
  }
  return 0;
}

// The operations that have no integer meaning.
template <class T>
SHAPEWRIGHT_HOST_DEVICE T Transcend(ScalarOp op, T a, T b) {
  switch (op) {
    case ScalarOp::kSqrt:
      return std::sqrt(a);
    case ScalarOp::kCbrt:
      return std::cbrt(a);
    case ScalarOp::kExp:
      return std::exp(a);
    case ScalarOp::kExpm1:
      return std::expm1(a);
    case ScalarOp::kLog:
      return std::log(a);
    case ScalarOp::kLog1p:
      return std::log1p(a);
    case ScalarOp::kLog2:
      return std::log2(a);
    case ScalarOp::kLog10:
      return std::log10(a);
    case ScalarOp::kSin:
      return std::sin(a);
    case ScalarOp::kCos:
      return std::cos(a);
    case ScalarOp::kTan:
      return std::tan(a);
    case ScalarOp::kAsin:
      return std::asin(a);
    case ScalarOp::kAcos:
      return std::acos(a);
    case ScalarOp::kAtan:
      return std::atan(a);
    case ScalarOp::kSinh:
      return std::sinh(a);
    case ScalarOp::kCosh:
      return std::cosh(a);
    case ScalarOp::kTanh:
      return std::tanh(a);
    case ScalarOp::kAsinh:
      return std::asinh(a);
    case ScalarOp::kAcosh:
      return std::acosh(a);
    case ScalarOp::kAtanh:
      return std::atanh(a);
    case ScalarOp::kSigmoid:
      return Sigmoid(a);
    case ScalarOp::kSoftplus:
      return Maximum<T>(a, 0) + std::log1p(std::exp(-std::fabs(a)));
    case ScalarOp::kErf:
      return std::erf(a);
    case ScalarOp::kErfInv:
      return static_cast<T>(ErfInv(a));
    case ScalarOp::kGamma:
      return std::tgamma(a);
    case ScalarOp::kLogGamma:
      return std::lgamma(a);
    case ScalarOp::kCopySign:
      return std::copysign(a, b);
    case ScalarOp::kHypot:
      return std::hypot(a, b);
    default:
      return std::atan2(a, b);
  }
}

// Operands past the operation's arity are not read.
template <class T>
SHAPEWRIGHT_HOST_DEVICE T Evaluate(ScalarOp op, T a, T b = 0, T c = 0) {
  switch (op) {
    case ScalarOp::kNegate:
      return Negate(a);
    case ScalarOp::kAbs:
      return IsNegative(a) ? Negate(a) : Add<T>(a, 0);  // -0 + 0 is 0.
    case ScalarOp::kSign:
      return IsNegative(a) ? Negate<T>(1) : static_cast<T>(a > 0);
    case ScalarOp::kFloor:
    case ScalarOp::kCeil:
    case ScalarOp::kTrunc:
    case ScalarOp::kRoundHalfAway:
    case ScalarOp::kRoundHalfDown:
    case ScalarOp::kRoundHalfEven:
      return Round(op, a);
    case ScalarOp::kAdd:
      return Add(a, b);
    case ScalarOp::kSubtract:
      return Subtract(a, b);
    case ScalarOp::kMultiply:
      return Multiply(a, b);
    case ScalarOp::kDivide:
      return Divide(a, b);
    case ScalarOp::kMod:
      return Mod(a, b);
    case ScalarOp::kPower:
      return Power(a, b);
    case ScalarOp::kMaximum:
      return Maximum(a, b);
    case ScalarOp::kMinimum:
      return Minimum(a, b);
    case ScalarOp::kBitAnd:
    case ScalarOp::kBitOr:
    case ScalarOp::kBitXor:
    case ScalarOp::kGcd:
      return OfIntegers(op, a, b);
    case ScalarOp::kLeaky:
      return Leaky(a, b);
    case ScalarOp::kEqual:
      return a == b;
    case ScalarOp::kNotEqual:
      return a != b;
    case ScalarOp::kLess:
      return a < b;
    case ScalarOp::kLessEqual:
      return a <= b;
    case ScalarOp::kGreater:
      return a > b;
    case ScalarOp::kGreaterEqual:
      return a >= b;
    case ScalarOp::kAnd:
      return a != 0 && b != 0;
    case ScalarOp::kOr:
      return a != 0 || b != 0;
    case ScalarOp::kXor:
      return (a != 0) != (b != 0);
    case ScalarOp::kSelect:
      return a != 0 ? b : c;
    default:
      break;
  }
  if constexpr (std::is_integral_v<T>) {
    const double result = Transcend(op, static_cast<double>(a), static_cast<double>(b));
    return std::fabs(result) < 0x1p63 ? static_cast<T>(static_cast<int64_t>(result)) : 0;
  } else {
    return Transcend(op, a, b);
  }
}

}  // namespace shapewright::scalar
