#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/ops/family.h"
#include "core/ops/lowering.h"
#include "core/ops/mxnet/extreme_search.h"
#include "core/ops/mxnet/scalars.h"
#include "core/ops/mxnet/variants.h"
#include "core/ops/shared/axes.h"
#include "core/ops/shared/variance.h"

namespace shapewright::mxnet {
namespace {

// Which axes a reduction covers, and what it leaves of them.
struct ReducedAxes {
  std::optional<Ints> axes{};
  bool keepdims = false;
  bool exclude = false;

  bool CoversAll() const { return !axes || axes->empty(); }

  void DeclareKeepDims(auto& s) {
    s.Attr("keepdims", keepdims, "Leave each reduced axis with a size of 1.");
  }

  std::optional<Dims> DataShape(Relations& r) const {
    if (keepdims) return ShapeRankedLike(r, r.Input(), r.Output());
    if (CoversAll()) return r.ShapeOf(r.Input());
    const int listed = static_cast<int>(axes->size());
    if (!exclude) return ShapeBeforeDropping(r, r.Input(), r.Output(), listed);
    r.Rank(r.Output(), listed);
    return r.ShapeOf(r.Input());
  }

  void Relate(Relations& r) const {
    if (CoversAll() && !keepdims) {
      r.Equal(r.Output(), Dims{1});
      return;
    }
    const std::optional<Dims> data = DataShape(r);
    if (!data) return;
    AxisSet reduced = CoversAll() ? AxisSet::All(data->size()) : DistinctAxes(r, *axes, *data);
    if (exclude && !CoversAll()) reduced = reduced.Complement(data->size());
    Dims output;
    for (size_t axis = 0; axis < data->size(); ++axis) {
      if (!reduced.Has(axis)) {
        output.push_back((*data)[axis]);
      } else if (keepdims) {
        output.push_back(1);
      }
    }
    r.Equal(r.Output(), AsMxnetShape(output));
  }

  // In ascending order.
  Ints Of(Value x) const {
    if (CoversAll()) return AxesFrom(0, x.rank());
    AxisSet listed;
    for (const int64_t axis : *axes) listed.Add(CheckedAxis(axis, x.rank()));
    Ints reduced;
    for (int axis = 0; axis < x.rank(); ++axis) {
      if (listed.Has(axis) != exclude) reduced.push_back(axis);
    }
    return reduced;
  }
};

struct ReductionRow {
  Names names;
  const char* doc;
  Value (*lower)(Value, const Ints&);
};

template <ReduceOp kOp>
Value By(Value x, const Ints& axes) {
  return Reduce(kOp, x, axes);
}

template <ReduceOp kOp, int kNeutral>
Value PastNansBy(Value x, const Ints& axes) {
  return Reduce(kOp, Where(Apply(ScalarOp::kEqual, x, x), x, kNeutral), axes);
}

constexpr auto kReductions = std::to_array<ReductionRow>({
    {{"sum", "sum_axis"}, "The sum along axes.", By<ReduceOp::kSum>},
    {{"mean"}, "The mean along axes.", Mean},
    {{"prod"}, "The product along axes.", By<ReduceOp::kProduct>},
    {{"max", "max_axis"}, "The greatest element along axes.", By<ReduceOp::kMax>},
    {{"min", "min_axis"}, "The least element along axes.", By<ReduceOp::kMin>},
    {{"nansum"}, "The sum along axes, with NaN as 0.", PastNansBy<ReduceOp::kSum, 0>},
    {{"nanprod"}, "The product along axes, with NaN as 1.", PastNansBy<ReduceOp::kProduct, 1>},
});

struct Reduction : RowOf<kReductions>, ReducedAxes {
  static std::vector<Reduction> Variants() { return OnePerRow<Reduction>(); }

  void Declare(auto& s) {
    DeclareRow(s);
    s.Attr("axis", axes, "The axes to reduce; all if None or empty.");
    DeclareKeepDims(s);
    s.Attr("exclude", exclude, "Reduce the axes that are not listed instead.");
    s.Input("data");
  }

  Value Lower(Lowering& b) const { return Get<&Row::lower>()(b.Input(), Of(b.Input())); }
};

struct Norm : ReducedAxes {
  int64_t ord = 2;
  std::optional<DType> out_dtype;

