#include "core/ops/shared/axes.h"

#include <string>

#include "core/graph/shape_spec.h"

namespace shapewright {

AxisSet DistinctAxes(Relations& r, std::span<const int64_t> axes, const Dims& shape) {
  AxisSet set;
  for (const int64_t listed : axes) {
    const int axis = AxisOf(r, listed, shape);
    if (set.Has(axis)) r.Reject("names axis " + std::to_string(axis) + " twice", "repeated-axis");
    set.Add(axis);
  }
  return set;
}

std::optional<Dims> ShapeRankedLike(Relations& r, Port port, Port other, int extra) {
  if (std::optional<Dims> shape = r.ShapeOf(port)) return shape;
  r.SameRank(port, other, extra);
  return r.ShapeOf(port);
}

std::optional<Dims> KeepShape(Relations& r) {
  r.Equal(r.Output(), r.Input());
  return r.ShapeOf(r.Input());
}

std::optional<int> SettledRank(Relations& r, Dim count) {
  for (int rank = 0; rank <= kMaxRank; ++rank) {
    if (r.IsEqual(count, rank) == true) return rank;
  }
  return std::nullopt;
}

void NeedAxes(Relations& r, const Dims& shape, int least, const char* what) {
  if (CountAxes(shape) >= least) return;
  r.Reject(std::string("needs ") + what + " with at least " + std::to_string(least) +
           (least == 1 ? " axis" : " axes") + ", but gets " + ToString(shape));
}

Ints AxesFrom(int first, int rank) {
  Ints axes;
  for (int axis = first; axis < rank; ++axis) axes.push_back(axis);
  return axes;
}

Dims Without(Dims shape, size_t axis) {
  shape.erase(shape.begin() + axis);
  return shape;
}

Dims Joined(Dims front, std::span<const Dim> back) {
  front.append(back);
  return front;
}

}  // namespace shapewright
