#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "core/infer/explain/explain.h"
#include "core/ops/mxnet/remedies.h"
#include "core/symbol/scope.h"
#include "tests/support/evaluate.h"

namespace shapewright {
namespace {

constexpr int kGraphs = 150;

// Grows networks over `data` that work at one size, and so at some sizes and not at others.
class RandomNetwork {
 public:
  explicit RandomNetwork(unsigned seed) : random_(seed) {
    witness = {{"N", Pick(1, 3)}, {"H", Pick(6, 20)}, {"W", Pick(6, 20)}};
    tensors_.push_back(scope_.Variable("data"));
    for (int tries = 0; tries < 60 && tensors_.size() < 10; ++tries) {
      if (const Symbol layer = Layer(); Works(layer)) tensors_.push_back(layer);
    }
  }

  static Given At(const SizeValues& sizes) {
    return {.shapes = {{"data", {sizes.at("N"), 4, sizes.at("H"), sizes.at("W")}}}};
  }

  Graph Sound() const { return Symbol::Group(tensors_).ToGraph(); }

  Graph Broken() {
    while (true) {
      const Symbol layer = Layer();
      if (Works(layer)) continue;
      std::vector<Symbol> all = tensors_;
      all.push_back(layer);
      return Symbol::Group(all).ToGraph();
    }
  }

  int Pick(int low, int high) { return low + static_cast<int>(random_() % (high - low + 1)); }

  SizeValues witness;

 private:
  bool Works(const Symbol& symbol) const {
    return Infer(symbol.ToGraph(), At(witness)).errors.empty();
  }
  Symbol Any() { return tensors_[Pick(0, static_cast<int>(tensors_.size()) - 1)]; }

  Symbol Layer() {
    const Symbol x = Any();
    const int kernel = Pick(1, 4);
    const int stride = Pick(1, 3);
    const int pad = Pick(0, kernel / 2);
    const std::initializer_list<TupleItem> kernels = {kernel, Pick(0, 1) == 0 ? kernel : 3};
    switch (Pick(0, 17)) {
      case 0:
      case 1:
        return scope_.Apply("Convolution", {x},
                            {{"kernel", kernels},
                             {"stride", {stride, stride}},
                             {"pad", {pad, pad}},
                             {"num_filter", 4}});
      case 2:
        return scope_.Apply("Pooling", {x},
                            {{"kernel", kernels},
                             {"stride", {stride, stride}},
                             {"pooling_convention", Pick(0, 1) == 0 ? "full" : "valid"}});
      case 3:
        return scope_.Apply("Deconvolution", {x},
                            {{"kernel", kernels},
                             {"stride", {stride, stride}},
                             {"pad", {pad, pad}},
                             {"num_filter", 4}});
      case 4:
        return scope_.Apply("UpSampling", {x}, {{"scale", 2}, {"sample_type", "nearest"}});
      case 5:
      case 6:
        return scope_.Apply("Concat", {x, Any()}, {{"dim", Pick(1, 3)}});
      case 7:
      case 8:
        return scope_.Apply("elemwise_add", {x, Any()});
      case 9:
        return scope_.Apply("broadcast_mul", {x, Any()});
      case 10:
        return scope_.Apply("Reshape", {x}, {{"shape", {0, 0, -1, Pick(1, 4)}}});
      case 11:
        return scope_.Apply("Reshape", {x}, {{"shape", {-1, 4, Pick(1, 3), Pick(1, 3)}}});
      case 12:
        return scope_.Apply("SwapAxis", {x}, {{"dim1", Pick(0, 2)}, {"dim2", 3}});
      case 13:
        return scope_.Apply(
            "slice", {x}, {{"begin", {0, 0, Pick(-4, 4)}}, {"end", {"None", "None", Pick(-3, 9)}}});
      case 14:
        return scope_.Apply("split", {x}, {{"axis", Pick(1, 3)}, {"num_outputs", stride}})[0];
      case 15:
        return scope_.Apply("batch_dot", {x, Any()}, {{"transpose_b", Pick(0, 1) == 0}});
      case 16:
        return scope_.Apply("max", {x}, {{"axis", Pick(0, 3)}, {"keepdims", true}});
      default:
        const Symbol weight = scope_.Variable("saved" + std::to_string(scope_.node_count()),
                                              {.shape = ShapeSpec{3, 4 * Pick(1, 4) * Pick(1, 4)}});
        return scope_.Apply("FullyConnected", {x, weight}, {{"num_hidden", 3}});
    }
  }

