#include <cmath>

#include "core/script/interpreter/protocols.h"
#include "core/script/library/library.h"

namespace shapewright::script {
namespace {

template <double (*kFunction)(double)>
Value Real(Interpreter& /*in*/, Arguments& a) {
  const double x = ToFloat(a[0]);
  const double y = kFunction(x);
  if (std::isinf(y) && std::isfinite(x) && x != 0) Raise("OverflowError", "math range error");
  if ((std::isnan(y) && !std::isnan(x)) || (std::isinf(y) && x == 0)) {
    RaiseValueError("math domain error");
  }
  return Value::Float(y);
}

template <double (*kFunction)(double, double)>
Value RealOfTwo(Interpreter& /*in*/, Arguments& a) {
  return Value::Float(kFunction(ToFloat(a[0]), ToFloat(a[1])));
}

template <Op kOp>
Value Whole(Interpreter& in, Arguments& a) {
  return Operate(in, kOp, a[0]);
}

constexpr Native kFunctions[] = {
    {"floor", "x", Whole<Op::kFloor>},
    {"ceil", "x", Whole<Op::kCeil>},
    {"trunc", "x", Whole<Op::kTruncate>},
    {"sqrt", "x", Real<::sqrt>},
    {"exp", "x", Real<::exp>},
    {"_ln", "x", Real<::log>},
    {"log2", "x", Real<::log2>},
    {"log10", "x", Real<::log10>},
    {"sin", "x", Real<::sin>},
    {"cos", "x", Real<::cos>},
    {"tan", "x", Real<::tan>},
    {"tanh", "x", Real<::tanh>},
    {"atan", "x", Real<::atan>},
    {"fabs", "x", Real<::fabs>},
    {"copysign", "x y", RealOfTwo<::copysign>},
    {"atan2", "y x", RealOfTwo<::atan2>},
    {"hypot", "x y", RealOfTwo<::hypot>},
};

}  // namespace

Natives MathFunctions() { return kFunctions; }

}  // namespace shapewright::script
