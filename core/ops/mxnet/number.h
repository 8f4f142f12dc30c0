#pragma once

#include "core/ops/schema.h"
#include "core/primitives/functions.h"

namespace shapewright::mxnet {

inline ValueOrNumber AsOperand(const Number& number) {
  return number.size ? ValueOrNumber(*number.size) : ValueOrNumber(number.real);
}

}  // namespace shapewright::mxnet