  std::mt19937 random_;
  Scope scope_;
  std::vector<Symbol> tensors_;
};

const Given kSymbolic = {.shapes = {{"data", {"N", 4, "H", "W"}}}};

std::optional<Ints> Evaluate(const Inference& inference, ValueId value, const Evaluator& sizes) {
  Ints numbers;
  for (const Dim dim : Dims(inference.ShapeOf(value).value())) {
    const std::optional<int64_t> number = sizes.ValueOf(ToString(dim));
    if (!number) return std::nullopt;
    numbers.push_back(*number);
  }
  return numbers;
}

// The same nodes in another order in which each comes after its inputs.
Graph Shuffled(const Graph& graph, RandomNetwork& random, std::vector<ValueId>& new_values) {
  constexpr ValueId kNotYet = UINT32_MAX;
  new_values.assign(graph.value_count(), kNotYet);
  Graph shuffled;
  while (shuffled.nodes().size() < graph.nodes().size()) {
    Node node = graph.node(random.Pick(0, static_cast<int>(graph.nodes().size()) - 1));
    for (ValueId& input : node.inputs) input = new_values[input];
    if (new_values[node.first_output] != kNotYet || std::ranges::count(node.inputs, kNotYet) > 0)
      continue;
    const ValueId first = shuffled.node(shuffled.Add(node)).first_output;
    for (uint32_t i = 0; i < node.output_count(); ++i)
      new_values[node.first_output + i] = first + i;
  }
  return shuffled;
}

// Some of the true dims of some tensors, and never all of the data's.
Given SomeOf(const Graph& graph, const Inference& truth, RandomNetwork& random) {
  Given given;
  for (ValueId value = 0; value < graph.value_count(); ++value) {
    if (random.Pick(0, graph.NameOf(value) == "data" ? 1 : 5) != 0) continue;
    ShapeSpec shape = ToShapeSpec(ToInts(truth.ShapeOf(value).value()));
    for (int hidden = graph.NameOf(value) == "data" ? 2 : random.Pick(0, 1); hidden > 0; --hidden) {
      shape[random.Pick(0, static_cast<int>(shape.size()) - 1)] = DimSpec();
    }
    given.shapes.emplace_back(graph.NameOf(value), shape);
  }
  return given;
}

TEST(RandomGraphs, SymbolicShapesAndRequirementsAgreeWithEveryConcreteSize) {
  int refused = 0;
  for (int seed = 0; seed < kGraphs; ++seed) {
    RandomNetwork network(seed);
    std::vector<ValueId> moved;
    const Graph graph = network.Sound();
    const Inference symbolic = Infer(graph, kSymbolic);
    const Inference reordered = Infer(Shuffled(graph, network, moved), kSymbolic);
    ASSERT_TRUE(symbolic.complete && reordered.complete) << "seed " << seed;
    for (int point = 0; point < 40; ++point) {
      SizeValues sizes = network.witness;
      for (int changes = point % 3 + 1; changes > 0; --changes) {
        std::next(sizes.begin(), network.Pick(0, 2))->second = network.Pick(1, 24);
      }
      SCOPED_TRACE(testing::Message()
                   << "seed " << seed << " at " << testing::PrintToString(sizes));
      const Inference concrete = Infer(graph, RandomNetwork::At(sizes));
      const Evaluator first(symbolic, sizes);
      const Evaluator second(reordered, sizes);
      ASSERT_EQ(first.MeetsRequirements(), concrete.errors.empty());
      ASSERT_EQ(second.MeetsRequirements(), concrete.errors.empty());
      refused += concrete.errors.empty() ? 0 : 1;
      for (ValueId value = 0;
           concrete.errors.empty() && point % 4 == 0 && value < graph.value_count(); ++value) {
        ASSERT_EQ(Evaluate(symbolic, value, first), ToInts(concrete.ShapeOf(value).value()));
        ASSERT_EQ(Evaluate(reordered, moved[value], second),
                  ToInts(concrete.ShapeOf(value).value()));
      }
    }
  }
  EXPECT_GT(refused, kGraphs * 10);
}

TEST(RandomGraphs, HiddenDimsAreNeverFilledInWronglyAndOrderMakesNoDifference) {
  int recovered = 0;
  for (int seed = 0; seed < kGraphs; ++seed) {
    RandomNetwork network(seed);
    const Graph graph = network.Sound();
    const Inference truth = Infer(graph, RandomNetwork::At(network.witness));
    for (int round = 0; round < 4; ++round) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << " round " << round);
      const Given given = SomeOf(graph, truth, network);
      std::vector<ValueId> moved;
      const Inference partial = Infer(graph, given);
      const Inference reordered = Infer(Shuffled(graph, network, moved), given);
      ASSERT_TRUE(partial.errors.empty()) << partial.errors[0].message;
      ASSERT_TRUE(reordered.errors.empty()) << reordered.errors[0].message;
      for (ValueId value = 0; value < graph.value_count(); ++value) {
        const auto shape = partial.ShapeOf(value);
        const auto other = reordered.ShapeOf(moved[value]);
        ASSERT_EQ(shape.has_value(), other.has_value());
        if (!shape || !other) continue;
        const std::span<const Dim> right = truth.ShapeOf(value).value();
        ASSERT_EQ(shape->size(), right.size());
        for (size_t axis = 0; axis < right.size(); ++axis) {
          const Dim dim = (*shape)[axis];
          ASSERT_EQ(dim.is_constant(), (*other)[axis].is_constant())
              << graph.NameOf(value) << ToString(*shape) << ToString(*other);
          ASSERT_TRUE(!dim.is_constant() || (dim == right[axis] && (*other)[axis] == dim));
        }
      }
      const auto data = partial.ShapeOf(FindValue(graph, "data"));
      recovered += data && AllConstant(*data) ? 1 : 0;
    }
  }
  EXPECT_GT(recovered, kGraphs);
}

