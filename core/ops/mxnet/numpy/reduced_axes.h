#pragma once

#include <cstdint>
#include <optional>

#include "core/ops/shared/axes.h"
#include "core/primitives/functions.h"

namespace shapewright::mxnet {

// Which axes a reduction covers, by NumPy's rules: () names none, and no axis may be left.
struct NumpyAxes {
  std::optional<Ints> axes{};
  bool keepdims = false;

  void DeclareAxes(auto& s) { s.Attr("axis", axes, "The axes to reduce; all if None."); }
  void DeclareKeepDims(auto& s) {
    s.Attr("keepdims", keepdims, "Leave each reduced axis with a size of 1.");
  }

  // A scalar may be reduced as if it had one axis.
  bool MayTakeScalar() const {
    return axes && axes->size() == 1 && (axes->front() == 0 || axes->front() == -1);
  }

  std::optional<Dims> DataShape(Relations& r, int leading) const {
    if (keepdims) return ShapeRankedLike(r, r.Input(), r.Output(), -leading);
    if (!axes || (MayTakeScalar() && r.RankOf(r.Output()) == leading)) return r.ShapeOf(r.Input());
    return ShapeRankedLike(r, r.Input(), r.Output(), static_cast<int>(axes->size()) - leading);
  }

  // The output has the dims of `output`, and then those that are left of the data.
  void RelateAxes(Relations& r, bool needs_elements, Dims output = {}) const {
    const std::optional<Dims> data = DataShape(r, CountAxes(output));
    if (!data) {
      if (!axes && !keepdims) r.Equal(r.Output(), output);
      return;
    }
    const bool all = !axes || (data->empty() && MayTakeScalar());
    const AxisSet reduced = all ? AxisSet::All(data->size()) : DistinctAxes(r, *axes, *data);
    for (int axis = 0; axis < CountAxes(*data); ++axis) {
      if (!reduced.Has(axis) || keepdims) output.push_back(reduced.Has(axis) ? 1 : (*data)[axis]);
      if (reduced.Has(axis) && needs_elements) {
        r.AtLeast((*data)[axis], 1, {"needs elements on axis {2}, but gets {0}", axis});
      }
    }
    r.Equal(r.Output(), output);
  }

  // Counted from the front.
  Ints Of(Value x) const {
    if (!axes || x.rank() == 0) return AxesFrom(0, x.rank());
    Ints reduced;
    for (const int64_t axis : *axes) reduced.push_back(CheckedAxis(axis, x.rank()));
    return reduced;
  }

  // How many elements go into each result.
  Dim CountIn(Value x) const {
    Dim count = 1;
    for (const int64_t axis : Of(x)) count *= x.dim(axis);
    return count;
  }

  Value Sum(Value x) const { return Reduce(ReduceOp::kSum, x, Of(x)); }
};

}  // namespace shapewright::mxnet
