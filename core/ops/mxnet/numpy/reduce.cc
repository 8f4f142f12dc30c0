#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/ops/family.h"
#include "core/ops/lowering.h"
#include "core/ops/mxnet/extreme_search.h"
#include "core/ops/mxnet/numpy/reduced_axes.h"
#include "core/ops/mxnet/reals.h"
#include "core/ops/mxnet/variants.h"
#include "core/ops/shared/axes.h"

namespace shapewright::mxnet {
namespace {

// The first input as floats that are no coarser than the output.
Value RealInput(Lowering& b) {
  return b.OutputType() == DType::kFloat64 ? Cast(b.Input(), DType::kFloat64) : AsReal(b.Input());
}

enum class Kind : uint8_t { kTotal, kMean, kExtreme, kTruth };

struct ReductionRow {
  Names names;
  const char* doc;
  Kind kind;
  ReduceOp op = ReduceOp::kSum;
};

using enum Kind;

constexpr auto kReductions = std::to_array<ReductionRow>({
    {{"_np_sum"}, "The sum along axes.", kTotal},
    {{"_np_prod", "_np_product"}, "The product along axes.", kTotal, ReduceOp::kProduct},
    {{"_npi_mean"}, "The mean along axes.", kMean},
    {{"_np_max", "_np_amax"}, "The greatest element along axes.", kExtreme, ReduceOp::kMax},
    {{"_np_min", "_np_amin"}, "The least element along axes.", kExtreme, ReduceOp::kMin},
    {{"_np_any", "_np_sometrue"}, "Whether any element along axes is not 0.", kTruth},
    {{"_np_all"}, "Whether no element along axes is 0.", kTruth, ReduceOp::kProduct},
});

struct Reduction : RowOf<kReductions>, NumpyAxes {
  std::optional<DType> dtype;
  std::optional<double> initial;

  static std::vector<Reduction> Variants() { return OnePerRow<Reduction>(); }

  Kind kind() const { return Get<&Row::kind>(); }

  void Declare(auto& s) {
    DeclareRow(s);
    DeclareAxes(s);
    if (kind() == kTotal || kind() == kMean) {
      s.Attr("dtype", dtype, "The output's dtype; it follows the data's if None.");
    }
    DeclareKeepDims(s);
    if (kind() != kTruth) s.Attr("initial", initial, "Must be None.");
    s.Check(!initial, "takes no `initial`, with which MXNet does not run it either");
    s.Input(kind() == kTruth ? "data" : "a");
  }

  void Relate(Relations& r) const { RelateAxes(r, kind() == kExtreme); }

  void RelateTypes(TypeRelations& t) const {
    if (dtype) return t.Is(t.Output(), *dtype);
    if (kind() == kTruth) return t.Is(t.Output(), DType::kBool);
    if (kind() == kExtreme) return t.AllSame();
    if (kind() == kMean) return t.Derived(t.Output(), t.Input(), FloatOrFloat32);
    t.Derived(t.Output(), t.Input(), [](DType a) { return a == DType::kBool ? DType::kInt64 : a; });
  }

  Value Lower(Lowering& b) const {
    Value x = b.Input();
    if (kind() == kMean) return Mean(RealInput(b), Of(x));
    if (kind() == kTruth) x = Cast(x, DType::kBool);
    if (kind() != kExtreme) {
      x = IsFloat(b.OutputType()) ? RealInput(b) : Cast(x, WidenedType(x.dtype()));
    }
    return Reduce(Get<&Row::op>(), x, Of(x));
  }
};

struct Spread : NumpyAxes {
  bool root = false;
  std::optional<DType> dtype{};
  int64_t ddof = 0;

  static std::vector<Spread> Variants() { return {{}, {{}, true}}; }

  void Declare(auto& s) {
    if (root) {
      s.Op("_npi_std", "The standard deviation along axes.");
    } else {
      s.Op("_npi_var", "The variance along axes.");
    }
    DeclareAxes(s);
    s.Attr("dtype", dtype, "The output's dtype; the data's if None.");
    s.Attr("ddof", ddof, "What to take from the count that divides the sum of squares.");
    DeclareKeepDims(s);
    s.Input("a").Outputs({root ? "std" : "var"}, 1);
  }

  void Relate(Relations& r) const { RelateAxes(r, false); }
  void RelateTypes(TypeRelations& t) const { dtype ? t.Is(t.Output(), *dtype) : t.AllSame(); }

  Value Lower(Lowering& b) const {
    const Value x = RealInput(b);
    const Value centred = x - Mean(x, Of(x));
    const Value variance = Sum(centred * centred) / Relu(b.Size(CountIn(x), x.dtype()) - ddof);
    return root ? Sqrt(variance) : variance;
  }
};

struct ArgExtreme : ExtremeSearch {
  static std::vector<ArgExtreme> Variants() { return {{}, {{ReduceOp::kArgMin}}}; }

  void Declare(auto& s) {
    if (op == ReduceOp::kArgMax) {
      s.Op("_npi_argmax", "The position of the first NaN or greatest element, as int64.");
    } else {
      s.Op("_npi_argmin", "The position of the first NaN or least element, as int64.");
    }
    DeclareSearch(s);
  }

  NumpyAxes Axes() const { return {axis ? std::optional(Ints{*axis}) : std::nullopt, keepdims}; }
  void Relate(Relations& r) const { Axes().RelateAxes(r, true); }
  static void RelateTypes(TypeRelations& t) { t.Is(t.Output(), DType::kInt64); }

