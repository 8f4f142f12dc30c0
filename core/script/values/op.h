#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace shapewright::script {

enum class Op : uint8_t {
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,
  kFloorDivide,
  kModulo,
  kMatMul,
  kShiftLeft,
  kShiftRight,
  kBitAnd,
  kBitXor,
  kBitOr,
  kPower,
  kEqual,
  kNotEqual,
  kLess,
  kLessEqual,
  kGreater,
  kGreaterEqual,
  kIn,
  kNotIn,
  kIs,
  kIsNot,
  // Those that built-in functions apply to two operands, and then those of one operand.
  kMin,
  kMax,
  kNegate,
  kPlus,
  kInvert,
  kNot,
  kAbs,
  kTruncate,
  kFloor,
  kCeil,
};

struct OpInfo {
  std::string_view symbol;
  std::string_view method;  // "add", for `__add__`, `__radd__` and `__iadd__`.
  int precedence;
};

inline constexpr int kComparisonPrecedence = 1;

const OpInfo& InfoOf(Op op);
// The operator of two operands that is written so.
std::optional<Op> BinaryOpWritten(std::string_view symbol);
constexpr bool IsComparison(Op op) { return op >= Op::kEqual && op <= Op::kGreaterEqual; }
// The comparison that holds of (b, a) where this one holds of (a, b).
Op Mirrored(Op comparison);

template <class T>
bool Holds(Op comparison, const T& a, const T& b) {
  switch (comparison) {
    case Op::kEqual:
      return a == b;
    case Op::kNotEqual:
      return a != b;
    case Op::kLess:
      return a < b;
    case Op::kLessEqual:
      return a <= b;
    case Op::kGreater:
      return a > b;
    default:
      return a >= b;
  }
}

}  // namespace shapewright::script
