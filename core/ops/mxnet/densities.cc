#include <array>
#include <cmath>
#include <numbers>
#include <optional>
#include <vector>

#include "core/ops/family.h"
#include "core/ops/lowering.h"
#include "core/ops/mxnet/scalars.h"
#include "core/ops/mxnet/variants.h"
#include "core/ops/shared/axes.h"

namespace shapewright::mxnet {
namespace {

using enum ScalarOp;

Value LogGamma(Value x) { return Apply(kLogGamma, x); }

Value NegativeBinomial(Value x, Value k, Value p) {
  return LogGamma(x + k) - LogGamma(x + 1) - LogGamma(k) + k * Log(p) + x * Apply(kLog1p, -p);
}

Value Dirichlet(Value x, Value alpha, Value /*second*/) {
  return Reduce(ReduceOp::kSum, (alpha - 1) * Log(x) - LogGamma(alpha), {-1}) +
         LogGamma(Reduce(ReduceOp::kSum, alpha, {-1}));
}

struct DensityRow {
  Names names;
  const char* doc;
  std::array<const char*, 2> parameters;  // The second may be null.
  // As in MXNet, none asks whether the sample lies in its support.
  Value (*log_density)(Value sample, Value first, Value second);
  bool of_vectors = false;  // Samples and parameters lie along the last axis.
};

constexpr auto kDensities = std::to_array<DensityRow>({
    {{"_random_pdf_uniform", "random_pdf_uniform"},
     "1 / (high - low) for each sample.",
     {"low", "high"},
     [](Value x, Value low, Value high) { return BroadcastTo(-Log(high - low), x.shape()); }},
    {{"_random_pdf_normal", "random_pdf_normal"},
     "The normal density at each sample.",
     {"mu", "sigma"},
     [](Value x, Value mu, Value sigma) {
       const Value z = (x - mu) / sigma;
       return z * z * -0.5 - Log(sigma * std::sqrt(2 * std::numbers::pi));
     }},
    {{"_random_pdf_gamma", "random_pdf_gamma"},
     "The gamma density of shape alpha and rate beta at each sample.",
     {"alpha", "beta"},
     [](Value x, Value alpha, Value beta) {
       return alpha * Log(beta) + (alpha - 1) * Log(x) - beta * x - LogGamma(alpha);
     }},
    {{"_random_pdf_exponential", "random_pdf_exponential"},
     "The exponential density of rate lam at each sample.",
     {"lam"},
     [](Value x, Value rate, Value /*second*/) { return Log(rate) - rate * x; }},
    {{"_random_pdf_poisson", "random_pdf_poisson"},
     "The Poisson probability of each count.",
     {"lam"},
     [](Value x, Value rate, Value /*second*/) { return x * Log(rate) - LogGamma(x + 1) - rate; }},
    {{"_random_pdf_negative_binomial", "random_pdf_negative_binomial"},
     "The probability of each count of failures before k successes of chance p.",
     {"k", "p"},
     NegativeBinomial},
    {{"_random_pdf_generalized_negative_binomial", "random_pdf_generalized_negative_binomial"},
     "The probability of each count, for mean mu and variance mu + alpha * mu ** 2.",
     {"mu", "alpha"},
     [](Value x, Value mu, Value alpha) {
       return NegativeBinomial(x, 1 / alpha, 1 / (mu * alpha + 1));
     }},
    {{"_random_pdf_dirichlet", "random_pdf_dirichlet"},
     "The Dirichlet density at each vector along the last axis.",
     {"alpha"},
     Dirichlet,
     true},
});

// The parameters have the samples' leading axes.
struct Density : RowOf<kDensities> {
  bool is_log = false;

  static std::vector<Density> Variants() { return OnePerRow<Density>(); }

  void Declare(auto& s) {
    DeclareRow(s);
    s.Attr("is_log", is_log, "Give the logarithm.");
    s.Input("sample", Typical::kScale);
    for (const char* name : Get<&Row::parameters>()) {
      if (name != nullptr) s.Input(name, Typical::kScale);
    }
  }

  int vector_axes() const { return Get<&Row::of_vectors>() ? 1 : 0; }

