#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>
#include <optional>
#include <vector>

#include "core/ops/family.h"
#include "core/ops/lowering.h"
#include "core/ops/mxnet/numpy/broadcast_inputs.h"
#include "core/ops/mxnet/variants.h"
#include "core/ops/shared/axes.h"
#include "core/ops/shared/broadcast.h"
#include "core/primitives/scatter.h"

namespace shapewright::mxnet {
namespace {

// In (0, 1), so that its logarithm and that of its complement are finite and not 0.
Value OpenUniform(Builder& b, const Dims& shape, DType dtype) {
  return Maximum(b.RandomUniform(shape, dtype), dtype == DType::kFloat64 ? 0x1p-54 : 0x1p-25);
}

Value Exponential(Value uniform) { return -Log(uniform); }

enum class Law : uint8_t {
  // Of two parameters.
  kUniform,
  kGamma,
  kNormal,
  kGumbel,
  kLogistic,
  // Of a scale.
  kExponential,
  kRayleigh,
  // Of a shape parameter.
  kPareto,
  kWeibull,
  kPower,
};

using enum Law;

// The parameters broadcast to `shape`. A law with only one reads the first.
Value Draw(Law law, Value first, Value second, const Dims& shape) {
  Builder& b = first.builder();
  if (law == kUniform) return first + (second - first) * b.RandomUniform(shape, first.dtype());
  if (law == kNormal) return first + second * b.RandomNormal(shape, first.dtype());
  if (law == kGamma) return RandomGamma(BroadcastTo(first, shape)) * second;
  const Value uniform = OpenUniform(b, shape, first.dtype());
  if (law == kLogistic) return first + second * Log(uniform / (1 - uniform));
  if (law == kPower) return Apply(ScalarOp::kPower, uniform, 1 / first);
  const Value exponential = Exponential(uniform);
  if (law == kGumbel) return first - second * Log(exponential);
  if (law == kExponential) return first * exponential;
  if (law == kRayleigh) return first * Sqrt(2 * exponential);
  if (law == kPareto) return Apply(ScalarOp::kExpm1, exponential / first);
  return Apply(ScalarOp::kPower, exponential, 1 / first);
}

struct DrawRow {
  Names names;
  const char* doc;
  Law law;
  bool size_comes_first = false;  // Before the parameters' shape, and not in place of it.
};

constexpr auto kDraws = std::to_array<DrawRow>({
    {{"_npi_uniform"}, "Draws evenly from [low, high).", kUniform},
    {{"_npi_uniform_n"}, "Uniform draws, `size` for each pair of bounds.", kUniform, true},
    {{"_npi_normal"}, "Draws with mean loc and standard deviation scale.", kNormal},
    {{"_npi_normal_n"}, "Normal draws, `size` for each loc and scale.", kNormal, true},
    {{"_npi_gamma"}, "Gamma draws of a shape parameter and a scale.", kGamma},
    {{"_npi_gumbel"}, "Gumbel draws with mode loc.", kGumbel},
    {{"_npi_logistic"}, "Logistic draws with mean loc.", kLogistic},
    {{"_npi_exponential"}, "Exponential draws with mean scale.", kExponential},
    {{"_npi_rayleigh"}, "Rayleigh draws with mode scale.", kRayleigh},
    {{"_npi_pareto"}, "Lomax draws: Pareto's of index a, less 1.", kPareto},
    {{"_npi_weibull"}, "Weibull draws of shape a and scale 1.", kWeibull},
    {{"_npi_powerd"}, "Draws from [0, 1] with density a * x ** (a - 1).", kPower},
});

// The second is null for a law with one parameter.
std::array<const char*, 2> ParameterNames(Law law) {
  if (law == kUniform) return {"low", "high"};
  if (law == kGamma) return {"shape", "scale"};
  if (law < kExponential) return {"loc", "scale"};
  return {law < kPareto ? "scale" : "a", nullptr};
}

bool AreParametersValid(Law law, double first, double second) {
  if (law == kUniform) return true;
  if (law == kGamma) return first > 0 && second > 0;
  if (law < kExponential) return second >= 0;
  return law < kPareto ? first >= 0 : first > 0;
}

// What the draws share whose parameters may be inputs.
struct Sized {
  std::optional<Dims> size;
  DType dtype = DType::kFloat32;

  void DeclareSize(auto& s) {
    s.Attr("size", size, "The shape of the draws; the parameters' if None.").AtLeast(0);
  }

