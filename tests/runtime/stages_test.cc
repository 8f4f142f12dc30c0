#include <gmock/gmock.h>

#include "core/runtime/executor.h"
#include "core/symbol/scope.h"
#include "tests/support/backends.h"
#include "tests/support/operator_cases.h"

namespace shapewright {
namespace {

using testing::ElementsAre;

class StagedRuns : public BackendTest {
 protected:
  Symbol Positive(const Symbol& vector, const char* name = "") {
    return scope.Apply("_contrib_boolean_mask", {vector, scope.Apply("relu", {vector})}, {}, name);
  }

  static Executor Bind(const Symbol& net, TensorMap weights = {}) {
    return net.Bind(backend(), {.given = {{{"x", {4}}}}, .weights = std::move(weights)});
  }

  static std::vector<double> Run(Executor& executor, const std::vector<float>& x) {
    return ElementsOf(executor.Forward({{"x", Tensor::FromFloats({4}, x)}}));
  }

  Scope scope;
  Symbol x = scope.Variable("x");
};

TEST_P(StagedRuns, FindTheSizeOnEachForward) {
  Executor executor = Bind(Positive(x));
  EXPECT_THAT(executor.outputs()[0].shape, ElementsAre(-1));
  EXPECT_THAT(Run(executor, {1, -2, 3, 4}), ElementsAre(1, 3, 4));
  EXPECT_THAT(executor.outputs()[0].shape, ElementsAre(3));
  EXPECT_THAT(Run(executor, {0, -2, 0, -4}), ElementsAre());
  EXPECT_THAT(Run(executor, {5, 6, 7, -1}), ElementsAre(5, 6, 7));
}

TEST_P(StagedRuns, PassResultsAndWeightsOnAlsoUnderRepeatedNames) {
  const Symbol mean = scope.Apply("mean", {x}, {}, "twin");
  const Symbol above = Positive(scope.Apply("broadcast_sub", {Positive(x, "twin"), mean}), "twin");
  const Symbol rows = scope.Apply("Reshape", {above}, {{"shape", {-1, 1}}});
  const Symbol dense =
      scope.Apply("FullyConnected", {rows}, {{"num_hidden", 2}, {"no_bias", true}}, "fc");
  Executor executor = Bind(Symbol::Group({{dense, mean, scope.Apply("shape_array", {above})}}),
                           {{"fc_weight", Tensor::FromFloats({2, 1}, std::vector{1.0F, 10.0F})}});
  EXPECT_THAT(Run(executor, {1, -2, 4, 5}), ElementsAre(2, 20, 3, 30, 2, 2));
}

TEST_P(StagedRuns, ReportASizeThatTheRestCannotTake) {
  Executor executor = Bind(scope.Apply("Reshape", {Positive(x)}, {{"shape", {-1, 2}}}));
  EXPECT_THROW(Run(executor, {1, 2, 3, 0}), Conflict);
  EXPECT_THAT(Run(executor, {1, 0, 3, 0}), ElementsAre(1, 3));
}

TEST_P(StagedRuns, NameAMissingWeightOfALaterStageAtBind) {
  const Symbol net = scope.Apply("FullyConnected", {Positive(x)}, {{"num_hidden", 2}}, "fc");
  EXPECT_THAT([&] { Bind(net); }, testing::ThrowsMessage<Error>(testing::HasSubstr("`fc_weight`")));
}

INSTANTIATE_FOR_BACKENDS(StagedRuns);

}  // namespace
}  // namespace shapewright
