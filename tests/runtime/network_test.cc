#include "core/runtime/network.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "core/ops/mxnet/dialect.h"
#include "core/ops/registry.h"
#include "core/runtime/stand_ins.h"
#include "core/symbol/arithmetic.h"
#include "core/symbol/scope.h"
#include "kernels/reference/reference_backend.h"
#include "tests/support/allocations.h"
#include "tests/support/backends.h"
#include "tests/support/programs.h"

namespace shapewright {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Key;
using testing::ThrowsMessage;

Given DataShape(ShapeSpec shape) { return {.shapes = {{"data", std::move(shape)}}}; }

Network NetworkOf(const Symbol& symbol, std::shared_ptr<Backend> backend, BindOptions options) {
  return {std::make_shared<Graph>(symbol.ToGraph()), mxnet::OperatorLowerings(), std::move(backend),
          std::move(options)};
}

class Binds : public BackendTest {
 protected:
  Executor Bind(const Symbol& symbol, const BindOptions& options) {
    return symbol.Bind(backend(), options);
  }

  Scope scope;
  Symbol data = scope.Variable("data");
  Symbol dense = scope.Apply("FullyConnected", {data}, {{"num_hidden", 1}}, "fc");
  TensorMap weights = {{"fc_weight", MakeTensor({1, 2}, {3, 4})},
                       {"fc_bias", MakeTensor({1}, {1})}};
  TensorMap row = {{"data", MakeTensor({1, 2}, {1, 10})}};
};

TEST_P(Binds, RunsWithGivenWeights) {
  Executor executor = Bind(dense, {DataShape({1, 2}), weights});
  EXPECT_THAT(ElementsOf(executor.Forward(row)[0]), ElementsAre(44));
  EXPECT_EQ(executor.outputs()[0].name, "fc_output");
  EXPECT_TRUE(executor.drawn_weights().empty());
}

TEST_P(Binds, SeesAWriteToAWeight) {
  Executor executor = Bind(dense * 2, {DataShape({1, 2}), weights});
  EXPECT_THAT(ElementsOf(executor.Forward(row)[0]), ElementsAre(88));
  weights["fc_weight"].mutable_values<float>()[1] = 5;
  EXPECT_THAT(ElementsOf(executor.Forward(row)[0]), ElementsAre(108));
}

TEST_P(Binds, TakesANamedParameterAsAnInput) {
  Executor executor = Bind(dense, {{.shapes = {{"data", {1, 2}}, {"fc_weight", {1, 2}}}},
                                   {{"fc_bias", weights["fc_bias"]}}});
  row["fc_weight"] = weights["fc_weight"];
  EXPECT_THAT(ElementsOf(executor.Forward(row)[0]), ElementsAre(44));
}

TEST_P(Binds, NeedsNoLabel) {
  const Symbol label = scope.Apply("Reshape", {scope.Variable("label")}, {{"shape", "(-1,)"}});
  Executor executor =
      Bind(scope.Apply("SoftmaxOutput", {dense, label}), {DataShape({1, 2}), weights});
  EXPECT_EQ(executor.inputs().size(), 1);
  row["label"] = Counting({1});
  EXPECT_THAT(ElementsOf(executor.Forward(row)[0]), ElementsAre(1));
}

TEST_P(Binds, TakesItsOwnOutputAsAnInput) {
  Executor executor = Bind(scope.Apply("reverse", {data}, {{"axis", 0}}), {DataShape({300})});
  const Tensor reversed = executor.Forward({{"data", Counting({300})}})[0];
  EXPECT_EQ(ElementsOf(executor.Forward({{"data", reversed}})[0]), ElementsOf(Counting({300})));
}

TEST_P(Binds, DrawsFreshNoiseThatASeedRepeats) {
  const Symbol noisy = data + scope.Apply("random_normal", {});
  const auto next = [&](Executor& executor) { return ElementsOf(executor.Forward(row)[0]); };
  Executor executor = Bind(noisy, {.given = DataShape({1, 2}), .seed = 7});
  const std::vector<double> first = next(executor);
  const std::vector<double> second = next(executor);
  EXPECT_NE(first, second);

  Executor again = noisy.Bind(MakeReferenceBackend(), {.given = DataShape({1, 2}), .seed = 7});
  EXPECT_EQ(next(again), first);
  again.Seed(8);
  EXPECT_NE(next(again), first);
  again.Seed(7, 1);
  EXPECT_EQ(next(again), second);
}

TEST_P(Binds, DrawsWhatIsMissingFromASeed) {
  weights.erase("fc_weight");
  Executor executor = Bind(dense, {DataShape({1, 2}), weights, 3});
  const double result = ElementsOf(executor.Forward()[0])[0];
  ASSERT_THAT(executor.drawn_weights(), ElementsAre(Key("fc_weight")));
  ASSERT_THAT(executor.drawn_inputs(), ElementsAre(Key("data")));
  const std::vector<double> w = ElementsOf(executor.drawn_weights().at("fc_weight"));
  const std::vector<double> x = ElementsOf(executor.drawn_inputs().at("data"));
  EXPECT_NEAR(result, w[0] * x[0] + w[1] * x[1] + 1, 1e-6);

  const Graph graph = dense.ToGraph();
  const TensorMap unbound =
      DrawWeights(graph, Infer(graph, DataShape({"N", 2})), mxnet::OperatorLowerings(), 3);
  EXPECT_EQ(ElementsOf(unbound.at("fc_weight")), w);
}

TEST_P(Binds, DrawsIndicesFromTheWholeTable) {
  const Symbol embedded = scope.Apply("Embedding", {data}, {{"input_dim", 50}, {"output_dim", 2}});
  Executor executor = Bind(embedded, {.given = DataShape({1000}), .seed = 1});
  executor.Forward();
  const std::vector<double> indices = ElementsOf(executor.drawn_inputs().at("data"));
  EXPECT_EQ(std::set(indices.begin(), indices.end()).size(), 50);
  EXPECT_EQ(std::ranges::max(indices), 49);
}

TEST_P(Binds, DrawnWeightsKeepADeepNetworkAlive) {
  for (const bool has_shortcuts : {false, true}) {
    Symbol net = data;
    for (int layer = 0; layer < 60; ++layer) {
      Symbol branch = scope.Apply("FullyConnected", {net}, {{"num_hidden", 128}});
      branch = scope.Apply("BatchNorm", {branch}, {{"fix_gamma", false}});
      net = scope.Apply("relu", {has_shortcuts ? branch + net : branch});
    }
    Executor executor = Bind(net, {.given = DataShape({1, 128}), .seed = 1});
    const std::vector<double> drawn = ElementsOf(executor.Forward()[0]);
    EXPECT_GT(std::ranges::max(drawn), 0.1);
    EXPECT_LT(std::ranges::max(drawn), 1000);
    EXPECT_THAT(ElementsOf(executor.Forward({{"data", Tensor(DType::kFloat32, {1, 128})}})[0]),
                testing::Not(testing::Pointwise(testing::DoubleNear(1e-3), drawn)));
  }
}

TEST_P(Binds, ForwardAllocatesNothing) {
  Symbol net = scope.Apply("Convolution", {data}, {{"num_filter", 8}, {"kernel", {3, 3}}});
  net = scope.Apply("Pooling", {scope.Apply("BatchNorm", {net})}, {{"kernel", {2, 2}}});
  net = scope.Apply("softmax", {scope.Apply("FullyConnected", {net}, {{"num_hidden", 5}})});
  Executor executor = Bind(net + scope.Apply("random_uniform", {}),
                           {.given = DataShape({2, 3, 12, 12}), .seed = 1});
  const TensorMap inputs = {{"data", Counting({2, 3, 12, 12})}};
  const size_t before = AllocationCount();
  executor.Forward(inputs);
  EXPECT_EQ(AllocationCount(), before);
  executor.Steps();
  EXPECT_GT(AllocationCount(), before) << "the counter does not count";
}

TEST_P(Binds, ReportsEachStep) {
  Executor executor =
      Bind(scope.Apply("softmax", {dense}, {}, "top"), {DataShape({1, 2}), weights});
  const std::vector<StepInfo> steps = executor.Steps();
  std::vector<std::string> seen;
  executor.Forward(row,
                   [&](size_t i) { seen.push_back(steps[i].node + " " + steps[i].primitive); });
  EXPECT_THAT(seen, ElementsAre("fc matmul", "top softmax"));
}

TEST_P(Binds, RunsInPiecesAndMayGiveUp) {
  const Symbol noisy = dense + scope.Apply("random_normal", {});
  const std::vector<double> whole =
      ElementsOf(Bind(noisy, {DataShape({1, 2}), weights, 7}).Forward(row)[0]);
  Executor executor = Bind(noisy, {DataShape({1, 2}), weights, 7});
  executor.Start({{"data", Counting({1, 2})}});
  executor.RunStep();
  executor.Start({{"data", row["data"].Clone()}});
  ASSERT_EQ(executor.steps_left(), executor.Steps().size());
  while (executor.steps_left() > 0) executor.RunStep();
  EXPECT_THROW(executor.RunStep(), Error);
  EXPECT_EQ(ElementsOf(executor.Finish()[0]), whole);
  EXPECT_THROW(executor.Finish(), Error);
}

TEST_P(Binds, NamesWhatStopsABind) {
  EXPECT_THAT([&] { Bind(dense, {DataShape({1, 2})}); },
              ThrowsMessage<Error>(HasSubstr("`fc_weight` and 1 more are missing")));
  EXPECT_THAT([&] { Bind(dense, {DataShape({"N", 2}), weights}); },
              ThrowsMessage<Error>(HasSubstr("`data` has the shape (N, 2)")));
  EXPECT_THAT([&] { Bind(data + 1, {}); }, ThrowsMessage<Error>(HasSubstr("`data`")));
  EXPECT_THROW(Bind(dense, {DataShape({1, 3}), weights}), Conflict);

  auto graph = std::make_shared<Graph>(data.ToGraph());
  graph->Add({.name = "odd", .operation = UnknownOperation("Moon", {}, 1, 1), .inputs = {0}});
  graph->outputs = {1};
  Network unknown(graph, mxnet::OperatorLowerings(), backend(), {DataShape({2})});
  EXPECT_THAT([&] { unknown.Bind(); },
              ThrowsMessage<Error>(HasSubstr("`odd` uses the operator Moon")));
}

TEST_P(Binds, NamesWhatStopsAForward) {
  Executor executor = Bind(dense, {DataShape({1, 2}), weights});
  const std::pair<TensorMap, const char*> cases[] = {
      {{}, "`data` is missing"},
      {{{"date", Counting({1, 2})}}, "did you mean `data`"},
      {{{"data", Counting({2, 1})}}, "has the shape (2, 1), but was bound as (1, 2)"},
      {{{"data", Counting({1, 2}, DType::kInt32)}}, "is int32, but was bound as float32"},
      {weights, "`fc_bias` was bound as a weight"},
  };
  for (const auto& test : cases) {
    EXPECT_THAT([&] { executor.Forward(test.first); },
                ThrowsMessage<Error>(HasSubstr(test.second)));
  }
}

TEST_P(Binds, ExecutorsOutliveTheirNetworkAndKeepApart) {
  std::vector<Executor> executors;
  {
    Network network = NetworkOf(dense, backend(), {DataShape({1, 2}), weights});
    executors.push_back(network.Bind());
    executors.push_back(network.Bind());
  }
  const Tensor first = executors[0].Forward(row)[0];
  EXPECT_THAT(ElementsOf(executors[1].Forward({{"data", Counting({1, 2})}})[0]), ElementsAre(5));
  EXPECT_THAT(ElementsOf(first), ElementsAre(44));
}

INSTANTIATE_FOR_BACKENDS(Binds);

// The reference back end, but it counts its work and keeps a packed copy of each filter bank.
class CountingBackend final : public Backend {
 public:
  std::string_view name() const override { return "counting"; }

