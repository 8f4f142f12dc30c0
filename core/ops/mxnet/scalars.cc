#include "core/ops/mxnet/scalars.h"

#include "core/ops/shared/axes.h"

namespace shapewright::mxnet {

Dims AsMxnetShape(Dims shape) {
  if (shape.empty()) shape.push_back(1);
  return shape;
}

std::optional<Dims> ShapeBeforeDropping(Relations& r, Port input, Port output, int dropped) {
  if (dropped == 0) return ShapeRankedLike(r, input, output);
  if (std::optional<Dims> shape = r.ShapeOf(input)) return shape;
  const std::optional<Dims> rest = r.ShapeOf(output);
  if (!rest) return std::nullopt;
  const bool may_be_scalar = rest->size() == 1 && r.IsEqual(rest->front(), 1) != false;
  if (may_be_scalar) return std::nullopt;
  return r.Ranked(input, CountAxes(*rest) + dropped);
}

}  // namespace shapewright::mxnet