  void Relate(Relations& r) const {
    if (size) {
      r.Equal(r.Output(), *size);
      for (int i = 0; i < r.input_count(); ++i) {
        RelateBroadcast(r, r.Input(i), r.Output(), r.Output());
      }
    } else if (r.input_count() == 1) {
      r.Equal(r.Output(), r.Input());
    } else if (const std::optional<Dims> parameters = BroadcastInputs(r)) {
      r.Equal(r.Output(), *parameters);
    }
  }

  void RelateTypes(TypeRelations& t) const { t.Is(t.Output(), dtype); }

  // The attribute, or else that input.
  Value Parameter(Lowering& b, std::optional<double> attribute, int input) const {
    const DType working = dtype == DType::kFloat64 ? dtype : DType::kFloat32;
    return attribute ? b.Constant(*attribute, working) : Cast(b.Input(input), working);
  }
};

struct RandomDraw : RowOf<kDraws>, Sized {
  std::optional<double> first;
  std::optional<double> second;

  static std::vector<RandomDraw> Variants() {
    std::vector<RandomDraw> variants = OnePerRow<RandomDraw>();
    for (RandomDraw& variant : variants) {
      if (variant.law() == kExponential || variant.law() == kRayleigh) variant.first = 1;
      if (variant.law() >= kExponential) variant.second = 1;
    }
    return variants;
  }

  Law law() const { return Get<&Row::law>(); }

  void Declare(auto& s) {
    DeclareRow(s);
    const auto [first_name, second_name] = ParameterNames(law());
    s.Attr(first_name, first, "A parameter of the distribution; an input if None.");
    if (second_name != nullptr) {
      s.Required();
      s.Attr(second_name, second, "A parameter of the distribution; an input if None.").Required();
    }
    s.Check(AreParametersValid(law(), first.value_or(1), second.value_or(1)),
            "has parameters for which its distribution is not defined");
    DeclareSize(s);
    if (law() != kPower) s.Ignore({"ctx"});
    if (law() <= kNormal) s.Attr("dtype", dtype, "The output's dtype.");
    s.Check(IsFloat(dtype), "needs a floating-point `dtype`");
    s.Input("input1", Typical::kScale).If(!first || !second);
    if (second_name != nullptr) s.Input("input2", Typical::kScale).If(!first && !second);
    // MXNet keeps these laws' noise for their gradients.
    if (law() >= kNormal && law() != kPower) s.NumberedOutputs(1, 1);
  }

  void Relate(Relations& r) const {
    if (!size || !Get<&Row::size_comes_first>()) return Sized::Relate(r);
    if (r.input_count() == 1) r.SameRank(r.Output(), r.Input(), CountAxes(*size));
    if (const std::optional<Dims> parameters = BroadcastInputs(r)) {
      r.Equal(r.Output(), Joined(*size, *parameters));
    }
  }

  Value Lower(Lowering& b) const {
    const Value first_value = Parameter(b, first, 0);
    return Draw(law(), first_value, Parameter(b, second, first ? 0 : 1), b.OutputShape());
  }
};

struct Bernoulli : Sized {
  std::optional<double> prob;
  std::optional<double> logit;
  bool is_logit = false;

  void Declare(auto& s) {
    s.Op("_npi_bernoulli", "Draws 1 with a given chance, and else 0.");
    s.Attr("prob", prob, "The chance.").Required();
    s.Attr("logit", logit, "Its log-odds, if prob is None. An input if both are.").Required();
    DeclareSize(s);
    s.Ignore({"ctx"});
    s.Attr("dtype", dtype, "The output's dtype.");
    s.Attr("is_logit", is_logit, "The input holds log-odds.").Required();
    s.Check(!prob || (*prob >= 0 && *prob <= 1), "needs a `prob` from 0 to 1");
    s.Input("input1", Typical::kScale).If(!prob && !logit);
  }

  Value Lower(Lowering& b) const {
    Value chance = Parameter(b, prob ? prob : logit, 0);
    if (!prob && (logit || is_logit)) chance = Apply(ScalarOp::kSigmoid, chance);
    return Apply(ScalarOp::kLess, b.RandomUniform(b.OutputShape(), chance.dtype()), chance);
  }
};

struct Choice {
  std::optional<Dim> population;
  std::optional<Dims> size;
  bool replace = true;
  bool weighted = false;

