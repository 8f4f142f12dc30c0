#include <gmock/gmock.h>

#include <algorithm>
#include <random>

#include "core/dims/pool.h"
#include "core/dims/substitute.h"
#include "core/report/report.h"
#include "core/report/summary.h"
#include "core/symbol/scope.h"

namespace shapewright {
namespace {

using testing::HasSubstr;

class Costs : public testing::Test {
 protected:
  Symbol Image(ShapeSpec shape = {1, 3, 227, 227}) {
    return scope_.Variable("data", {.shape = std::move(shape)});
  }
  Symbol Conv(const Symbol& x, int kernel, int stride = 1, int pad = 0, int filters = 4) {
    return scope_.Apply("Convolution", {x},
                        {{"kernel", {kernel, kernel}},
                         {"stride", {stride, stride}},
                         {"pad", {pad, pad}},
                         {"num_filter", filters}});
  }
  Symbol Pool(const Symbol& x) {
    return scope_.Apply("Pooling", {x}, {{"kernel", {3, 3}}, {"stride", {2, 2}}});
  }
  static std::string FieldOf(const Symbol& net) {
    const Graph graph = net.ToGraph();
    const Inference inference = Infer(graph);
    const ReceptiveField field = Summarize(graph, inference, {}).layers.back().field;
    return field.reach == Reach::kWindow       ? ToString(field.sizes)
           : field.reach == Reach::kEverything ? "all"
                                               : "none";
  }

  Scope scope_;
};

TEST_F(Costs, AlexNetsFieldsAreThePublishedOnes) {
  const Symbol second = Conv(Pool(Conv(Image({"N", 3, "H", "W"}), 11, 4)), 5, 1, 2);
  EXPECT_EQ(FieldOf(second), "(51, 51)");
  const Symbol last = Pool(Conv(Conv(Conv(Pool(second), 3, 1, 1), 3, 1, 1), 3, 1, 1));
  EXPECT_EQ(FieldOf(last), "(195, 195)");
  EXPECT_EQ(FieldOf(scope_.Apply("FullyConnected", {scope_.Apply("Flatten", {last})},
                                 {{"num_hidden", 9}})),
            "all");
  EXPECT_EQ(FieldOf(scope_.Apply("Pooling", {last}, {{"global_pool", true}})), "all");
}

TEST_F(Costs, AMergeTakesTheLargestFieldButACropKeepsItsOwn) {
  const Symbol data = Image();
  const Symbol tall =
      scope_.Apply("Convolution", {data}, {{"kernel", {7, 1}}, {"pad", {3, 0}}, {"num_filter", 4}});
  EXPECT_EQ(FieldOf(scope_.Apply("Concat", {tall, Conv(data, 3, 1, 1), data})), "(7, 3)");
  EXPECT_EQ(FieldOf(scope_.Apply("Crop", {Conv(data, 3), Conv(data, 9)})), "(3, 3)");
}

TEST_F(Costs, UpsamplingMakesLaterWindowsFiner) {
  const Symbol up =
      scope_.Apply("UpSampling", {Conv(Image(), 4, 4)}, {{"scale", 2}, {"sample_type", "nearest"}});
  EXPECT_EQ(FieldOf(Conv(up, 3)), "(8, 8)");
}

TEST_F(Costs, AFieldIsNotGuessedOnceItsAxesMove) {
  const Symbol conv = Conv(Image(), 3);
  EXPECT_EQ(FieldOf(Conv(scope_.Apply("transpose", {conv}, {{"axes", {0, 2, 3, 1}}}), 3)), "none");
  EXPECT_EQ(FieldOf(Conv(scope_.Apply("repeat", {conv}, {{"repeats", 2}, {"axis", 2}}), 3)),
            "none");
}

TEST_F(Costs, AShortcutStaysAliveAcrossItsBlock) {
  const Symbol data = Image({"N", 4, 10, 10});
  const Symbol body = Conv(Conv(data, 1, 1, 0, 16), 1);
  const Graph graph = scope_.Apply("elemwise_add", {body, data}).ToGraph();
  // At the second convolution: 4 + 16 + 4 maps of 100 floats.
  EXPECT_THAT(TableReport(graph, Infer(graph)), HasSubstr("peak activations  9,600 * N bytes\n"));
}

TEST_F(Costs, TheTableLeavesOutPeaksOfTinyImagesAndSaysSo) {
  Symbol net = Image({"N", 8, "H", "H"});
  for (const int filters : {16, 32, 64, 128}) net = Conv(net, 3, 2, 1, filters);
  const Graph graph = net.ToGraph();
  EXPECT_THAT(
      TableReport(graph, Infer(graph)),
      HasSubstr(
          "peak activations  32 * N * H * H + 64 * N * ((H + 1) // 2) * ((H + 1) // 2) bytes\n"
          "                  where H >= 16\n"));
  EXPECT_THAT(JsonReport(graph, Infer(graph)),
              HasSubstr(R"("peak_activation_bytes": "max(32 * N)"));
}

// Looks at every value at every node.
int64_t PeakByBruteForce(const Graph& graph, const Inference& inference) {
  int64_t peak = 0;
  const auto nodes = graph.nodes();
  for (NodeId now = 0; now < nodes.size(); ++now) {
    int64_t alive = 0;
    for (ValueId value = 0; value < graph.value_count(); ++value) {
      const NodeId producer = graph.ProducerOf(value);
      if (producer > now || (nodes[producer].is_variable() && nodes[producer].name != "data"))
        continue;
      const bool is_needed = producer == now || value == graph.outputs[0] ||
                             std::ranges::any_of(nodes.subspan(now), [&](const Node& node) {
                               return std::ranges::count(node.inputs, value) > 0;
                             });
      if (is_needed) alive += 4 * Product(inference.ShapeOf(value).value()).value();
    }
    peak = std::max(peak, alive);
  }
  return peak;
}

TEST_F(Costs, ThePeaksFormulaIsRightAtEverySize) {
  std::mt19937 random(4);
  const auto upto = [&](int most) { return 1 + static_cast<int>(random() % most); };
  int compared = 0;
  for (int trial = 0; trial < 40; ++trial) {
    Symbol net = Image({"N", 3, "H", "W"});
    for (int depth = upto(6); depth > 0; --depth) {
      const Symbol next = Conv(net, upto(3), upto(2), upto(2) - 1, upto(40));
      net = upto(3) > 1
                ? next
                : scope_.Apply("Concat", {net, Conv(Conv(net, 3, 1, 0, upto(40)), 3, 1, 2)});
    }
    const Graph graph = net.ToGraph();
    const Inference symbolic = Infer(graph);
    const PeakActivations peak = Summarize(graph, symbolic, {}).peak_bytes;
    for (int sample = 0; sample < 30; ++sample) {
      const int most = sample % 2 == 0 ? 20 : 300;
      const Given given = {.sizes = {{"H", upto(most)}, {"N", upto(3)}, {"W", upto(most)}}};
      const Inference concrete = Infer(graph, given);
      if (!concrete.errors.empty()) continue;
      const auto size_of = [&](const Atom* atom) {
        return Dim(
            given.sizes[std::string_view("HNW").find(symbolic.pool->NameOf(atom->symbol))].second);
      };
      int64_t greatest = 0;
      for (const Tally& bytes : peak.candidates)
        greatest = std::max(greatest, Substitute(bytes.known, size_of).value());
      ASSERT_EQ(greatest, PeakByBruteForce(graph, concrete)) << "trial " << trial;
      ++compared;
    }
  }
  EXPECT_GT(compared, 600);
}

}  // namespace
}  // namespace shapewright
