#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/graph/diagnostic.h"
#include "core/graph/shape_spec.h"
#include "core/ops/family.h"
#include "core/ops/lowering.h"
#include "core/ops/shared/axes.h"
#include "core/ops/shared/broadcast.h"
#include "core/ops/shared/selection.h"
#include "core/ops/shared/slice.h"
#include "core/primitives/scatter.h"

namespace shapewright::mxnet {
namespace {

struct MaskedAssignment {
  bool has_tensor = false;
  double number = 0;
  int64_t start_axis = 0;

  static std::vector<MaskedAssignment> Variants() { return {{}, {true}}; }

  void Declare(auto& s) {
    if (has_tensor) {
      s.Op("_npi_boolean_mask_assign_tensor", "The data, with values in turn where a mask is set.");
    } else {
      s.Op("_npi_boolean_mask_assign_scalar", "The data, with a number where a mask is set.");
      s.Attr("value", number, "The number.").Required();
    }
    s.Attr("start_axis", start_axis, "The first of the data's axes that the mask covers.")
        .AtLeast(0)
        .AtMost(kMaxRank);
    s.Input("data").Input("mask");
    if (has_tensor) s.Input("value");
  }

  int Start() const { return static_cast<int>(start_axis); }

  // The data's shape, with one axis in place of those that the mask covers.
  Dims Merged(const Dims& data, int mask_rank) const {
    Dims merged = data.slice(0, Start());
    merged.push_back(Product(data.slice(Start(), Start() + mask_rank)));
    return Joined(merged, data.slice(Start() + mask_rank));
  }

  // Values that lack the merged axis serve every place that is set.
  Dims LinedUp(const Dims& values, size_t rank) const {
    if (values.size() >= rank) return values;
    Dims shape = WithLeadingOnes(values, rank - 1);
    shape.insert(shape.begin() + Start(), 1);
    return shape;
  }

  void Relate(Relations& r) const {
    const std::optional<Dims> data = KeepShape(r);
    const std::optional<Dims> mask = r.ShapeOf(r.Input(1));
    if (!data || !mask) return;
    NeedAxes(r, *data, Start() + CountAxes(*mask));
    r.Equal(r.Input(1), data->slice(Start(), Start() + mask->size()));
    const std::optional<Dims> given = has_tensor ? r.ShapeOf(r.Input(2)) : std::nullopt;
    if (!given) return;
    const Dims merged = Merged(*data, CountAxes(*mask));
    if (given->size() > merged.size()) {
      r.Reject("gets values of shape " + ToString(*given) + ", with more axes than it assigns to");
    }
    const Dims values = LinedUp(*given, merged.size());
    for (int axis = 0; axis < CountAxes(merged); ++axis) {
      if (axis != Start()) RequireStretch(r, values[axis], merged[axis], axis);
    }
  }

  void RelateTypes(TypeRelations& t) const {
    t.Same(t.Output(), t.Input());
    if (has_tensor) t.Same(t.Input(2), t.Input());
  }

  Value Lower(Lowering& b) const {
    const Value data = Reshape(b.Input(), Merged(b.Input().shape(), b.Input(1).rank()));
    const Value is_set = Cast(Ravel(b.Input(1)), DType::kBool);
    const Value mask = AlongAxis(is_set, Start(), data.rank());
    if (!has_tensor) return Where(mask, number, data);
    const Value values = Reshape(b.Input(2), LinedUp(b.Input(2).shape(), data.rank()));
    if (values.dim(Start()) == 0) return data;
    if (values.dim(Start()) == 1) return Where(mask, values, data);
    const Value turns = CumulativeSum(Cast(is_set, DType::kInt64), 0) - 1;
    return Where(mask, Take(values, turns, Start(), IndexMode::kClip), data);
  }
};

// Positions along an axis: one, a slice of them, or those that the last input holds.
struct Positions {
  std::optional<Dim> start{};
  std::optional<Dim> stop{};
  std::optional<int64_t> step{};
  std::optional<Dim> index{};
  std::optional<int64_t> axis{};

  void DeclarePositions(auto& s) {
    s.Attr("start", start, "Where a slice of positions starts.");
    s.Attr("stop", stop, "Where it stops.");
    s.Attr("step", step, "Its step.");
    s.Attr("int_ind", index, "A single position; from the end if negative.");
    s.Attr("axis", axis, "The axis of the positions; all elements as one vector if None.");
    s.Check(step != 0, "needs a `step` other than 0");
  }

