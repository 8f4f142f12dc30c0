#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/ops/family.h"
#include "core/ops/lowering.h"
#include "core/ops/mxnet/declared_shape.h"
#include "core/ops/mxnet/scalars.h"
#include "core/ops/mxnet/variants.h"
#include "core/ops/shared/axes.h"

namespace shapewright::mxnet {
namespace {

enum class Law : uint8_t {
  kUniform,
  kNormal,
  kGamma,
  kExponential,
  kPoisson,
  kNegativeBinomial,
  kGeneralizedNegativeBinomial,
};

enum class Form : uint8_t {
  kPlain,   // Parameters and shape are attributes.
  kLike,    // The shape is an input's.
  kSample,  // The parameters are inputs, and each element of them gets draws of its own.
};

struct RandomRow {
  Names names;
  const char* doc;
  Form form;
  Law law;
};

using enum Form;
using enum Law;

constexpr auto kDraws = std::to_array<RandomRow>({
    {{"_random_uniform", "random_uniform", "uniform"},
     "Draws evenly from [low, high).",
     kPlain,
     kUniform},
    {{"_random_normal", "random_normal", "normal"},
     "Draws with mean loc and standard deviation scale.",
     kPlain,
     kNormal},
    {{"_random_gamma", "random_gamma"},
     "Gamma draws of shape alpha and scale beta.",
     kPlain,
     kGamma},
    {{"_random_exponential", "random_exponential"},
     "Exponential draws of rate lam.",
     kPlain,
     kExponential},
    {{"_random_poisson", "random_poisson"}, "Poisson draws of rate lam.", kPlain, kPoisson},
    {{"_random_negative_binomial", "random_negative_binomial"},
     "Counts the failures before k successes of chance p.",
     kPlain,
     kNegativeBinomial},
    {{"_random_generalized_negative_binomial", "random_generalized_negative_binomial"},
     "Counts of mean mu and variance mu + alpha * mu ** 2.",
     kPlain,
     kGeneralizedNegativeBinomial},
    {{"_random_uniform_like"}, "Uniform draws in the data's shape.", kLike, kUniform},
    {{"_random_normal_like"}, "Normal draws in the data's shape.", kLike, kNormal},
    {{"_random_gamma_like"}, "Gamma draws in the data's shape.", kLike, kGamma},
    {{"_random_exponential_like"}, "Exponential draws in the data's shape.", kLike, kExponential},
    {{"_random_poisson_like"}, "Poisson draws in the data's shape.", kLike, kPoisson},
    {{"_random_negative_binomial_like"},
     "Negative binomial draws in the data's shape.",
     kLike,
     kNegativeBinomial},
    {{"_random_generalized_negative_binomial_like"},
     "Generalised negative binomial draws in the data's shape.",
     kLike,
     kGeneralizedNegativeBinomial},
    {{"_sample_uniform", "sample_uniform"},
     "Uniform draws for each pair of bounds.",
     kSample,
     kUniform},
    {{"_sample_normal", "sample_normal"}, "Normal draws for each mu and sigma.", kSample, kNormal},
    {{"_sample_gamma", "sample_gamma"}, "Gamma draws for each alpha and beta.", kSample, kGamma},
    {{"_sample_exponential", "sample_exponential"},
     "Exponential draws for each rate.",
     kSample,
     kExponential},
    {{"_sample_poisson", "sample_poisson"}, "Poisson draws for each rate.", kSample, kPoisson},
    {{"_sample_negative_binomial", "sample_negative_binomial"},
     "Negative binomial draws for each k and p.",
     kSample,
     kNegativeBinomial},
    {{"_sample_generalized_negative_binomial", "sample_generalized_negative_binomial"},
     "Generalised negative binomial draws for each mu and alpha.",
     kSample,
     kGeneralizedNegativeBinomial},
});

// The second is null for a law with one parameter.
std::array<const char*, 2> ParameterNames(Form form, Law law) {
  if (form == kSample && law == kNormal) return {"mu", "sigma"};
  constexpr std::array<std::array<const char*, 2>, 7> kByLaw = {{
      {"low", "high"},
      {"loc", "scale"},
      {"alpha", "beta"},
      {"lam"},
      {"lam"},
      {"k", "p"},
      {"mu", "alpha"},
  }};
  return kByLaw[static_cast<size_t>(law)];
}

bool AreParametersValid(Law law, double first, double second) {
  if (law == kUniform) return first <= second;
  if (law == kNormal) return second >= 0;
  if (law == kGamma || law == kExponential) return first > 0 && second > 0;
  if (law == kNegativeBinomial) return first >= 0 && second > 0 && second <= 1;
  return first >= 0 && second >= 0;
}

// The parameters broadcast to `shape`.
Value Draw(Law law, Value first, Value second, const Dims& shape) {
  Builder& b = first.builder();
  const DType dtype = first.dtype();
  const auto gamma = [&](Value alpha) { return RandomGamma(BroadcastTo(alpha, shape)); };
  if (law == kUniform) return first + (second - first) * b.RandomUniform(shape, dtype);
  if (law == kNormal) return first + second * b.RandomNormal(shape, dtype);
  if (law == kGamma) return gamma(first) * second;
  if (law == kExponential) return -Apply(ScalarOp::kLog1p, -b.RandomUniform(shape, dtype)) / first;
  if (law == kPoisson) return RandomPoisson(BroadcastTo(first, shape));
  if (law == kNegativeBinomial) return RandomPoisson(gamma(first) * ((1 - second) / second));
  // With no dispersion it is the Poisson law.
  const Value dispersion = Where(second, second, 1);
  return RandomPoisson(first * Where(second, gamma(1 / dispersion) * dispersion, 1));
}

struct RandomDraw : RowOf<kDraws> {
  double first = 1;
  double second = 1;
  std::optional<Dims> shape;
  std::optional<DType> dtype;

