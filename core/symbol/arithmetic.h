#pragma once

#include <cstdint>
#include <string>

#include "core/symbol/symbol.h"

// Python's operators on symbols, under MXNet's node names. They do not broadcast.
namespace shapewright {

enum class Arithmetic : uint8_t {
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,
  kModulo,
  kPower,
  kMaximum,
  kMinimum,
  kHypot,
  kEqual,
  kNotEqual,
  kGreater,
  kGreaterEqual,
  kLess,
  kLessEqual,
};

Symbol Combine(Arithmetic how, const Symbol& a, const Symbol& b);
// A scalar is text, as an attribute is: "2", "0.5".
Symbol Combine(Arithmetic how, const Symbol& a, const std::string& scalar);
Symbol Combine(Arithmetic how, const std::string& scalar, const Symbol& b);

Symbol operator+(const Symbol& a, const Symbol& b);
Symbol operator-(const Symbol& a, const Symbol& b);
Symbol operator*(const Symbol& a, const Symbol& b);
Symbol operator/(const Symbol& a, const Symbol& b);
Symbol operator+(const Symbol& a, double b);
Symbol operator-(const Symbol& a, double b);
Symbol operator*(const Symbol& a, double b);
Symbol operator/(const Symbol& a, double b);
Symbol operator+(double a, const Symbol& b);
Symbol operator-(double a, const Symbol& b);
Symbol operator*(double a, const Symbol& b);
Symbol operator/(double a, const Symbol& b);
Symbol operator-(const Symbol& a);

}  // namespace shapewright
