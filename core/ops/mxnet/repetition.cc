#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "core/ops/family.h"
#include "core/ops/lowering.h"
#include "core/ops/shared/axes.h"
#include "core/ops/shared/broadcast.h"

namespace shapewright::mxnet {
namespace {

// Lays `times` copies of `axis` end to end, or else of each element on it.
Value Copies(Value x, int axis, Dim times, bool of_each_element) {
  Dims result = x.shape();
  result[axis] *= times;
  const int copies_axis = of_each_element ? axis + 1 : axis;
  Dims stretched = x.shape();
  stretched.insert(stretched.begin() + copies_axis, times);
  return Reshape(BroadcastTo(ExpandDims(x, copies_axis), stretched), result);
}

struct Tile {
  Dims reps;

  void Declare(auto& s) {
    s.Op("tile", "Lays copies of the whole data side by side.");
    s.Attr("reps", reps, "Copies along each axis, lined up with the last axes.")
        .Required()
        .AtLeast(0);
    s.Input("data");
  }

  void Relate(Relations& r) const {
    std::optional<Dims> data = r.ShapeOf(r.Input());
    if (!data) {
      const int least_rank = r.shape_mode() == ShapeMode::kClassic ? 1 : 0;
      if (CountAxes(reps) <= least_rank || r.RankOf(r.Output()) > CountAxes(reps)) {
        data = ShapeRankedLike(r, r.Input(), r.Output());
      }
      if (!data) return;
    }
    const size_t rank = std::max(data->size(), reps.size());
    Dims output = WithLeadingOnes(*data, rank);
    const Dims times = WithLeadingOnes(reps, rank);
    for (size_t axis = 0; axis < rank; ++axis) output[axis] *= times[axis];
    r.Equal(r.Output(), output);
  }

  Value Lower(Lowering& b) const {
    const size_t rank = b.OutputShape().size();
    Value x = Reshape(b.Input(), WithLeadingOnes(b.Input().shape(), rank));
    const Dims times = WithLeadingOnes(reps, rank);
    for (int axis = x.rank() - 1; axis >= 0; --axis) x = Copies(x, axis, times[axis], false);
    return x;
  }
};

struct Repeat {
  Dim repeats;
  std::optional<int64_t> axis;

  void Declare(auto& s) {
    s.Op("repeat", "Repeats each element along an axis.");
    s.Attr("repeats", repeats, "Copies of each element.").Required().AtLeast(0);
    s.Attr("axis", axis, "The axis; all elements as one vector if None.");
    s.Input("data");
  }

  void Relate(Relations& r) const {
    if (!axis) {
      const std::optional<Dims> data = r.ShapeOf(r.Input());
      r.Equal(r.Output(), {(data ? Product(*data) : r.Unknown()) * repeats});
    } else if (std::optional<Dims> shape = ShapeRankedLike(r, r.Input(), r.Output())) {
      (*shape)[AxisOf(r, *axis, *shape)] *= repeats;
      r.Equal(r.Output(), *shape);
    }
  }

  Value Lower(Lowering& b) const {
    const Value x = axis ? b.Input() : Ravel(b.Input());
    return Copies(x, CheckedAxis(axis.value_or(0), x.rank()), repeats, true);
  }
};

struct Stretching {
  static void Stretch(Relations& r, Dims& shape, int axis, Dim size) {
    RequireStretch(r, shape[axis], size, axis);
    shape[axis] = size;
  }

  static void RelateTypes(TypeRelations& t) { t.Same(t.Output(), t.Input()); }
  static Value Lower(Lowering& b) { return BroadcastTo(b.Input(), b.OutputShape()); }
};

struct BroadcastToShape : Stretching {
  Dims shape;

  void Declare(auto& s) {
    s.Op("broadcast_to", "Stretches axes of size 1 to a shape of the same rank.");
    s.Attr("shape", shape, "The output's shape, in which 0 keeps the data's dim.").AtLeast(0);
    s.Check(!shape.empty(), "needs a `shape`");
    s.Input("data");
  }

  void Relate(Relations& r) const {
    Dims output = r.Ranked(r.Input(), CountAxes(shape));
    for (int axis = 0; axis < CountAxes(shape); ++axis) {
      if (shape[axis] != 0) Stretch(r, output, axis, shape[axis]);
    }
    r.Equal(r.Output(), output);
  }
};

struct BroadcastAxis : Stretching {
  Ints axes;
  Dims sizes;

  void Declare(auto& s) {
    s.Op("broadcast_axis", "Stretches the listed axes, which have a size of 1.")
        .Alias({"broadcast_axes"});
    s.Attr("axis", axes, "The axes to stretch.");
    s.Attr("size", sizes, "The new size of each.").AtLeast(0);
    s.Check(axes.size() == sizes.size(), "needs a `size` for each `axis`");
    s.Input("data");
  }

  void Relate(Relations& r) const {
    std::optional<Dims> shape = ShapeRankedLike(r, r.Input(), r.Output());
    if (!shape) return;
    for (size_t i = 0; i < axes.size(); ++i) {
      const int axis = AxisOf(r, axes[i], *shape);
      r.Equal((*shape)[axis], 1, {"can stretch axis {2} only if it is 1, but it is {0}", axis});
      (*shape)[axis] = sizes[i];
    }
    r.Equal(r.Output(), *shape);
  }
};

struct BroadcastLike : Stretching {
  std::optional<Ints> lhs_axes;
  std::optional<Ints> rhs_axes;

  void Declare(auto& s) {
    s.Op("broadcast_like", "Stretches axes of lhs that have a size of 1 to the dims of rhs.");
    s.Attr("lhs_axes", lhs_axes, "The axes to stretch; all if None.");
    s.Attr("rhs_axes", rhs_axes, "For each of those, the axis of rhs that gives its size.");
    s.Check(!IsListed() || (!lhs_axes->empty() && lhs_axes->size() == rhs_axes->size()),
            "needs as many axes in `rhs_axes` as in `lhs_axes`, and at least one");
    s.Input("lhs").Input("rhs");
  }

  bool IsListed() const { return lhs_axes && rhs_axes; }

  void Relate(Relations& r) const {
    if (!IsListed()) r.Equal(r.Output(), r.Input(1));
    std::optional<Dims> shape = ShapeRankedLike(r, r.Input(), r.Output());
    if (!shape) return;
    const int rank = CountAxes(*shape);
    const std::optional<Dims> like =
        IsListed() ? r.ShapeOf(r.Input(1)) : r.Ranked(r.Input(1), rank);
    const Ints to = IsListed() ? *lhs_axes : AxesFrom(0, rank);
    const Ints& from = IsListed() ? *rhs_axes : to;
    for (size_t i = 0; i < to.size(); ++i) {
      const int axis = r.Axis(to[i], rank);
      if (IsListed())
        r.Equal((*shape)[axis], 1,
                {"can stretch only a size of 1, but gets {0} on axis {2}", axis});
      Stretch(r, *shape, axis, like ? (*like)[AxisOf(r, from[i], *like)] : r.Unknown());
    }
    r.Equal(r.Output(), *shape);
  }
};

}  // namespace

struct Repetitions : OperatorList<Tile, Repeat, BroadcastToShape, BroadcastAxis, BroadcastLike> {};

}  // namespace shapewright::mxnet

template struct shapewright::Family<shapewright::mxnet::Repetitions>;