  static std::vector<RandomDraw> Variants() {
    std::vector<RandomDraw> variants = OnePerRow<RandomDraw>();
    for (RandomDraw& variant : variants) {
      if (variant.law() == kUniform || variant.law() == kNormal) variant.first = 0;
      if (variant.form() == kSample) variant.shape.emplace();
    }
    return variants;
  }

  Form form() const { return Get<&Row::form>(); }
  Law law() const { return Get<&Row::law>(); }

  void Declare(auto& s) {
    DeclareRow(s);
    const auto [first_name, second_name] = ParameterNames(form(), law());
    if (form() == kSample) {
      s.Input(first_name, Typical::kScale);
      if (second_name != nullptr) s.Input(second_name, Typical::kScale);
      s.Attr("shape", shape, "The shape of the draws for each element.").AtLeast(0);
    } else {
      s.Attr(first_name, first, "A parameter of the distribution.");
      if (second_name != nullptr) s.Attr(second_name, second, "A parameter of the distribution.");
      s.Check(AreParametersValid(law(), first, second),
              "has parameters for which its distribution is not defined");
    }
    if (form() == kLike) {
      s.Input("data");
      return;
    }
    if (form() == kPlain) {
      s.Attr("shape", shape, "The output's shape; its readers settle what is 0 or left out.")
          .AtLeast(-1);
      s.Ignore({"ctx"});
    }
    s.Attr("dtype", dtype, "The output's dtype; its readers' or float32 if None.");
    s.Check(!dtype || IsFloat(*dtype), "needs a floating-point `dtype`");
  }

  void Relate(Relations& r) const {
    if (form() == kPlain) {
      RelateDeclaredShape(r, shape);
    } else if (form() == kLike) {
      r.Equal(r.Output(), r.Input());
    } else {
      if (r.input_count() == 2) r.Equal(r.Input(0), r.Input(1));
      const Dims each = shape.value_or(Dims());
      const std::optional<Dims> laws = ShapeRankedLike(r, r.Input(), r.Output(), -CountAxes(each));
      if (laws) r.Equal(r.Output(), Joined(*laws, each));
    }
  }

  void RelateTypes(TypeRelations& t) const {
    if (form() == kLike) t.AllSame();
    if (t.input_count() == 2) t.Same(t.Input(0), t.Input(1));
    if (dtype) t.Is(t.Output(), *dtype);
  }

