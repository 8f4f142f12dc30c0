#include "core/primitives/scatter.h"

namespace shapewright {

Value PutAlong(Value data, Value indices, Value updates, int64_t axis, ScatterOp op) {
  CheckOperands(indices.rank() == data.rank() && updates.rank() == data.rank() &&
                    updates.dtype() == data.dtype(),
                "indices and updates of the data's rank, and updates of its dtype");
  const int at = CheckedAxis(axis, data.rank());
  Dims spread = data.shape();
  spread[at] = BroadcastShapes({indices.dim(at)}, {updates.dim(at)})[0];
  const auto as_lines = [&](Value x) {
    return Reshape(x, {Product(spread.slice(0, at)), x.dim(at), Product(spread.slice(at + 1))});
  };
  const Values inputs = {as_lines(data),
                         as_lines(BroadcastTo(Cast(indices, DType::kInt64), spread)),
                         as_lines(BroadcastTo(updates, spread))};
  return Reshape(data.builder().Add(prim::Scatter{op}, inputs, inputs[0].shape(), data.dtype()),
                 data.shape());
}

}  // namespace shapewright
