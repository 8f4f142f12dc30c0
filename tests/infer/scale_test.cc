#include <gtest/gtest.h>

#include "core/infer/explain/explain.h"
#include "core/ops/mxnet/remedies.h"
#include "tests/support/evaluate.h"
#include "tests/support/large_graphs.h"

namespace shapewright {
namespace {

constexpr size_t kNodes = 100'000;

TEST(Scale, HundredThousandNodesInferWithoutRecursion) {
  // Five nodes a round, each round taking two off; the batch, and 8 channels for each branch.
  const std::array<const char*, 4> outputs = {"(N, 8, H - 40000, W - 40000)",
                                              "(N, 799984, H // 2, W // 2)", "(N, 8, H, W)",
                                              "(N, 8, H, W)"};
  for (size_t i = 0; i < kLargeGraphs.size(); ++i) {
    const Graph graph = kLargeGraphs[i].build(kNodes).ToGraph();
    const Inference inference = Infer(graph);
    EXPECT_TRUE(inference.complete) << kLargeGraphs[i].name;
    EXPECT_EQ(ToString(inference.ShapeOf(graph.outputs[0]).value()), outputs[i]);
  }
}

TEST(Scale, ConflictAtTheEndOfALongChainIsExplained) {
  const Graph graph = LongChain(kNodes / 10).ToGraph();
  const Inference inference =
      Diagnose(graph, {.shapes = {{"data", {1, 8, 4000, 5000}}}}, mxnet::OperatorRemedies());
  ASSERT_EQ(inference.errors.size(), 1);
  EXPECT_EQ(inference.errors[0].node, "pooling1999");
  EXPECT_LT(inference.errors[0].causes.size(), 40);
  EXPECT_FALSE(inference.errors[0].fixes.empty());
}

TEST(Scale, SumOfThousandsOfNamedSizesStaysRight) {
  Scope scope;
  std::vector<Symbol> parts;
  SizeValues sizes;
  for (int i = 1; i <= 5000; ++i) {
    const std::string name = "T" + std::to_string(i);
    parts.push_back(scope.Variable("x" + name, {.shape = ShapeSpec{2, name}}));
    sizes[name] = i;
  }
  const Graph graph = scope.Apply("Concat", parts).ToGraph();
  const Inference inference = Infer(graph);
  ASSERT_TRUE(inference.complete);
  EXPECT_EQ(inference.requirements.size(), 0);
  EXPECT_EQ(
      Evaluator(inference, sizes).ValueOf(ToString(inference.ShapeOf(graph.outputs[0]).value()[1])),
      5000 * 5001 / 2);
}

TEST(Scale, FormulaThatKeepsGrowingIsNamedAndStaysRight) {
  Scope scope;
  Symbol x = scope.Variable("data", {.shape = ShapeSpec{1, 1, "H"}});
  const auto size_after = [](int64_t size) {
    for (int i = 0; i < 300; ++i) size = (size * 3 + 1) / 2 * 5 / 7 * 14 / 15;
    return size;
  };
  const auto scale = [&](int times, int extra, int parts) {
    x = scope.Apply("repeat", {x}, {{"repeats", times}, {"axis", 2}});
    x = scope.Apply("Pooling", {x}, {{"kernel", parts - extra}, {"stride", parts}});
  };
  for (int i = 0; i < 300; ++i) {
    scale(3, 1, 2);
    scale(5, 0, 7);
    scale(14, 0, 15);
  }
  const Graph graph = x.ToGraph();
  const Inference inference = Infer(graph);
  ASSERT_TRUE(inference.complete);
  EXPECT_FALSE(inference.definitions.empty());
  const std::string text = ToString(inference.ShapeOf(graph.outputs[0]).value()[2]);
  EXPECT_LT(text.size(), 1500);
  for (const int64_t height : {3, 40, 300, 1000, 5001}) {
    const Evaluator sizes(inference, {{"H", height}});
    ASSERT_EQ(sizes.MeetsRequirements(), size_after(height) > 0) << height;
    if (size_after(height) > 0) {
      EXPECT_EQ(sizes.ValueOf(text), size_after(height));
    }
  }
}

}  // namespace
}  // namespace shapewright
