#pragma once

#include "core/ops/lowering.h"
#include "core/primitives/scatter.h"

namespace shapewright {

// The int64 positions at which `flags`, as one vector, is not 0. Their number is the dim on `axis`
// of the node's first output.
inline Value PositionsOf(Lowering& b, Value flags, int axis) {
  const Value ones = Cast(Cast(Ravel(flags), DType::kBool), DType::kInt64);
  const Dim count = b.Measure(Reduce(ReduceOp::kSum, ones, {0}), axis);
  return PutAlong(b.Full({count}, 0, DType::kInt64), Where(ones, CumulativeSum(ones, 0) - 1, count),
                  b.Iota(ones.dim(0), DType::kInt64), 0, ScatterOp::kReplace);
}

}  // namespace shapewright
