#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>
#include <vector>

#include "core/primitives/elements.h"
#include "core/runtime/executor.h"
#include "tests/support/backends.h"
#include "tests/support/operator_cases.h"

namespace shapewright {
namespace {

constexpr ShapeCase kShapeCases[] = {
    {"TestFlowsBackwards", "_npi_isnan", "? -> (N,3)", "(N,3) -> (N,3)"},
    {"SumBroadcasts", "_npi_add", "(N,1,3) (5,1) -> ?", "(N,1,3) (5,1) -> (N,5,3)"},
    {"WhereBroadcastsAllThree", "_npi_where", "(3,1) (2) (N,1,1) -> ?",
     "(3,1) (2) (N,1,1) -> (N,3,2)"},
    {"WhereRejectsUnequalDims", "_npi_where", "(3) (1) (2) -> ?", "error[dim-mismatch]"},
    {"PolynomialNeedsVector", "_npi_polyval", "(2,2) (3) -> ?", "error[rank-mismatch]"},
    {"SumOverNoAxesKeepsAll", "_np_sum(axis=())", "(N,3) -> ?", "(N,3) -> (N,3)"},
    {"SumFlowsBackwards", "_np_sum(axis=(0,-1))", "? -> (N)", "(?,N,?) -> (N)"},
    {"SumRejectsRepeatedAxis", "_np_sum(axis=(0,-2))", "(2,3) -> ?", "error[repeated-axis]"},
    {"SumRefusesInitial", "_np_sum(initial=1)", "(2,3) -> ?", "error[bad-attribute]"},
    {"NormChecksUnusedAxis", "_npi_norm(flag=-2, axis=9)", "(2,3) -> ?", "error[rank-mismatch]"},
    {"AverageFindsAxisFromWeights", "_npi_average(axis=1)", "(N,?) (3) -> ?", "(N,3) (3) -> (N)"},
    {"PercentagesComeFirst", "_npi_percentile(axis=1, keepdims=True)", "(N,3) (4) -> ?",
     "(N,3) (4) -> (4,N,1)"},
    {"IdentityIsSquare", "_npi_identity(shape=(2,3))", "-> ?", "error[dim-mismatch]"},
    {"IndicesTakeNamedSizes", "_npi_indices(dimensions=(H,W))", "-> ?", "-> (2,H,W)"},
    {"ParametersBroadcast", "_npi_normal(loc=None, scale=None)", "(N,1) (3) -> ?",
     "(N,1) (3) -> (N,3)"},
    {"ParametersMustFitSize", "_npi_uniform(low=0, high=None, size=(3,1))", "(2) -> ?",
     "error[dim-mismatch]"},
    {"SizeMayComeFirst", "_npi_uniform_n(low=0, high=None, size=(3,))", "? -> (?,N)",
     "(N) -> (3,N)"},
    {"ChoiceNeedsEnough", "_npi_choice(a=None, size=4, replace=False)", "(N) -> ?",
     "(N) -> (4) if N >= 4"},
};
INSTANTIATE_TEST_SUITE_P(NumpyMaths, OperatorShapes, testing::ValuesIn(kShapeCases), kCaseName);

using enum DType;
using Numbers = std::vector<double>;

constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
constexpr float kInfinity = std::numeric_limits<float>::infinity();

Tensor Vector(const std::vector<float>& values, DType dtype = kFloat32) {
  return Converted(Tensor::FromFloats({static_cast<int64_t>(values.size())}, values), dtype);
}

auto AreNear(const Numbers& expected) {
  return testing::Pointwise(testing::NanSensitiveDoubleNear(1e-5), expected);
}

class NumpyMaths : public BackendTest {
 protected:
  // The inputs are not bound as weights, which would be folded before the back end saw them.
  static Numbers Run(const std::string& call, const std::vector<Tensor>& tensors = {}) {
    BindOptions options = {.seed = 7};
    TensorMap inputs;
    for (const Tensor& tensor : tensors) {
      const std::string name = "i" + std::to_string(inputs.size());
      inputs[name] = tensor;
      options.given.shapes.emplace_back(name, ToShapeSpec(tensor.shape()));
      options.given.dtypes.emplace_back(name, tensor.dtype());
    }
    Executor executor = CallOperator(call, tensors.size()).Bind(backend(), options);
    const Tensor output = Converted(executor.Forward(inputs)[0], kFloat32);
    return ElementsOf({&output, 1});
  }
};

// The expected values are NumPy's.
TEST_P(NumpyMaths, Elementwise) {
  const Tensor specials = Vector({kNan, kInfinity, -kInfinity, 1});
  EXPECT_THAT(Run("_npi_isfinite", {specials}), AreNear({0, 0, 0, 1}));
  EXPECT_THAT(Run("_npi_nan_to_num(nan=2, posinf=3)", {Converted(specials, kFloat16)}),
              AreNear({2, 3, -65504, 1}));
  EXPECT_THAT(Run("_npi_around(decimals=-1)", {Vector({15, 25, -26}, kInt32)}),
              AreNear({20, 20, -30}));
  EXPECT_THAT(Run("_npi_bitwise_not", {Vector({0, 200}, kUint8)}), AreNear({255, 55}));
  EXPECT_THAT(Run("_npi_lcm", {Vector({0, -4, 21}, kInt32), Vector({0, 6, 6}, kInt32)}),
              AreNear({0, 12, 42}));
  EXPECT_THAT(Run("_npi_rcopysign_scalar(scalar=2)", {Vector({-0.0F, 0, -3})}),
              AreNear({-2, 2, -2}));
  EXPECT_THAT(Run("_npi_rtrue_divide_scalar(scalar=3)", {Vector({2, -4}, kInt32)}),
              AreNear({1.5, -0.75}));
  EXPECT_THAT(Run("_npi_less_scalar(scalar=300)", {Vector({1, 200}, kUint8)}), AreNear({1, 1}));
  EXPECT_THAT(Run("_npi_equal_scalar(scalar=0.1, is_int=False)", {Vector({0.1F, 1}, kFloat16)}),
              AreNear({1, 0}));
  EXPECT_THAT(Run("_npi_add", {Vector({-1}, kInt8), Vector({0, 200}, kUint8)}), AreNear({-1, 199}));
  EXPECT_THAT(Run("_npi_multiply", {Vector({1, 0}, kBool), Vector({2.5})}), AreNear({2.5, 0}));
  EXPECT_THAT(Run("_npi_polyval", {Vector({1, 2, 3}), Vector({0, -2, 0.5})}),
              AreNear({3, 3, 4.25}));
}

TEST_P(NumpyMaths, Reductions) {
  EXPECT_THAT(Run("_np_sum(keepdims=True)", {Vector({1, 1, 0}, kBool)}), AreNear({2}));
  EXPECT_THAT(Run("_np_any(keepdims=True)", {Vector({-1, 1})}), AreNear({1}));
  EXPECT_THAT(Run("_npi_var(dtype=float32, keepdims=True)", {Vector({1, 2, 9, 5}, kInt32)}),
              AreNear({9.6875}));
  EXPECT_THAT(Run("_npi_argmax(keepdims=True)", {Vector({kInfinity, kNan, kNan})}), AreNear({1}));
  EXPECT_THAT(Run("_npi_percentile", {Vector({5, 1, 3, 2, 4}), Vector({0, 70, 100})}),
              AreNear({1, 3.8, 5}));
  EXPECT_THAT(Run("_npi_percentile", {Vector({1, kNan}), Vector({0})}), AreNear({kNan}));
}

TEST_P(NumpyMaths, Creation) {
  EXPECT_THAT(Run("_npi_blackman(M=5)"), AreNear({0, 0.34, 1, 0.34, 0}));
  EXPECT_THAT(Run("_npi_hamming(M=1)"), AreNear({1}));
  EXPECT_THAT(Run("_npi_indices(dimensions=(2,2))"), AreNear({0, 0, 1, 1, 0, 1, 0, 1}));
}

TEST_P(NumpyMaths, DrawsFollowTheirDistributionFunctions) {
  const struct {
    std::string call;
    double (*share_below)(double);
  } laws[] = {
      {"uniform(low=-1, high=4", [](double x) { return (x + 1) / 5; }},
      {"normal(loc=1, scale=2", [](double x) { return std::erfc((1 - x) / std::sqrt(8)) / 2; }},
      {"gamma(shape=2, scale=0.5", [](double x) { return 1 - std::exp(-2 * x) * (1 + 2 * x); }},
      {"gumbel(loc=1, scale=2", [](double x) { return std::exp(-std::exp((1 - x) / 2)); }},
      {"logistic(loc=1, scale=2", [](double x) { return 1 / (1 + std::exp((1 - x) / 2)); }},
      {"exponential(scale=2", [](double x) { return 1 - std::exp(-x / 2); }},
      {"rayleigh(scale=2", [](double x) { return 1 - std::exp(-x * x / 8); }},
      {"pareto(a=2", [](double x) { return 1 - std::pow(1 + x, -2); }},
      {"weibull(a=2", [](double x) { return 1 - std::exp(-x * x); }},
      {"powerd(a=2", [](double x) { return std::min(x * x, 1.0); }},
      {"bernoulli(prob=0.25, logit=None, is_logit=0", [](double x) { return x > 1 ? 1 : 0.75; }},
      {"bernoulli(prob=None, logit=1, is_logit=1", [](double x) { return x > 1 ? 1 : 0.2689; }},
      {"choice(a=4", [](double x) { return std::ceil(x) / 4; }},
  };
  for (const auto& law : laws) {
    const Numbers draws = Run("_npi_" + law.call + ", size=10000)");
    for (const double x : {0.3, 0.8, 2.5}) {
      const auto below = std::ranges::count_if(draws, [x](double draw) { return draw < x; });
      // Five standard errors at most.
      EXPECT_NEAR(static_cast<double>(below) / 10000, law.share_below(x), 0.025) << law.call;
    }
  }
}

TEST_P(NumpyMaths, DrawsReadParametersFromInputs) {
  EXPECT_THAT(Run("_npi_normal_n(loc=None, scale=0, size=2)", {Vector({3, 4})}),
              AreNear({3, 4, 3, 4}));
  EXPECT_THAT(Run("_npi_gumbel(loc=5, scale=None)", {Vector({0, 0})}), AreNear({5, 5}));
  EXPECT_THAT(Run("_npi_logistic(loc=None, scale=None)", {Vector({3, 4}), Vector({0})}),
              AreNear({3, 4}));
  EXPECT_THAT(Run("_npi_bernoulli(prob=None, logit=None, is_logit=1)", {Vector({-50, 50})}),
              AreNear({0, 1}));
}

TEST_P(NumpyMaths, ChoiceHeedsWeightsAndReplacement) {
  const Tensor weights = Vector({0.25, 0, 0.75, 0});
  const Numbers draws = Run("_npi_choice(a=4, size=10000, weighted=True)", {weights});
  EXPECT_THAT(draws, testing::Each(testing::AnyOf(0, 2)));
  EXPECT_NEAR(static_cast<double>(std::ranges::count(draws, 2)), 7500, 220);
  EXPECT_THAT(Run("_npi_choice(a=4, size=2, weighted=True, replace=False)", {weights}),
              testing::UnorderedElementsAre(0, 2));
  Numbers all = Run("_npi_choice(a=50, size=50, replace=False)");
  EXPECT_FALSE(std::ranges::is_sorted(all));
  std::ranges::sort(all);
  EXPECT_EQ(all, Run("_npi_arange(start=50)"));
}

TEST_P(NumpyMaths, MultinomialGivesTheLastClassTheRest) {
  const Numbers counts = Run("_npi_multinomial(n=10000, pvals=(0.25,0,0.125), size=2)");
  EXPECT_THAT(counts, testing::Pointwise(testing::DoubleNear(220), {2500, 0, 7500, 2500, 0, 7500}));
  EXPECT_EQ(counts[0] + counts[2], 10000);
}

INSTANTIATE_FOR_BACKENDS(NumpyMaths);

}  // namespace
}  // namespace shapewright
