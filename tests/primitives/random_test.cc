#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/primitives/functions.h"
#include "kernels/scalar/philox.h"
#include "tests/support/backends.h"
#include "tests/support/programs.h"

namespace shapewright {
namespace {

using testing::ElementsAre;

// Known answers published with the Random123 library.
TEST(Philox, MatchesItsSpecification) {
  EXPECT_THAT(scalar::Philox({{0, 0, 0, 0}}, 0).words,
              ElementsAre(0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8));
  EXPECT_THAT(
      scalar::Philox({{0x243F6A88, 0x85A308D3, 0x13198A2E, 0x03707344}}, 0x299F31D0A4093822).words,
      ElementsAre(0xD16CFE09, 0x94FDCCEB, 0x5001E420, 0x24126EA1));
}

class RandomDraws : public BackendTest {
 protected:
  static constexpr int kCount = 20000;

  Value Filled(double number) { return p.Full({kCount}, number, DType::kFloat32); }

  std::vector<double> ExpectMoments(Value draws, double mean, double variance) {
    const std::vector<double> samples = ElementsOf(p.Evaluate(draws, backend()));
    double sum = 0;
    double squares = 0;
    for (const double sample : samples) {
      sum += sample;
      squares += (sample - mean) * (sample - mean);
    }
    EXPECT_NEAR(sum / kCount, mean, 4 * std::sqrt(variance / kCount));
    EXPECT_NEAR(squares / kCount, variance, 0.1 * variance);
    return samples;
  }

  TestProgram p;
};

TEST_P(RandomDraws, UniformStaysBelowOneInEveryFloat) {
  for (const DType dtype : {DType::kFloat16, DType::kBfloat16, DType::kFloat32, DType::kFloat64}) {
    const auto [least, most] =
        std::ranges::minmax(ExpectMoments(p.RandomUniform({kCount}, dtype), 0.5, 1.0 / 12));
    EXPECT_GE(least, 0);
    EXPECT_LT(most, 1);
  }
}

TEST_P(RandomDraws, HaveTheirDistributionsMoments) {
  ExpectMoments(p.RandomNormal({kCount}, DType::kFloat32), 0, 1);
  for (const double parameter : {0.5, 3.0, 10.0, 400.0}) {
    ExpectMoments(RandomGamma(Filled(parameter)), parameter, parameter);
    ExpectMoments(RandomPoisson(Filled(parameter)), parameter, parameter);
  }
  ExpectMoments(p.RandomInteger({kCount}, -2, 3, DType::kInt32), 0, 2);
}

TEST_P(RandomDraws, CategoricalFollowsItsWeights) {
  const Value classes = RandomCategorical(p.Input(MakeTensor({1, 4}, {1, 0, 3, 0})), kCount);
  EXPECT_THAT(ExpectMoments(classes, 1.5, 0.75), testing::Each(testing::AnyOf(0, 2)));
}

TEST_P(RandomDraws, TwoPrimitivesAreIndependent) {
  const Value first = p.RandomNormal({kCount}, DType::kFloat32);
  ExpectMoments(first - p.RandomNormal({kCount}, DType::kFloat32), 0, 2);
}

TEST_P(RandomDraws, NeighboursAreIndependent) {
  for (const DType dtype : {DType::kFloat32, DType::kFloat64}) {
    const Value fours = p.RandomNormal({kCount, 4}, dtype);
    ExpectMoments(Reduce(ReduceOp::kSum, fours, {1}), 0, 4);
    ExpectMoments(Reduce(ReduceOp::kSum, fours * fours, {1}), 4, 8);
  }
}

TEST_P(RandomDraws, ParametersOutsideTheDomainGiveNan) {
  const Value parameters = p.Input(MakeTensor({3}, {-1, NAN, 0}));
  for (const Value draws : {RandomGamma(parameters), RandomPoisson(parameters)}) {
    EXPECT_THAT(ElementsOf(p.Evaluate(draws, backend())),
                ElementsAre(testing::IsNan(), testing::IsNan(), 0));
  }
}

INSTANTIATE_FOR_BACKENDS(RandomDraws);

}  // namespace
}  // namespace shapewright
