#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "core/ops/family.h"
#include "core/ops/lowering.h"
#include "core/ops/mxnet/input_list.h"
#include "core/ops/shared/axes.h"
#include "core/primitives/scatter.h"

namespace shapewright::mxnet {
namespace {

using enum ScalarOp;

Value IsFinite(Value x) {
  return Apply(kLess, Apply(kAbs, x), std::numeric_limits<double>::infinity());
}

// Whether every flag is set, as a float32 of shape (1,).
Value All(Value flags) {
  const Value unset = Cast(Apply(kEqual, Ravel(flags), 0), DType::kFloat32);
  return Apply(kEqual, Reduce(ReduceOp::kSum, unset, {0}), 0);
}

Value AsReal(Value x) { return IsFloat(x.dtype()) ? x : Cast(x, DType::kFloat64); }

struct AllFinite {
  bool of_many = false;
  int64_t num_arrays = 1;
  bool init_output = true;

  static std::vector<AllFinite> Variants() { return {{}, {true}}; }

  void Declare(auto& s) {
    s.Op(of_many ? "multi_all_finite" : "all_finite",
         "1 if no element is infinite or NaN, else 0.");
    if (of_many) {
      s.Attr("num_arrays", num_arrays, "The number of inputs.");
      DeclareInputList(s, "num_arrays", "array_0");
    } else {
      s.Input("data");
    }
    s.Attr("init_output", init_output, "Start afresh, and not from what the output held.");
  }

  static void Relate(Relations& r) { r.Equal(r.Output(), Dims{1}); }
  static void RelateTypes(TypeRelations& t) { t.Is(t.Output(), DType::kFloat32); }

  Value Lower(Lowering& b) const {
    CheckOperands(init_output, "`init_output`, since an output holds nothing before it is made");
    Value all = b.Constant(1, DType::kFloat32);
    for (const Value x : b.Inputs()) all = all * All(IsFinite(AsReal(x)));
    return all;
  }
};

struct SumsOfSquares {
  int64_t num_arrays = 1;

  void Declare(auto& s) {
    s.Op("multi_sum_sq", "The sum of the squares of each input.");
    s.Attr("num_arrays", num_arrays, "The number of inputs.").Required();
    DeclareInputList(s, "num_arrays", "array_0");
  }

  static void Relate(Relations& r) { r.Equal(r.Output(), Dims{r.input_count()}); }

  static void RelateTypes(TypeRelations& t) {
    for (int i = 1; i < t.input_count(); ++i) t.Same(t.Input(0), t.Input(i));
    t.Is(t.Output(), DType::kFloat32);
  }

  static Value Lower(Lowering& b) {
    std::vector<Value> sums = b.Inputs();
    for (Value& sum : sums) {
      const Value x = Ravel(Cast(sum, WidenedType(sum.dtype())));
      sum = Reduce(ReduceOp::kSum, x * x, {0});
    }
    return Concat(sums, 0);
  }
};

struct AllClose {
  double rtol = 1e-5;
  double atol = 1e-8;
  bool equal_nan = true;

  void Declare(auto& s) {
    s.Op("_contrib_allclose", "1 if |a - b| <= atol + rtol * |b| everywhere, else 0.");
    s.Attr("rtol", rtol, "The relative tolerance.");
    s.Attr("atol", atol, "The absolute tolerance.");
    s.Attr("equal_nan", equal_nan, "Count two NaNs as close.");
    s.Input("a").Input("b");
  }

  static void Relate(Relations& r) {
    r.Equal(r.Input(0), r.Input(1));
    r.Equal(r.Output(), r.shape_mode() == ShapeMode::kNumpy ? Dims() : Dims{1});
  }

  static void RelateTypes(TypeRelations& t) {
    t.Same(t.Input(0), t.Input(1));
    t.Is(t.Output(), DType::kUint8);
  }

