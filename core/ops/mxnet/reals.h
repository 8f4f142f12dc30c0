#pragma once

#include <numbers>

#include "core/graph/dtype.h"
#include "core/ops/shared/float_types.h"
#include "core/primitives/functions.h"

// For the operators whose results are not whole numbers, though their data may be.
namespace shapewright::mxnet {

// In a float dtype that holds `x`, and has at least float32's precision for the steps that follow.
inline Value AsReal(Value x) {
  return Cast(x, IsFloat(x.dtype()) ? WidenedType(x.dtype()) : DType::kFloat64);
}

inline Value Degrees(Value x) { return AsReal(x) * (180 / std::numbers::pi); }
inline Value Radians(Value x) { return AsReal(x) * (std::numbers::pi / 180); }

// 0 or 1 in the dtype of `x`.
inline Value IsNan(Value x) { return Apply(ScalarOp::kNotEqual, x, x); }

}  // namespace shapewright::mxnet