  void Declare(auto& s) {
    s.Op("norm", "The sum of absolute values, or the root of the sum of squares, along axes.");
    s.Attr("ord", ord, "The order: 1 or 2.").AtLeast(1).AtMost(2);
    s.Attr("axis", axes, "The axes to reduce; all if None or empty.");
    s.Attr("out_dtype", out_dtype, "The output's dtype; the data's if None.");
    DeclareKeepDims(s);
    s.Input("data");
  }

  void RelateTypes(TypeRelations& t) const {
    out_dtype ? t.Is(t.Output(), *out_dtype) : t.AllSame();
  }

  Value Lower(Lowering& b) const {
    const bool narrow = b.Input().dtype() == DType::kFloat32 || SizeOf(b.Input().dtype()) < 4;
    const bool single = narrow && b.OutputType() != DType::kFloat64;
    const Value x = Cast(b.Input(), single ? DType::kFloat32 : DType::kFloat64);
    if (ord == 1) return Reduce(ReduceOp::kSum, Apply(ScalarOp::kAbs, x), Of(x));
    return Sqrt(Reduce(ReduceOp::kSum, x * x, Of(x)));
  }
};

struct Moments : ReducedAxes {
  void Declare(auto& s) {
    s.Op("moments", "The mean and the biased variance along axes.");
    s.Attr("axes", axes, "The axes to reduce; all if None or empty.");
    DeclareKeepDims(s);
    s.Input("data").NumberedOutputs(2);
  }

  void Relate(Relations& r) const {
    r.Equal(r.Output(1), r.Output(0));
    ReducedAxes::Relate(r);
  }

  std::vector<Value> Lower(Lowering& b) const {
    const Value x = b.Input();
    return {Mean(x, Of(x)), Variance(x, Of(x))};
  }
};

struct ArgExtreme : ExtremeSearch {
  static std::vector<ArgExtreme> Variants() { return {{}, {{ReduceOp::kArgMin}}}; }

  void Declare(auto& s) {
    if (op == ReduceOp::kArgMax) {
      s.Op("argmax", "The position of the first greatest element, in the data's dtype.");
    } else {
      s.Op("argmin", "The position of the first least element, in the data's dtype.");
    }
    DeclareSearch(s);
  }

  ReducedAxes Axes() const { return {axis ? Ints{*axis} : Ints(), keepdims}; }
  void Relate(Relations& r) const { Axes().Relate(r); }
  Value Lower(Lowering& b) const { return Reduce(op, b.Input(), Axes().Of(b.Input())); }
};

struct ArgMaxChannel {
  static void Declare(auto& s) {
    s.Op("argmax_channel", "The position of the first greatest element along axis 1.");
    s.Input("data");
  }

  static void Relate(Relations& r) { ReducedAxes{Ints{1}}.Relate(r); }
  static Value Lower(Lowering& b) { return Reduce(ReduceOp::kArgMax, b.Input(), {1}); }
};

struct RunningSum {
  std::optional<int64_t> axis;
  std::optional<DType> dtype;

  void Declare(auto& s) {
    s.Op("_np_cumsum", "The running sums along an axis.").Alias({"cumsum"});
    s.Attr("axis", axis, "The axis; all elements as one vector if None.");
    s.Attr("dtype", dtype, "The dtype of the sums; the data's if None.");
    s.Input("a");
  }

  void Relate(Relations& r) const {
    if (!axis) {
      const std::optional<Dims> data = r.ShapeOf(r.Input());
      r.Equal(r.Output(), {data ? Product(*data) : r.Unknown()});
    } else if (const std::optional<Dims> data = KeepShape(r)) {
      AxisOf(r, *axis, *data);
    }
  }

  void RelateTypes(TypeRelations& t) const {
    if (dtype) return t.Is(t.Output(), *dtype);
    t.Derived(t.Output(), t.Input(), [](DType a) { return a == DType::kBool ? DType::kInt64 : a; });
  }

  Value Lower(Lowering& b) const {
    return CumulativeSum(Reshape(Cast(b.Input(), b.OutputType()), b.OutputShape()),
                         axis.value_or(0));
  }
};

}  // namespace

struct Reductions : OperatorList<RunningSum, Reduction, Norm, Moments, ArgExtreme, ArgMaxChannel> {
};

}  // namespace shapewright::mxnet

template struct shapewright::Family<shapewright::mxnet::Reductions>;
