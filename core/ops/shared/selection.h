#pragma once

#include "core/ops/lowering.h"

namespace shapewright {

// The int64 positions at which `flags`, as one vector, is not 0. Their number is the dim on `axis`
// of the node's first output.
inline Value PositionsOf(Lowering& b, Value flags, int axis) {
  const Value ones = Cast(Cast(Ravel(flags), DType::kBool), DType::kInt64);
  return Slice(ArgSort(ones, 0, true), 0, 0, b.Measure(Reduce(ReduceOp::kSum, ones, {0}), axis));
}

}  // namespace shapewright