  std::unique_ptr<Kernel> Prepare(const Step& step, Packer& packer) override {
    ++(step.output.is_constant ? folds : kernels);
    if (!Is<prim::Convolution>(step.primitive)) return MakeReferenceKernel(step);
    auto kernel = std::make_unique<Holder>();
    kernel->packed = packer.Packed(1, {}, [&](const void*) {
      ++packs;
      return Counting({1});
    });
    last_packed = kernel->packed;
    return kernel;
  }

  int folds = 0;
  int kernels = 0;
  int packs = 0;
  std::weak_ptr<const Tensor> last_packed;

 private:
  struct Holder final : Kernel {
    void Run(const Arguments& arguments) const override { EXPECT_EQ(arguments.inputs[1], nullptr); }
    std::shared_ptr<const Tensor> packed;
  };
};

class Sharing : public testing::Test {
 protected:
  Network TwoLayers() {
    Scope scope;
    Symbol net = scope.Variable("data");
    for (const char* name : {"a", "b"}) {
      net = scope.Apply("Convolution", {net}, {{"num_filter", 2}, {"kernel", {1, 1}}}, name);
      net = scope.Apply("BatchNorm", {net});
    }
    return NetworkOf(net, counts, {.seed = 1});
  }
  static Given Image(int64_t size) { return DataShape({size, 2, size, size}); }