  void Relate(Relations& r) const {
    if (r.input_count() == 3) r.Equal(r.Input(1), r.Input(2));
    const std::optional<Dims> samples =
        ShapeBeforeDropping(r, r.Input(), r.Output(), vector_axes());
    if (!samples) return;
    NeedAxes(r, *samples, vector_axes(), "samples");
    const size_t outer = samples->size() - vector_axes();
    const Dims output = samples->slice(0, outer);
    r.Equal(r.Output(), vector_axes() == 0 ? output : AsMxnetShape(output));
    const std::optional<Dims> parameters = r.ShapeOf(r.Input(1));
    if (!parameters) return;
    NeedAxes(r, *parameters, vector_axes(), "parameters");
    NeedAxes(r, *samples, CountAxes(*parameters), "samples");
    r.Equal(r.Input(1),
            Joined(samples->slice(0, parameters->size() - vector_axes()), samples->slice(outer)));
  }

  // In float64, since the logarithms of gamma functions nearly cancel.
  Value Lower(Lowering& b) const {
    CheckOperands(IsFloat(b.OutputType()), "a float dtype");
    const Value x = Cast(b.Input(), DType::kFloat64);
    Dims lined_up = b.Input(1).shape();
    while (CountAxes(lined_up) < x.rank()) lined_up.insert(lined_up.end() - vector_axes(), 1);
    const auto parameter = [&](int i) { return Reshape(Cast(b.Input(i), x.dtype()), lined_up); };
    const Value log = Get<&Row::log_density>()(x, parameter(1), parameter(b.input_count() - 1));
    return is_log ? log : Exp(log);
  }
};

// MXNet draws round(range_max ** u) - 1 for an even u in [0, 1), until it has enough distinct ones.
struct UniqueZipfian {
  Dim range_max = 1;
  std::optional<Dims> shape;

  void Declare(auto& s) {
    s.Op("_sample_unique_zipfian",
         "Rows of distinct log-uniform classes, and the number of draws that each row took.");
    s.Attr("range_max", range_max, "The number of classes.").Required().AtLeast(1);
    s.Attr("shape", shape, "The number of rows, and of classes in each.").AtLeast(1);
    s.Check(!shape || shape->size() == 2, "needs two sizes in `shape`");
    s.NumberedOutputs(2);
  }

  void Relate(Relations& r) const {
    if (shape) r.Equal(r.Output(), *shape);
    const Dims output = r.Ranked(r.Output(), 2);
    r.AtLeast(range_max, output[1], {"has only {0} classes, but draws {1} distinct ones"});
    r.Equal(r.Output(1), {output[0]});
  }

  static void RelateTypes(TypeRelations& t) {
    t.Is(t.Output(0), DType::kInt64);
    t.Is(t.Output(1), DType::kInt64);
  }

  // The same distribution without a loop. Classes first appear in the order of exponential waits at
  // their rates, and the draws from one new class to the next are geometric.
  std::vector<Value> Lower(Lowering& b) const {
    constexpr DType kReal = DType::kFloat64;
    const Dims output = b.OutputShape();
    const auto log_uniform = [&](const Dims& of) {
      return Apply(kLog1p, -b.RandomUniform(of, kReal));
    };
    const Value ranks = b.Iota(range_max, kReal) + 1;
    const Value top = b.Size(Max(range_max, 2), kReal);  // A lone class needs a width too.
    const Value chances = Log(Minimum(ranks + 0.5, top) / Maximum(ranks - 0.5, 1)) / Log(top);
    const Value waits = -log_uniform({output[0], range_max}) / chances;
    const Value classes = Slice(ArgSort(waits, 1, false), 1, 0, output[1]);
    const Value drawn = Take(chances, classes, 0, IndexMode::kClip);
    const Value repeats = Apply(kFloor, log_uniform(output) / Log(CumulativeSum(drawn, 1) - drawn));
    return {classes, Reduce(ReduceOp::kSum, repeats + 1, {1})};
  }
};

}  // namespace

struct Densities : OperatorList<Density, UniqueZipfian> {};

}  // namespace shapewright::mxnet

template struct shapewright::Family<shapewright::mxnet::Densities>;