  // The data's shape, as a vector where there is no axis.
  std::optional<Dims> DataShape(Relations& r) const {
    if (axis) return ShapeRankedLike(r, r.Input(), r.Output());
    r.Rank(r.Output(), 1);
    const std::optional<Dims> data = r.ShapeOf(r.Input());
    return data ? std::optional(Dims{Product(*data)}) : std::nullopt;
  }

  Value Data(Lowering& b) const { return axis ? b.Input() : Ravel(b.Input()); }

  SliceExtent Sliced(Dim size) const {
    const SliceExtent extent = ClampSlice(size, start, stop, step.value_or(1));
    return {extent.first, Max(extent.count, 0)};
  }

  // `past` is 1 where the position may be that of the last element but no later.
  void RequireIndexWithin(Relations& r, Dim size, int along, int past) const {
    const Dim position = index.value_or(0);
    r.AtLeast(size, Max(position + past, -position),
              {"has only {0} on axis {2}, but its `int_ind` calls for {1}", along});
  }
};

struct Insertion : Positions {
  enum class Form : uint8_t { kIndex, kSlice, kTensor };

  Form form = Form::kIndex;
  std::optional<double> number{};

  static std::vector<Insertion> Variants() { return {{}, {{}, Form::kSlice}, {{}, Form::kTensor}}; }

  void Declare(auto& s) {
    if (form == Form::kIndex) {
      s.Op("_npi_insert_scalar", "Inserts values before one position along an axis.");
    } else if (form == Form::kSlice) {
      s.Op("_npi_insert_slice", "Inserts values before each position of a slice.");
    } else {
      s.Op("_npi_insert_tensor", "Inserts values before each position that obj holds.");
    }
    s.Attr("val", number, "A number to insert, in place of the input `values`.");
    DeclarePositions(s);
    s.Check(form != Form::kIndex || index, "needs an `int_ind`");
    s.Input("arr").Input("values").If(!number);
    if (form == Form::kTensor) s.Input("obj", Typical::kIndex);
  }

  // The shape of the positions. As in NumPy, a scalar differs from a vector of one.
  std::optional<Dims> PositionsShape(Relations& r, Dim size) const {
    if (form == Form::kIndex) return Dims();
    if (form == Form::kSlice) return Dims{Sliced(size).count};
    std::optional<Dims> shape = r.ShapeOf(r.Input(r.input_count() - 1));
    if (shape && shape->size() > 1) {
      r.Reject("needs a scalar or a vector of positions, but gets " + ToString(*shape));
    }
    return shape;
  }

  // With exactly `rank` axes. Any that it had beyond those are 1.
  static Dims WithRank(const Dims& values, size_t rank) {
    return WithLeadingOnes(values, rank).slice(std::max(values.size(), rank) - rank);
  }

  void Relate(Relations& r) const {
    std::optional<Dims> shape = DataShape(r);
    if (!shape) return;
    const int along = AxisOf(r, axis.value_or(0), *shape);
    if (form == Form::kIndex) RequireIndexWithin(r, (*shape)[along], along, 0);
    const std::optional<Dims> positions = PositionsShape(r, (*shape)[along]);
    const std::optional<Dims> given = number ? Dims() : r.ShapeOf(r.Input(1));
    if (!positions || !given) {
      (*shape)[along] = r.Unknown();
      r.Equal(r.Output(), *shape);
      return;
    }
    for (size_t i = 0; i + shape->size() < given->size(); ++i) {
      r.Equal((*given)[i], 1, {"gets values with an extra axis of size {0}"});
    }
    Dims values = WithRank(*given, shape->size());
    // For a scalar position, the first axis of the values lists what to insert.
    if (positions->empty()) std::rotate(values.begin(), values.begin() + 1, &values[along] + 1);
    for (int other = 0; other < CountAxes(values); ++other) {
      if (other != along) RequireStretch(r, values[other], (*shape)[other], other);
    }
    (*shape)[along] += r.Broadcast(Product(*positions), values[along],
                                   {"has {0} positions, but {1} values to insert there"});
    r.Equal(r.Output(), *shape);
  }

