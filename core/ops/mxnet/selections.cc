#include <cstdint>
#include <optional>
#include <vector>

#include "core/ops/family.h"
#include "core/ops/lowering.h"
#include "core/ops/shared/axes.h"
#include "core/ops/shared/selection.h"
#include "core/primitives/scatter.h"

// The operators whose output has a size that depends on the input's values.
namespace shapewright::mxnet {
namespace {

using enum ScalarOp;

Dim UpTo(Relations& r, Dim most) {
  const Dim count = r.Unknown();
  r.AtLeast(most, count, {"cannot give {1} of {0} elements"});
  return count;
}

struct BooleanMask {
  int64_t axis = 0;

  void Declare(auto& s) {
    s.Op("_contrib_boolean_mask", "The rows whose index is not 0.").Alias({"_npi_boolean_mask"});
    s.Attr("axis", axis, "The axis to select along.").AtLeast(0).AtMost(0);
    s.Input("data").Input("index");
  }

  static void Relate(Relations& r) {
    std::optional<Dims> shape = ShapeRankedLike(r, r.Input(), r.Output());
    if (!shape) return;
    NeedAxes(r, *shape, 1);
    r.Equal(r.Input(1), shape->slice(0, 1));
    shape->front() = UpTo(r, shape->front());
    r.Equal(r.Output(), *shape);
  }

  static void RelateTypes(TypeRelations& t) { t.Same(t.Output(), t.Input()); }

  static Value Lower(Lowering& b) {
    return Take(b.Input(), PositionsOf(b, b.Input(1), 0), 0, IndexMode::kClip);
  }
};

struct Nonzero {
  static void Declare(auto& s) {
    s.Op("_npx_nonzero", "A row of coordinates for each element that is not 0.")
        .Alias({"_npi_nonzero"});
    s.Input("x");
  }

  static void Relate(Relations& r) {
    r.Rank(r.Output(), 2);
    if (const std::optional<Dims> x = r.ShapeOf(r.Input()))
      r.Equal(r.Output(), {UpTo(r, Product(*x)), Max(CountAxes(*x), 1)});
  }

  static void RelateTypes(TypeRelations& t) { t.Is(t.Output(), DType::kInt64); }

  static Value Lower(Lowering& b) {
    const Dims shape = b.Input().rank() > 0 ? b.Input().shape() : Dims{1};
    Dims strides;
    for (size_t axis = 1; axis <= shape.size(); ++axis)
      strides.push_back(Product(shape.slice(axis)));
    return Apply(kMod, ExpandDims(PositionsOf(b, b.Input(), 0), 1) / b.Sizes(strides),
                 b.Sizes(shape));
  }
};

struct Unique {
  bool return_index = false;
  bool return_inverse = false;
  bool return_counts = false;
  std::optional<int64_t> axis;

  void Declare(auto& s) {
    s.Op("_npi_unique", "The distinct elements, or slices along an axis, in ascending order.");
    s.Attr("return_index", return_index, "Also give where each first occurs.");
    s.Attr("return_inverse", return_inverse, "Also give where each of the data's went.");
    s.Attr("return_counts", return_counts, "Also give how often each occurs.");
    s.Attr("axis", axis, "The axis; all elements as one vector if None.");
    s.Input("data");
    const int further = int{return_index} + int{return_inverse} + int{return_counts};
    if (further > 0) s.NumberedOutputs(1 + further);
  }

  void Relate(Relations& r) const {
    std::optional<Dims> shape = r.ShapeOf(r.Input());
    if (!shape) return;
    if (!axis) shape = {Product(*shape)};
    Dim& length = (*shape)[AxisOf(r, axis.value_or(0), *shape)];
    const Dim all = length;
    length = UpTo(r, all);
    r.Equal(r.Output(), *shape);
    for (int i = 1; i < r.output_count(); ++i)
      r.Equal(r.Output(i), {return_inverse && i == (return_index ? 2 : 1) ? all : length});
  }

