#include "core/ops/mxnet/coordinates.h"

#include <optional>
#include <utility>

#include "core/ops/shared/axes.h"
#include "core/primitives/functions.h"
#include "core/primitives/scatter.h"

namespace shapewright::mxnet {
namespace {

// `whole` with one slice in each row, and the row that each set of coordinates names.
std::pair<Value, Value> AsRows(Value whole, Value indices, const Dims& selected) {
  const Dims shape = whole.shape();
  const int coordinates = indices.rank() - 1 + whole.rank() - CountAxes(selected);
  indices = Cast(indices, DType::kInt64);
  Value row = whole.builder().Full(indices.shape().slice(1), 0, DType::kInt64);
  for (int axis = 0; axis < coordinates; ++axis) {
    row = row * shape[axis] + Apply(ScalarOp::kMod, Slice(indices, 0, axis, 1), shape[axis]);
  }
  const Dims rows = {Product(shape.slice(0, coordinates)), Product(shape.slice(coordinates))};
  return {Reshape(whole, rows), Ravel(row)};
}

}  // namespace

void RelateCoordinates(Relations& r, Port whole, Port indices, Port selected) {
  const std::optional<Dims> index = r.ShapeOf(indices);
  if (!index) return;
  NeedAxes(r, *index, 2, "indices");
  const Dims positions = index->slice(1);
  std::optional<Dims> source = r.ShapeOf(whole);
  if (source)
    r.AtLeast(CountAxes(*source), index->front(), {"indexes {0} axes with {1} coordinates"});
  if (const std::optional<int> count = SettledRank(r, index->front())) {
    source = ShapeRankedLike(r, whole, selected, *count - CountAxes(positions));
    if (!source) return;
    NeedAxes(r, *source, *count);
    r.Equal(selected, Joined(positions, source->slice(*count)));
  } else if (const std::optional<int> rank = r.RankOf(selected); rank && source) {
    r.Equal(index->front(), CountAxes(positions) + CountAxes(*source) - *rank,
            {"gets {0} coordinates, but its ranks call for {1}"});
  }
}

Value TakeSlices(Value whole, Value indices, const Dims& selected) {
  const auto [rows, row] = AsRows(whole, indices, selected);
  return Reshape(Take(rows, row, 0, IndexMode::kClip), selected);
}

Value PutSlices(Value whole, Value indices, Value selected) {
  const auto [rows, row] = AsRows(whole, indices, selected.shape());
  const Value updates = Reshape(selected, {row.dim(0), rows.dim(1)});
  return Reshape(PutAlong(rows, ExpandDims(row, 1), updates, 0, ScatterOp::kReplace),
                 whole.shape());
}

}  // namespace shapewright::mxnet
