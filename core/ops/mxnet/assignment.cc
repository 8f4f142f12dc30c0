#include <optional>
#include <vector>

#include "core/ops/family.h"
#include "core/ops/lowering.h"
#include "core/ops/mxnet/coordinates.h"
#include "core/ops/mxnet/number.h"
#include "core/ops/mxnet/strided_ranges.h"
#include "core/ops/shared/axes.h"
#include "core/primitives/scatter.h"

namespace shapewright::mxnet {
namespace {

struct SetSlices {
  Dims shape;

  void Declare(auto& s) {
    s.Op("_scatter_set_nd", "lhs with slices from rhs at the coordinates on axis 0 of the indices.")
        .Alias({"_npi_scatter_set_nd"});
    s.Attr("shape", shape, "The shape of lhs.").Required().AtLeast(0);
    s.Input("lhs").Input("rhs").Input("indices", Typical::kIndex);
  }

  void Relate(Relations& r) const {
    r.Equal(r.Input(), shape);
    r.Equal(r.Output(), shape);
    RelateCoordinates(r, r.Input(0), r.Input(2), r.Input(1));
  }

  static void RelateTypes(TypeRelations& t) {
    t.Same(t.Input(0), t.Input(1));
    t.Same(t.Output(), t.Input());
  }

  static Value Lower(Lowering& b) { return PutSlices(b.Input(0), b.Input(2), b.Input(1)); }
};

struct AssignRanges : StridedRanges {
  bool from_scalar = false;
  Number scalar{};

  static std::vector<AssignRanges> Variants() { return {{}, {{}, true}}; }

  void Declare(auto& s) {
    if (from_scalar) {
      s.Op("_slice_assign_scalar", "The data with one number in [begin:end:step].")
          .Alias({"_crop_assign_scalar", "_npi_slice_assign_scalar"});
      s.Attr("scalar", scalar, "The number.");
      s.Input("data");
    } else {
      s.Op("_slice_assign", "lhs with rhs in [begin:end:step].")
          .Alias({"_crop_assign", "_npi_slice_assign"});
      s.Input("lhs").Input("rhs");
    }
    DeclareRanges(s);
  }

  int ranged_axes() const { return static_cast<int>(begin.size()); }

  void Relate(Relations& r) const {
    if (!from_scalar) r.SameRank(r.Input(0), r.Input(1));
    std::optional<Dims> shape = KeepShape(r);
    if (!shape) return;
    NeedAxes(r, *shape, ranged_axes());
    if (from_scalar) return;
    for (int axis = 0; axis < ranged_axes(); ++axis) {
      (*shape)[axis] = Max(Extent((*shape)[axis], axis).count, 0);
    }
    r.Equal(r.Input(1), *shape);
  }

  // Each element asks whether it lies in the ranges, and if so where.
  Value Lower(Lowering& b) const {
    const Value x = b.Input();
    Value fill = from_scalar ? AsOperand(scalar).ToValue(b, x.dtype()) : b.Input(1);
    Value inside = b.Constant(1, DType::kInt64);
    for (int axis = 0; axis < ranged_axes(); ++axis) {
      const auto [first, count] = Extent(x.dim(axis), axis);
      const Value distance = b.Iota(x.dim(axis), DType::kInt64) - first;
      const Value steps = distance / Step(axis);
      const Value is_hit = Apply(ScalarOp::kEqual, steps * Step(axis), distance) *
                           Apply(ScalarOp::kGreaterEqual, steps, 0) *
                           Apply(ScalarOp::kLess, steps, count);
      inside = inside * AlongAxis(is_hit, axis, x.rank());
      if (!from_scalar) fill = Take(fill, steps, axis, IndexMode::kClip);
    }
    return Where(inside, fill, x);
  }
};

struct CopyRows {
  static void Declare(auto& s) {
    s.Op("_contrib_index_copy", "old_tensor with the rows of new_tensor at the given positions.");
    s.Input("old_tensor").Input("index_vector", Typical::kIndex).Input("new_tensor");
  }

  static void Relate(Relations& r) {
    const Dim count = r.Ranked(r.Input(1), 1)[0];
    r.SameRank(r.Input(0), r.Input(2));
    const std::optional<Dims> shape = KeepShape(r);
    if (!shape) return;
    NeedAxes(r, *shape, 1, "old_tensor");
    r.AtLeast(shape->front(), count, {"has only {0} rows, but replaces {1}"});
    r.Equal(r.Input(2), Joined({count}, shape->slice(1)));
  }

  static void RelateTypes(TypeRelations& t) {
    t.Same(t.Input(0), t.Input(2));
    t.Same(t.Output(), t.Input());
  }

  static Value Lower(Lowering& b) {
    const Value rows = AlongAxis(b.Input(1), 0, b.Input().rank());
    return PutAlong(b.Input(0), rows, b.Input(2), 0, ScatterOp::kReplace);
  }
};

struct FillColumns {
  static void Declare(auto& s) {
    s.Op("fill_element_0index", "The matrix lhs with mhs[i] in row i, at column rhs[i].");
    s.Input("lhs").Input("mhs").Input("rhs", Typical::kIndex);
  }

  static void Relate(Relations& r) {
    const Dims matrix = r.Ranked(r.Input(), 2);
    r.Equal(r.Input(1), {matrix[0]});
    r.Equal(r.Input(2), {matrix[0]});
    r.Equal(r.Output(), matrix);
  }

  static Value Lower(Lowering& b) {
    return PutAlong(b.Input(0), ExpandDims(b.Input(2), 1), ExpandDims(b.Input(1), 1), 1,
                    ScatterOp::kReplace);
  }
};

}  // namespace

struct Assignments : OperatorList<SetSlices, AssignRanges, CopyRows, FillColumns> {};

}  // namespace shapewright::mxnet

template struct shapewright::Family<shapewright::mxnet::Assignments>;
