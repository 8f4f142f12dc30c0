#include "core/ops/shared/mirror.h"

#include "core/primitives/functions.h"

namespace shapewright {

Value PadMirrored(Value x, int64_t axis, Dim before, Dim after, bool repeats_edge) {
  const Dim size = x.dim(axis);
  const Dim period = repeats_edge ? 2 * size : Max(2 * size - 2, 1);
  const auto margin = [&](Dim begin, Dim count) {
    const Value phase =
        Apply(ScalarOp::kMod, x.builder().Iota(count, DType::kInt64) + begin, period);
    const Value on_the_way_back = -phase + (repeats_edge ? period - 1 : period);
    return Take(x, Minimum(phase, on_the_way_back), axis, IndexMode::kClip);
  };
  return Concat(Values{margin(-before, before), x, margin(size, after)}, axis);
}

}  // namespace shapewright