  void RelateTypes(TypeRelations& t) const {
    t.Same(t.Output(), t.Input());
    if (!number) t.DefaultLike(t.Input(1), t.Input());
    if (form == Form::kTensor) t.Is(t.Input(t.input_count() - 1), DType::kInt64);
  }

  // Counted from the front.
  Value PositionValues(Lowering& b, Dim size) const {
    if (form == Form::kIndex) return b.Size(FromFront(index.value_or(0), size), DType::kInt64);
    if (form == Form::kSlice) {
      const auto [first, count] = Sliced(size);
      return b.Iota(count, DType::kInt64) * step.value_or(1) + first;
    }
    const Value given = b.Input(b.input_count() - 1);
    return Where(Apply(ScalarOp::kLess, given, 0), given + size, given);
  }

  Value Lower(Lowering& b) const {
    const Value data = Data(b);
    const int along = CheckedAxis(axis.value_or(0), data.rank());
    const Dim size = data.dim(along);
    const Value positions = PositionValues(b, size);
    Value values = number ? b.Constant(*number, data.dtype()) : Cast(b.Input(1), data.dtype());
    values = Reshape(values, WithRank(values.shape(), data.rank()));
    if (positions.rank() == 0) values = MoveAxis(values, 0, along);
    Dims inserted = b.OutputShape();
    inserted[along] -= size;
    // Sorting keeps ties in order, so each new element lands before the old one at its position.
    const Values places = {BroadcastTo(positions, {inserted[along]}), b.Iota(size, DType::kInt64)};
    return Take(Concat(Values{BroadcastTo(values, inserted), data}, along),
                ArgSort(Concat(places, 0), 0, false), along, IndexMode::kClip);
  }
};

struct Deletion : Positions {
  void Declare(auto& s) {
    s.Op("_npi_delete", "Removes one position, a slice, or those that obj holds, from an axis.");
    DeclarePositions(s);
    s.Input("arr").Input("obj", Typical::kIndex).If(!step && !index);
  }

  SliceExtent Removed(Dim size) const {
    return step ? Sliced(size) : SliceExtent{FromFront(index.value_or(0), size), 1};
  }

  void Relate(Relations& r) const {
    std::optional<Dims> shape = DataShape(r);
    if (!shape) return;
    const int along = AxisOf(r, axis.value_or(0), *shape);
    Dim& size = (*shape)[along];
    if (step || index) {
      if (!step) RequireIndexWithin(r, size, along, 1);
      size -= Removed(size).count;
    } else {
      // Positions may repeat, so their number does not tell how many go.
      const Dim kept = r.Ranked(r.Output(), CountAxes(*shape))[along];
      r.AtLeast(size, kept, {"has only {0} on axis {2}, but must keep {1}", along});
      size = kept;
    }
    r.Equal(r.Output(), *shape);
  }

  static void RelateTypes(TypeRelations& t) { t.Same(t.Output(), t.Input()); }

  Value Lower(Lowering& b) const {
    const Value data = Data(b);
    const int along = CheckedAxis(axis.value_or(0), data.rank());
    const Dim size = data.dim(along);
    if (!step && !index) {
      // MXNet passes over a position that is negative or past the end.
      const Value listed = Ravel(Cast(b.Input(1), DType::kInt64));
      const Value stays = PutAlong(b.Full({size}, 1, DType::kInt64),
                                   Where(Apply(ScalarOp::kLess, listed, 0), size, listed),
                                   b.Full({1}, 0, DType::kInt64), 0, ScatterOp::kReplace);
      return Take(data, PositionsOf(b, stays, along), along, IndexMode::kClip);
    }
    const auto [first, count] = Removed(size);
    const int64_t stride = step.value_or(1);
    // A position goes if it is the slice's element that lies nearest to it.
    const Value distance = b.Iota(size, DType::kInt64) - first;
    const Value nearest = Clip(distance / stride, 0, count - 1) * stride;
    const Value goes = Apply(ScalarOp::kEqual, distance, nearest) * Min(count, 1);
    return Take(data, Slice(ArgSort(goes, 0, false), 0, 0, size - count), along, IndexMode::kClip);
  }
};

}  // namespace

struct NumpyEdits : OperatorList<MaskedAssignment, Insertion, Deletion> {};

}  // namespace shapewright::mxnet

template struct shapewright::Family<shapewright::mxnet::NumpyEdits>;