  Value Lower(Lowering& b) const {
    const DType working = b.OutputType() == DType::kFloat64 ? DType::kFloat64 : DType::kFloat32;
    const Dims output = b.OutputShape();
    if (form() != kSample) {
      return Draw(law(), b.Constant(first, working), b.Constant(second, working), output);
    }
    Dims lined_up = b.Input().shape();
    lined_up.resize(output.size(), 1);
    const auto parameter = [&](int i) { return Reshape(Cast(b.Input(i), working), lined_up); };
    return Draw(law(), parameter(0), parameter(b.input_count() - 1), output);
  }
};

struct RandomIntegers {
  int64_t low = 0;
  int64_t high = 1;
  std::optional<Dims> shape;
  std::optional<DType> dtype;

  void Declare(auto& s) {
    s.Op("_random_randint", "Draws integers evenly from [low, high).").Alias({"random_randint"});
    s.Attr("low", low, "The least integer.").Required();
    s.Attr("high", high, "One more than the greatest.").Required();
    s.Attr("shape", shape, "The output's shape; its readers settle what is 0 or left out.")
        .AtLeast(-1);
    s.Ignore({"ctx"});
    s.Attr("dtype", dtype, "The output's dtype; its readers' or int32 if None.");
    s.Check(low < high, "needs `high` to be greater than `low`");
    s.Check(!dtype || dtype == DType::kInt32 || dtype == DType::kInt64,
            "needs a `dtype` of int32 or int64");
  }

  void Relate(Relations& r) const { RelateDeclaredShape(r, shape); }

  void RelateTypes(TypeRelations& t) const {
    dtype ? t.Is(t.Output(), *dtype) : t.Default(t.Output(), DType::kInt32);
  }

  Value Lower(Lowering& b) const {
    return b.RandomInteger(b.OutputShape(), low, high, b.OutputType());
  }
};

struct Multinomial {
  Dims shape;
  bool get_prob = false;
  DType dtype = DType::kInt32;

  void Declare(auto& s) {
    s.Op("_sample_multinomial", "Draws classes by the probabilities along the last axis.")
        .Alias({"sample_multinomial"});
    s.Attr("shape", shape, "The shape of the draws for each distribution.").AtLeast(0);
    s.Attr("get_prob", get_prob, "Also give the logarithm of each draw's probability.");
    s.Attr("dtype", dtype, "The dtype of the classes.");
    s.Input("data", Typical::kScale);
    if (get_prob) s.NumberedOutputs(2);
  }

  void Relate(Relations& r) const {
    if (get_prob) r.Equal(r.Output(1), r.Output());
    const std::optional<Dims> data =
        shape.empty() ? ShapeBeforeDropping(r, r.Input(), r.Output(), 1)
                      : ShapeRankedLike(r, r.Input(), r.Output(), 1 - CountAxes(shape));
    if (!data) return;
    NeedAxes(r, *data, 1);
    r.Equal(r.Output(), AsMxnetShape(Joined(Without(*data, data->size() - 1), shape)));
  }

  void RelateTypes(TypeRelations& t) const {
    t.Is(t.Output(), dtype);
    if (get_prob) t.Same(t.Output(1), t.Input());
  }

  std::vector<Value> Lower(Lowering& b) const {
    const Value chances = Reshape(b.Input(), {kRest, b.Input().dim(-1)});
    const Value classes = RandomCategorical(chances, Product(shape));
    return {classes, Log(TakeAlong(chances, classes, 1, IndexMode::kClip))};
  }
};

struct Shuffle {
  static void Declare(auto& s) {
    s.Op("_shuffle", "Puts the first axis in a random order.").Alias({"shuffle"});
    s.Input("data");
  }

  static void Relate(Relations& r) {
    if (const std::optional<Dims> data = KeepShape(r)) NeedAxes(r, *data, 1);
  }

  static Value Lower(Lowering& b) {
    const Value keys = b.RandomUniform({b.Input().dim(0)}, DType::kFloat64);
    return Take(b.Input(), ArgSort(keys, 0, false), 0, IndexMode::kClip);
  }
};

}  // namespace

struct Draws : OperatorList<RandomDraw, RandomIntegers, Multinomial, Shuffle> {};

}  // namespace shapewright::mxnet

template struct shapewright::Family<shapewright::mxnet::Draws>;
