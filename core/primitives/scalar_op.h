#pragma once

#include <concepts>
#include <cstdint>

namespace shapewright {

// What can be done to one element. Operands and result have one dtype, so a test gives 0 or 1 in
// that dtype. Integers wrap, and go through float64 where an operation has no integer meaning.
// kernels/scalar/maths.h holds the definitions.
enum class ScalarOp : uint8_t {
  // Of one operand.
  kNegate,
  kAbs,
  kSign,
  kFloor,
  kCeil,
  kTrunc,
  kRoundHalfAway,
  kRoundHalfDown,  // Towards minus infinity.
  kRoundHalfEven,
  kSqrt,
  kCbrt,
  kExp,
  kExpm1,
  kLog,
  kLog1p,
  kLog2,
  kLog10,
  kSin,
  kCos,
  kTan,
  kAsin,
  kAcos,
  kAtan,
  kSinh,
  kCosh,
  kTanh,
  kAsinh,
  kAcosh,
  kAtanh,
  kSigmoid,
  kSoftplus,
  kErf,
  kErfInv,
  kGamma,
  kLogGamma,
  // Of two.
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,  // Integers truncate, and give 0 for a zero divisor.
  kMod,     // Has the divisor's sign, and is 0 for a zero divisor.
  kPower,
  kMaximum,  // These two pass on a NaN from either side.
  kMinimum,
  kHypot,
  kAtan2,
  kCopySign,
  kBitAnd,  // These four are of integers, and give 0 for floats.
  kBitOr,
  kBitXor,
  kGcd,
  kLeaky,  // a > 0 ? a : a * b
  kEqual,
  kNotEqual,
  kLess,
  kLessEqual,
  kGreater,
  kGreaterEqual,
  kAnd,  // These three read any non-zero as true.
  kOr,
  kXor,
  // Of three.
  kSelect,  // a != 0 ? b : c
};

constexpr int ArityOf(ScalarOp op) {
  if (op < ScalarOp::kAdd) return 1;
  return op < ScalarOp::kSelect ? 2 : 3;
}

// A number in both forms, since neither holds every value of the other.
struct Scalar {
  Scalar() = default;
  // NOLINTBEGIN(google-explicit-constructor): `x * 2` should read as it does in NumPy.
  Scalar(double value);  // `whole` truncates and saturates, and is 0 for a NaN.
  template <std::integral Integer>
  Scalar(Integer value) : real(static_cast<double>(value)), whole(static_cast<int64_t>(value)) {}
  // NOLINTEND(google-explicit-constructor)

  double real = 0;    // For the float dtypes.
  int64_t whole = 0;  // For the others.
};

}  // namespace shapewright