  void Declare(auto& s) {
    s.Op("_npi_choice", "Draws positions in a vector, as int64.");
    s.Attr("a", population, "The vector's length; the first input's if None.").Required();
    s.Attr("size", size, "The output's shape; () if None.").Required().AtLeast(0);
    s.Ignore({"ctx"});
    s.Attr("replace", replace, "A position may be drawn again.");
    s.Attr("weighted", weighted, "The last input holds each position's chance.");
    s.Input("input1", Typical::kScale).If(!population || weighted);
    s.Input("input2", Typical::kScale).If(!population && weighted);
  }

  void Relate(Relations& r) const {
    const Dim length = population ? *population : r.Ranked(r.Input(), 1)[0];
    if (weighted) r.Equal(r.Input(r.input_count() - 1), {length});
    const Dims output = size.value_or(Dims());
    r.AtLeast(length, 1, {"needs something to choose from, but gets {0} positions"});
    if (!replace) {
      r.AtLeast(length, Product(output), {"cannot draw {1} different positions out of {0}"});
    }
    r.Equal(r.Output(), output);
  }

  static void RelateTypes(TypeRelations& t) { t.Is(t.Output(), DType::kInt64); }

  Value Lower(Lowering& b) const {
    constexpr DType kReal = DType::kFloat64;
    const Dim length = population ? *population : b.Input().dim(0);
    const Dim count = Product(b.OutputShape());
    const Value weights =
        weighted ? Cast(b.Input(b.input_count() - 1), kReal) : b.Constant(1, kReal);
    if (!replace) {
      // The order in which exponential clocks of those rates ring.
      const Value times = Exponential(OpenUniform(b, {length}, kReal)) / weights;
      return Slice(ArgSort(times, 0, false), 0, 0, count);
    }
    if (weighted) return RandomCategorical(ExpandDims(weights, 0), count);
    return b.RandomUniform({count}, kReal) * length;
  }
};

struct Multinomial {
  Dim n;
  Floats pvals;
  std::optional<Dims> size;

  void Declare(auto& s) {
    s.Op("_npi_multinomial", "Counts how often each class comes up in n draws, as int64.");
    s.Attr("n", n, "The draws in one experiment.").Required().AtLeast(0);
    s.Attr("pvals", pvals, "Each class's chance, of which the last is the rest; else an input.");
    s.Attr("size", size, "The shape of the experiments; () if None.").AtLeast(0);
    s.Check(pvals.empty() || (std::ranges::all_of(pvals, [](double p) { return p >= 0; }) &&
                              std::accumulate(pvals.begin(), pvals.end() - 1, 0.0) <= 1 + 1e-6),
            "needs `pvals` that are not negative, and add up to at most 1");
    s.Input("a", Typical::kScale).If(pvals.empty());
  }

  void Relate(Relations& r) const {
    const Dim classes =
        pvals.empty() ? r.Ranked(r.Input(), 1)[0] : Dim(static_cast<int64_t>(pvals.size()));
    r.AtLeast(classes, 1, {"needs a class to draw, but gets {0}"});
    r.Equal(r.Output(), Joined(size.value_or(Dims()), Dims{classes}));
  }

  static void RelateTypes(TypeRelations& t) { t.Is(t.Output(), DType::kInt64); }

  Value Lower(Lowering& b) const {
    const Dim classes = b.OutputShape().back();
    const Dim experiments = Product(size.value_or(Dims()));
    const std::vector<float> listed(pvals.begin(), pvals.end());
    const Value given =
        listed.empty() ? b.Input() : b.Literal(Tensor::FromFloats({classes.value()}, listed));
    const Value is_last = Apply(ScalarOp::kEqual, b.Iota(classes, DType::kInt64), classes - 1);
    const Value others = Where(is_last, 0, Cast(given, DType::kFloat64));
    const Value chances = Where(is_last, Relu(1 - Reduce(ReduceOp::kSum, others, {0})), others);
    const Value drawn =
        Reshape(RandomCategorical(ExpandDims(chances, 0), experiments * n), {experiments, n});
    return PutAlong(b.Full({experiments, classes}, 0, DType::kInt64), drawn,
                    b.Full({experiments, n}, 1, DType::kInt64), 1, ScatterOp::kAdd);
  }
};

}  // namespace

struct NumpyDraws : OperatorList<RandomDraw, Bernoulli, Choice, Multinomial> {};

}  // namespace shapewright::mxnet

template struct shapewright::Family<shapewright::mxnet::NumpyDraws>;