  Value Lower(Lowering& b) const {
    const Value x = Cast(b.Input(0), DType::kFloat64);
    const Value y = Cast(b.Input(1), DType::kFloat64);
    const Value is_near = Apply(kLessEqual, Apply(kAbs, x - y), Apply(kAbs, y) * rtol + atol);
    const Value is_close = is_near * IsFinite(y) + Apply(kEqual, x, y);
    return All(equal_nan ? is_close + Apply(kNotEqual, x, x) * Apply(kNotEqual, y, y) : is_close);
  }
};

// A bin holds its lower edge, and the last one also its upper edge.
struct Histogram {
  std::optional<Dim> bin_cnt;
  Floats range;

  void Declare(auto& s) {
    s.Op("_histogram", "The number of elements in each bin, and the bins' edges.")
        .Alias({"_npi_histogram"});
    s.Attr("bin_cnt", bin_cnt, "The number of equal bins; if None, an input has rising edges.")
        .AtLeast(1);
    s.Attr("range", range, "The first and the last edge of the equal bins.");
    s.Check(bin_cnt.has_value() != range.empty(), "needs both `bin_cnt` and `range`, or neither");
    s.Check(range.empty() || (range.size() == 2 && range[0] <= range[1]),
            "needs two numbers in `range`, the lower first");
    s.Input("data").Input("bins").If(!bin_cnt).NumberedOutputs(2);
  }

  void Relate(Relations& r) const {
    const Dim edges = bin_cnt ? *bin_cnt + 1 : r.Ranked(r.Input(1), 1)[0];
    r.AtLeast(edges, 2, {"needs at least {1} edges, but gets {0}"});
    r.Equal(r.Output(0), {edges - 1});
    r.Equal(r.Output(1), {edges});
  }

  static void RelateTypes(TypeRelations& t) {
    t.Is(t.Output(0), DType::kInt64);
    for (int i = 0; i < t.input_count(); ++i) t.Same(t.Output(1), t.Input(i));
  }

  // When edges and data are sorted together, a bin's elements lie between its edges.
  static Value CountBetween(Value x, Value edges) {
    const Dim bins = edges.dim(0) - 1;
    const Value all = Concat(Values{Slice(edges, 0, 0, bins), x, Slice(edges, 0, bins, 1)}, 0);
    const Value places = ArgSort(ArgSort(all, 0, false), 0, false);
    const Value lower = Slice(places, 0, 0, bins);
    const Values upper = {Slice(lower, 0, 1, bins - 1), Slice(places, 0, all.dim(0) - 1, 1)};
    return Concat(upper, 0) - lower - 1;
  }

  std::vector<Value> Lower(Lowering& b) const {
    if (!bin_cnt) return {CountBetween(Ravel(b.Input(0)), b.Input(1)), b.Input(1)};
    const Dim bins = *bin_cnt;
    const double margin = range[0] == range[1] ? 0.5 : 0;
    const double low = range[0] - margin;
    const double high = range[1] + margin;
    const Value steps = b.Iota(bins + 1, DType::kFloat64);
    const Value edges = Cast((steps * high + Reverse(steps, 0) * low) / bins, b.OutputType(1));
    const Value x = Cast(Ravel(b.Input()), DType::kFloat64);
    const auto reaches = [&](Value edge) {
      return Apply(kGreaterEqual, x, Take(Cast(edges, x.dtype()), edge, 0, IndexMode::kClip));
    };
    // The edges are rounded to the data's dtype, which can move an element by one bin.
    Value bin = Clip(Apply(kFloor, (x - low) * bins / (high - low)), 0, bins - 1);
    bin = bin + reaches(bin) - 1;
    bin = Minimum(bin + reaches(bin + 1), bins - 1);
    const Value counted =
        Apply(kGreaterEqual, x, low) * Apply(kLessEqual, x, high) * Apply(kGreaterEqual, bin, 0);
    return {PutAlong(b.Full({bins}, 0, DType::kInt64), Where(counted, bin, 0),
                     Cast(counted, DType::kInt64), 0, ScatterOp::kAdd),
            edges};
  }
};

}  // namespace

struct Summaries : OperatorList<AllFinite, SumsOfSquares, AllClose, Histogram> {};

}  // namespace shapewright::mxnet

template struct shapewright::Family<shapewright::mxnet::Summaries>;