TEST(RandomGraphs, EveryOfferedFixWorksAndEveryDimHasAStory) {
  const Remedies& remedies = mxnet::OperatorRemedies();
  int offered = 0;
  for (int seed = 0; seed < kGraphs; ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    RandomNetwork network(seed);
    const Graph graph = network.Broken();
    const Given given = RandomNetwork::At(network.witness);
    const Inference inference = Diagnose(graph, given, remedies);
    ASSERT_EQ(inference.errors.size(), 1);
    for (const Fix& fix : inference.errors[0].fixes) {
      Graph mended = graph;
      Given changed = given;
      std::string value = fix.value;
      std::erase(value, '\'');
      if (graph.node(fix.node_id).is_variable()) {
        changed.shapes.emplace_back(fix.node, ParseShapeSpec(value));
      } else {
        mended.SetOperation(
            fix.node_id, remedies.Edit(*graph.node(fix.node_id).operation, fix.attribute, value));
      }
      ASSERT_TRUE(Infer(mended, changed).complete) << fix.message;
      ++offered;
    }
    const Graph sound = network.Sound();
    for (const DimStory& story :
         Why(sound, kSymbolic, remedies, sound.outputs.back()).value_or(std::vector<DimStory>(1))) {
      ASSERT_FALSE(story.steps.empty());
    }
  }
  EXPECT_GT(offered, kGraphs);
}

}  // namespace
}  // namespace shapewright
