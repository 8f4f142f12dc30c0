#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <string>
#include <vector>

#include "core/runtime/executor.h"
#include "tests/support/backends.h"
#include "tests/support/operator_cases.h"

namespace shapewright {
namespace {

using testing::Each;

class RandomOperators : public BackendTest {
 protected:
  static std::vector<double> Draw(const std::string& call, const std::vector<Tensor>& inputs = {},
                                  bool training = false) {
    BindOptions options = {.seed = 7, .training = training};
    for (size_t i = 0; i < inputs.size(); ++i) options.weights["i" + std::to_string(i)] = inputs[i];
    return ElementsOf(CallOperator(call, inputs.size()).Bind(backend(), options).Forward());
  }

  static Tensor Vector(const std::vector<float>& values) {
    return Tensor::FromFloats({static_cast<int64_t>(values.size())}, values);
  }
};

// The mean may be off by five standard errors.
void ExpectMoments(std::span<const double> draws, double mean, double variance) {
  const auto count = static_cast<double>(draws.size());
  const double average = std::accumulate(draws.begin(), draws.end(), 0.0) / count;
  double squares = 0;
  for (const double draw : draws) squares += (draw - average) * (draw - average);
  EXPECT_NEAR(average, mean, 5 * std::sqrt(variance / count));
  EXPECT_NEAR(squares / count, variance, 0.15 * variance);
}

TEST_P(RandomOperators, HaveTheMomentsOfTheirDistributions) {
  const struct {
    std::string call;
    double mean;
    double variance;
  } laws[] = {
      {"uniform(low=1, high=7", 4, 3},
      {"normal(loc=-2, scale=3", -2, 9},
      {"random_gamma(alpha=3, beta=2", 6, 12},
      {"random_exponential(lam=4", 0.25, 0.0625},
      {"random_poisson(lam=5", 5, 5},
      {"random_negative_binomial(k=3, p=0.25", 9, 36},
      {"random_generalized_negative_binomial(mu=4, alpha=0.5", 4, 12},
      {"random_generalized_negative_binomial(mu=4, alpha=0", 4, 4},
      {"random_randint(low=-2, high=5", 1, 4},
  };
  for (const auto& law : laws) {
    SCOPED_TRACE(law.call);
    ExpectMoments(Draw(law.call + ", shape=10000)"), law.mean, law.variance);
  }
}

TEST_P(RandomOperators, SampleDrawsForEachPairOfParameters) {
  const std::vector<double> draws =
      Draw("sample_normal(shape=4000)", {Vector({-5, 10}), Vector({1, 3})});
  ExpectMoments(std::span(draws).first(4000), -5, 1);
  ExpectMoments(std::span(draws).last(4000), 10, 9);
}

TEST_P(RandomOperators, MultinomialGivesClassesAndTheirLogProbabilities) {
  const std::vector<double> draws =
      Draw("sample_multinomial(shape=4000, get_prob=True)", {Vector({0.25, 0, 0.75})});
  ExpectMoments(std::span(draws).first(4000), 1.5, 0.75);
  for (size_t i = 0; i < 4000; ++i) {
    ASSERT_NEAR(draws[4000 + i], std::log(draws[i] == 0 ? 0.25 : 0.75), 1e-6);
  }
}

TEST_P(RandomOperators, ShufflePermutesRows) {
  std::vector<float> rows(50);
  std::iota(rows.begin(), rows.end(), 0.0F);
  std::vector<double> shuffled = Draw("shuffle", {Vector(rows)});
  EXPECT_FALSE(std::ranges::is_sorted(shuffled));
  std::ranges::sort(shuffled);
  EXPECT_THAT(shuffled, testing::ElementsAreArray(rows));
}

TEST_P(RandomOperators, DropoutInTrainingKeepsTheMean) {
  const std::vector<double> kept =
      Draw("Dropout(p=0.75)", {Vector(std::vector<float>(10000, 1))}, true);
  EXPECT_THAT(kept, Each(testing::AnyOf(0, 4)));
  ExpectMoments(kept, 1, 3);
}

TEST_P(RandomOperators, RreluTakesTheMeanSlopeOutsideTraining) {
  EXPECT_THAT(
      Draw("LeakyReLU(act_type=rrelu, lower_bound=0.25, upper_bound=0.75)", {Vector({-4, 4})}),
      testing::ElementsAre(-2, 4, 0.5, 0.5));
}

INSTANTIATE_FOR_BACKENDS(RandomOperators);

}  // namespace
}  // namespace shapewright