  static void RelateTypes(TypeRelations& t) {
    t.Same(t.Output(), t.Input());
    for (int i = 1; i < t.output_count(); ++i) t.Is(t.Output(i), DType::kInt64);
  }

  // By one stable sort for each column, last first. An open width comes only before the real run.
  static Value LexicalOrder(Value rows) {
    Value order = rows.builder().Iota(rows.dim(0), DType::kInt64);
    for (int64_t column = rows.dim(1).is_constant() ? rows.dim(1).value() : 1; column-- > 0;) {
      const Value keys = Take(Ravel(Slice(rows, 1, column, 1)), order, 0, IndexMode::kClip);
      order = Take(order, ArgSort(keys, 0, false), 0, IndexMode::kClip);
    }
    return order;
  }

  std::vector<Value> Lower(Lowering& b) const {
    const Value data = axis ? b.Input() : Ravel(b.Input());
    const int along = CheckedAxis(axis.value_or(0), data.rank());
    const Dim length = data.dim(along);
    const Value rows =
        Reshape(MoveAxis(data, along, 0), {length, Product(Without(data.shape(), along))});
    const Value order = LexicalOrder(rows);
    const Value places = b.Iota(length, DType::kInt64);
    const Value sorted = Take(rows, order, 0, IndexMode::kClip);
    const Value changes = Apply(kNotEqual, sorted, Take(sorted, places - 1, 0, IndexMode::kClip));
    const Value is_first = Apply(kOr, Apply(kEqual, places, 0),
                                 Ravel(Reduce(ReduceOp::kSum, Cast(changes, DType::kInt64), {1})));
    const Value firsts = Take(order, PositionsOf(b, is_first, along), 0, IndexMode::kClip);
    const Value groups = CumulativeSum(is_first, 0) - 1;
    std::vector<Value> outputs = {Take(data, firsts, along, IndexMode::kClip)};
    if (return_index) outputs.push_back(firsts);
    if (return_inverse) outputs.push_back(PutAlong(places, order, groups, 0, ScatterOp::kReplace));
    const Value one = b.Full({1}, 1, DType::kInt64);
    outputs.push_back(PutAlong(firsts * 0, groups, one, 0, ScatterOp::kAdd));
    return outputs;
  }
};

struct BinCount {
  Dim minlength = 0;
  bool has_weights = false;

  void Declare(auto& s) {
    s.Op("_npi_bincount", "How often each number from 0 to the greatest occurs.");
    s.Attr("minlength", minlength, "The least length of the output.").AtLeast(0);
    s.Attr("has_weights", has_weights, "Add up weights in place of ones.");
    s.Input("data", Typical::kIndex).Input("weights").If(has_weights);
  }

  void Relate(Relations& r) const {
    r.Rank(r.Input(), 1);
    if (has_weights) r.Equal(r.Input(1), r.Input());
    r.AtLeast(r.Ranked(r.Output(), 1)[0], minlength, {"gives at least {1} counts, not {0}"});
  }

  void RelateTypes(TypeRelations& t) const { t.Same(t.Output(), t.Input(has_weights ? 1 : 0)); }

  // A negative number is not counted.
  Value Lower(Lowering& b) const {
    const Value bins = Cast(b.Input(), DType::kInt64);
    const Dim size = b.Measure(Maximum(Reduce(ReduceOp::kMax, bins, {0}) + 1, minlength), 0);
    return PutAlong(b.Full({size}, 0, b.OutputType()), Where(Apply(kLess, bins, 0), size, bins),
                    has_weights ? b.Input(1) : b.Full({1}, 1, b.OutputType()), 0, ScatterOp::kAdd);
  }
};

}  // namespace

struct Selections : OperatorList<BooleanMask, Nonzero, Unique, BinCount> {};

}  // namespace shapewright::mxnet

template struct shapewright::Family<shapewright::mxnet::Selections>;