  std::shared_ptr<CountingBackend> counts = std::make_shared<CountingBackend>();
};

TEST_F(Sharing, AnotherSizeFoldsAndPacksNothing) {
  Network network = TwoLayers();
  network.Bind(Image(1));
  const int folds = counts->folds;
  EXPECT_GT(folds, 0);
  network.Bind(Image(2));
  EXPECT_EQ(counts->folds, folds);
  EXPECT_EQ(counts->packs, 2);
}

TEST_F(Sharing, KeepsOnlyRecentPlans) {
  Network network = TwoLayers();
  const auto is_planned_anew = [&](size_t size) {
    const int before = counts->kernels;
    network.Bind(Image(static_cast<int64_t>(size)));
    return counts->kernels != before;
  };
  for (size_t size = 1; size <= Network::kCachedPlans; ++size) EXPECT_TRUE(is_planned_anew(size));
  EXPECT_FALSE(is_planned_anew(1));
  EXPECT_TRUE(is_planned_anew(Network::kCachedPlans + 1));
  EXPECT_FALSE(is_planned_anew(1));
  EXPECT_TRUE(is_planned_anew(2));
}

TEST_F(Sharing, AWriteRepacksOnlyItsLayerAndFreesTheOldForm) {
  Executor executor = TwoLayers().Bind(Image(2));
  const std::weak_ptr<const Tensor> old_form = counts->last_packed;
  Tensor(executor.drawn_weights().at("b_weight")).mutable_values<float>()[0] = 1;
  executor.Forward();
  EXPECT_EQ(counts->packs, 3);
  EXPECT_TRUE(old_form.expired());
}

}  // namespace
}  // namespace shapewright
