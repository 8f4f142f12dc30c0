#include "core/ops/shared/matmul.h"

#include <algorithm>
#include <optional>

#include "core/ops/shared/axes.h"
#include "core/ops/shared/broadcast.h"
#include "core/primitives/functions.h"

namespace shapewright {
namespace {

// The shape of `operand`, where the other's rank and the output's leave it only one rank.
std::optional<Dims> ShapeBeside(Relations& r, Port operand, int other_rank) {
  const std::optional<int> rank = r.RankOf(r.Output());
  if (!rank) return std::nullopt;
  if (other_rank == 1) return r.Ranked(operand, *rank + 1);
  if (*rank < other_rank) return r.Ranked(operand, 1);
  if (*rank > other_rank || other_rank == 2) return r.Ranked(operand, *rank);
  return std::nullopt;
}

Dims BatchOf(const Dims& shape) { return shape.slice(0, std::max(CountAxes(shape) - 2, 0)); }

}  // namespace

void RelateMatMul(Relations& r) {
  std::optional<Dims> a = r.ShapeOf(r.Input(0));
  std::optional<Dims> b = r.ShapeOf(r.Input(1));
  if (a) NeedAxes(r, *a, 1, "operands");
  if (b) NeedAxes(r, *b, 1, "operands");
  if (a && !b) b = ShapeBeside(r, r.Input(1), CountAxes(*a));
  if (b && !a) a = ShapeBeside(r, r.Input(0), CountAxes(*b));
  if (!a || !b) return;
  r.Equal(a->back(), (*b)[BatchOf(*b).size()], kInnerDims);
  Dims output = BroadcastDims(r, BatchOf(*a), BatchOf(*b));
  if (a->size() > 1) output.push_back((*a)[a->size() - 2]);
  if (b->size() > 1) output.push_back(b->back());
  r.Equal(r.Output(), output);
}

Value MatMulWithVectors(Value a, Value b) {
  return MatMul(a.rank() == 1 ? ExpandDims(a, 0) : a, b.rank() == 1 ? ExpandDims(b, 1) : b);
}

}  // namespace shapewright
