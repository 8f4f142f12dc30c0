#include "core/plan/plan.h"

#include <gmock/gmock.h>

#include <string_view>
#include <vector>

#include "core/graph/diagnostic.h"
#include "core/primitives/functions.h"
#include "kernels/reference/reference_backend.h"
#include "tests/support/programs.h"

namespace shapewright {
namespace {

using testing::ElementsAre;

class Planning : public testing::Test {
 protected:
  Value PerChannel() { return p.Weight(Counting({4, 1, 1})); }
  Value Conv(Value x) {
    return Convolve(x, p.Weight(Counting({4, x.dim(1).value(), 1, 1})), {{}, {}});
  }
  Value BatchNorm(Value x) { return (x - PerChannel()) / Sqrt(PerChannel() + 1) + PerChannel(); }

  Plan PlanFor(Value output) {
    p.program.outputs = {output.id()};
    return MakePlan(p.program);
  }
  std::vector<std::string_view> StepsFor(Value output) {
    std::vector<std::string_view> names;
    for (const Step& step : PlanFor(output).steps) names.push_back(NameOf(step.primitive));
    return names;
  }

  TestProgram p;
  Value image = p.Input(Counting({2, 4, 8, 8}));
};

TEST_F(Planning, MakesAResidualBlockTwoConvolutions) {
  const Value inner = Leaky(BatchNorm(Conv(image)), PerChannel());
  EXPECT_THAT(StepsFor(Relu(BatchNorm(Conv(inner)) + image)),
              ElementsAre("copy", "convolution", "convolution", "copy"));
}

TEST_F(Planning, FusesADenseLayerWithoutMovingItsWeight) {
  const Value sums = MatMul(Reshape(image, {2, kRest}), Transpose(p.Weight(Counting({3, 256}))));
  const Plan plan = PlanFor(Clip(sums + p.Weight(Counting({3})), 0, 6));
  EXPECT_EQ(plan.steps.size(), 1);
  EXPECT_TRUE(plan.constant_steps.empty());
  EXPECT_EQ(plan.arena_bytes, 0);
}

TEST_F(Planning, JoinsAChainOfElementwiseSteps) {
  EXPECT_THAT(StepsFor(Relu(BatchNorm(image)) * Exp(image)), ElementsAre("map"));
}

TEST_F(Planning, WritesBranchesIntoTheirConcatenation) {
  const Value stem = Conv(image);
  const Value pooled = Pool(PoolOp::kMax, stem, {{}, {}}, {8, 8});
  const Value inner = Concat(Values{Conv(stem), Exp(stem)}, 1);
  EXPECT_THAT(
      StepsFor(Conv(Concat(Values{pooled, inner}, 1))),
      ElementsAre("copy", "convolution", "pool", "convolution", "map", "convolution", "copy"));
}

TEST_F(Planning, StaysChannelsLastBetweenConvolutions) {
  const Value x = Softmax(Conv(image), 1);
  EXPECT_THAT(
      StepsFor(Conv(Slice(x * Mean(x, {2, 3}), 1, 1, 2))),
      ElementsAre("copy", "convolution", "softmax", "reduce", "map", "map", "convolution", "copy"));
}

TEST_F(Planning, KeepsTwoBuffersForAChainOfAnyLength) {
  Value x = image;
  for (int layer = 0; layer < 20; ++layer) x = Conv(x);
  EXPECT_EQ(PlanFor(x).arena_bytes, 2 * 512 * sizeof(float));
}

TEST_F(Planning, NeverFoldsARandomDraw) {
  EXPECT_THAT(StepsFor(p.RandomNormal({4}, DType::kFloat32) * 2), ElementsAre("random", "map"));
}

TEST_F(Planning, RefusesASizeThatCannotBeAddressed) {
  constexpr int64_t kHuge = int64_t{1} << 40;
  EXPECT_THROW(PlanFor(p.Full({kHuge, kHuge}, 1, DType::kFloat32)), Error);
}

TEST_F(Planning, DoesNotRecurseOnDepth) {
  Value constant = p.Weight(MakeTensor({1}, {1}));
  Value live = p.Input(MakeTensor({1}, {2}));
  for (int layer = 0; layer < 20000; ++layer) {
    constant = CumulativeSum(constant, 0);
    live = Concat(Values{live, p.Constant(0, DType::kFloat32) * Slice(live, 0, 0, 1)}, 0);
  }
  const Value total = Reduce(ReduceOp::kSum, live, {0}) + constant;
  EXPECT_THAT(ElementsOf(p.Evaluate(total, MakeReferenceBackend())), ElementsAre(3));
}

}  // namespace
}  // namespace shapewright