  Value Lower(Lowering& b) const {
    const Value x = b.Input();
    const Ints axes = Axes().Of(x);
    const Value extreme = Reduce(op, x, axes);
    if (!IsFloat(x.dtype())) return extreme;
    const Value nans = IsNan(x);
    return Where(Reduce(ReduceOp::kMax, nans, axes), Reduce(ReduceOp::kArgMax, nans, axes),
                 extreme);
  }
};

struct Average : NumpyAxes {
  bool returned = false;
  bool weighted = true;

  void Declare(auto& s) {
    s.Op("_npi_average", "The mean along axes, with weights in the data's shape or along an axis.");
    DeclareAxes(s);
    s.Attr("returned", returned, "Also give the sum of the weights.");
    s.Attr("weighted", weighted, "Take the weights input; else each weight is 1.");
    s.Input("a").Input("weights", Typical::kScale).If(weighted);
    s.NumberedOutputs(returned ? 2 : 1, returned ? 0 : 1);
  }

  // Gives whether the weights have the data's shape, once that is known.
  std::optional<bool> RelateWeights(Relations& r) const {
    if (!weighted) return false;
    const std::optional<int> rank = r.RankOf(r.Input(1));
    if (!axes || axes->size() != 1 || (rank && *rank != 1)) {
      r.Equal(r.Input(1), r.Input(0));
      return true;
    }
    const std::optional<Dims> data = r.ShapeOf(r.Input(0));
    if (!rank || !data) return std::nullopt;
    r.Equal(r.Input(1), {(*data)[AxisOf(r, axes->front(), *data)]});
    return data->size() == 1;
  }

  void Relate(Relations& r) const {
    RelateAxes(r, false);
    const std::optional<bool> one_each = RelateWeights(r);
    if (!returned || !one_each) return;
    *one_each ? r.Equal(r.Output(1), r.Output(0)) : r.Equal(r.Output(1), Dims());
  }

  std::vector<Value> Lower(Lowering& b) const {
    const Value x = RealInput(b);
    if (!weighted) return {Mean(x, Of(x)), b.Size(CountIn(x), b.OutputType())};
    Value weights = Cast(b.Input(1), x.dtype());
    if (weights.rank() != x.rank()) weights = AlongAxis(weights, axes->front(), x.rank());
    const Value total = Sum(weights);
    return {Sum(x * weights) / total, total};
  }
};

struct Percentile : NumpyAxes {
  enum class Between : uint8_t { kLinear, kLower, kHigher, kMidpoint, kNearest };

  Between between = Between::kLinear;
  std::optional<double> q_scalar;

  void Declare(auto& s) {
    s.Op("_npi_percentile", "The values below which q percent of the elements along axes lie.");
    DeclareAxes(s);
    s.Choice("interpolation", between, {"linear", "lower", "higher", "midpoint", "nearest"},
             "What to give between two elements.");
    DeclareKeepDims(s);
    s.Attr("q_scalar", q_scalar, "A percentage in place of the q input.");
    s.Check(!q_scalar || (*q_scalar >= 0 && *q_scalar <= 100), "needs a `q_scalar` from 0 to 100");
    s.Input("a").Input("q", Typical::kScale).If(!q_scalar);
  }

  void Relate(Relations& r) const {
    const std::optional<Dims> q = q_scalar ? Dims() : r.ShapeOf(r.Input(1));
    if (!q) return;
    if (q->size() > 1) r.Reject("needs a scalar or a vector for q, but gets " + ToString(*q));
    RelateAxes(r, true, *q);
  }

  static void RelateTypes(TypeRelations& t) {
    t.Derived(t.Output(), t.Input(),
              [](DType a) { return a == DType::kFloat64 ? a : DType::kFloat32; });
  }

  // A matrix with the elements of each result in one column.
  Value AsColumns(Value x) const {
    Ints order = Of(x);
    Dim columns = 1;
    for (int axis = 0; axis < x.rank(); ++axis) {
      if (std::ranges::find(order, axis) != order.end()) continue;
      order.push_back(axis);
      columns *= x.dim(axis);
    }
    return Reshape(Transpose(x, order), {CountIn(x), columns});
  }

  // `places` is a column of positions among the sorted rows, which need not be whole.
  Value Interpolate(Value sorted, Value places) const {
    const auto at = [&](ScalarOp rounding) {
      return TakeAlong(sorted, Apply(rounding, places), 0, IndexMode::kClip);
    };
    if (between == Between::kNearest) return at(ScalarOp::kRoundHalfAway);
    const Value low = at(ScalarOp::kFloor);
    const Value high = at(ScalarOp::kCeil);
    if (between == Between::kLower) return low;
    if (between == Between::kHigher) return high;
    if (between == Between::kMidpoint) return low / 2 + high / 2;
    const Value share = Cast(places - Apply(ScalarOp::kFloor, places), sorted.dtype());
    // An infinity is not lost to a weight of 0.
    return Where(share, low * (1 - share) + high * share, low);
  }

  Value Lower(Lowering& b) const {
    const Value x = AsColumns(RealInput(b));
    const Value q =
        q_scalar ? b.Constant(*q_scalar, DType::kFloat64) : Cast(b.Input(1), DType::kFloat64);
    const Value places = Clip(ExpandDims(Ravel(q), 1), 0, 100) * (x.dim(0) - 1) / 100;
    const Value greatest = Reduce(ReduceOp::kMax, x, {0});
    return Where(IsNan(greatest), greatest, Interpolate(Sort(x, 0, false), places));
  }
};

}  // namespace

struct NumpyReductions : OperatorList<Reduction, Spread, ArgExtreme, Average, Percentile> {};

}  // namespace shapewright::mxnet

template struct shapewright::Family<shapewright::mxnet::NumpyReductions>;
