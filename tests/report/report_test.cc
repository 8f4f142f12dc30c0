#include "core/report/report.h"

#include <gmock/gmock.h>

#include "core/report/summary.h"
#include "core/symbol/scope.h"

namespace shapewright {
namespace {

using testing::HasSubstr;

class Report : public testing::Test {
 protected:
  Symbol Input(std::string name, ShapeSpec shape) {
    return scope_.Variable(std::move(name), {.shape = std::move(shape)});
  }
  Symbol Dense(std::vector<Symbol> inputs, int width, std::string name) {
    return scope_.Apply("FullyConnected", std::move(inputs),
                        {{"num_hidden", width}, {"no_bias", true}}, std::move(name));
  }
  static std::string Table(const Symbol& net) {
    const Graph graph = net.ToGraph();
    return TableReport(graph, Infer(graph));
  }
  static int64_t Parameters(const Symbol& net, const TensorMap& weights = {}) {
    const Graph graph = net.ToGraph();
    return Summarize(graph, Infer(graph), weights).parameters.known.value();
  }

  Scope scope_;
};

TEST_F(Report, TableHasARowForEachLayerAndTotalsAsFormulas) {
  const Symbol conv = scope_.Apply("Convolution", {Input("data", {"N", 3, 12, 12})},
                                   {{"kernel", {3, 3}}, {"num_filter", 8}}, "conv");
  const Symbol norm = scope_.Apply("BatchNorm", {conv}, {}, "norm");
  const Symbol both = scope_.Apply("Concat", {norm, conv}, {}, "both");
  // conv: 8 * 27 + 8 parameters, and 800 outputs of 27 products. fc: 1600 * 10 of each.
  EXPECT_EQ(
      Table(scope_.Apply("SoftmaxOutput", {Dense({both}, 10, "fc")}, {}, "loss")),
      R"(layer       operator        input               output           parameters  multiply-adds  receptive field
data        input                               (N, 3, 12, 12)
conv        Convolution     (N, 3, 12, 12)      (N, 8, 10, 10)          224     21,600 * N            3 x 3
norm        BatchNorm       (N, 8, 10, 10)      (N, 8, 10, 10)           16                           3 x 3
both        Concat          2 x (N, 8, 10, 10)  (N, 16, 10, 10)                                       3 x 3
fc          FullyConnected  (N, 16, 10, 10)     (N, 10)              16,000     16,000 * N              all
loss_label  label                               (N,)
loss        SoftmaxOutput   (N, 10)             (N, 10)                                                 all

output            loss_output (N, 10)
layers            5
parameters        16,240
auxiliary states  16
multiply-adds     37,600 * N
peak activations  12,800 * N bytes
)");
}

TEST_F(Report, ATotalKeepsItsLayersFactors) {
  Symbol net = Input("data", {1, 1, "H", "W"});
  for (const int kernel : {3, 1, 3}) {
    net = scope_.Apply("Convolution", {net}, {{"kernel", {kernel, kernel}}, {"num_filter", 1}});
  }
  EXPECT_THAT(Table(net),
              HasSubstr("multiply-adds     10 * (H - 2) * (W - 2) + 9 * (H - 4) * (W - 4)\n"));
}

TEST_F(Report, TableShowsWhatIsNotSettledAsAQuestionMark) {
  EXPECT_THAT(Table(Dense({scope_.Variable("x")}, 3, "fc")),
              HasSubstr("\nfc     FullyConnected  ?      (?, 3)           ?              ?\n"));
}

TEST_F(Report, SharedWeightsCountOnce) {
  const Symbol weight = scope_.Variable("w");
  const Symbol net = Dense({Dense({Input("x", {2, 4}), weight}, 4, "a"), weight}, 4, "b");
  EXPECT_EQ(Table(net), R"(layer  operator        input   output  parameters  multiply-adds
x      input                   (2, 4)
a      FullyConnected  (2, 4)  (2, 4)          16             32
b      FullyConnected  (2, 4)  (2, 4)      shared             32

output            b_output (2, 4)
layers            2
parameters        16
multiply-adds     64
peak activations  64 bytes
)");
}

TEST_F(Report, AWeightMayReachItsLayerThroughOperatorsThatLearnNothing) {
  const Symbol weight = scope_.Apply("relu", {scope_.Variable("w")});
  EXPECT_EQ(Parameters(Dense({Input("x", {2, 4}), weight}, 3, "a")), 12);
  // Here `z` is an input of the branch that computes the weight.
  const Symbol computed = Dense({Input("z", {3, 5})}, 4, "b");
  EXPECT_EQ(Parameters(Dense({Input("x", {2, 4}), computed}, 3, "a")), 20);
}

TEST_F(Report, WhatACheckpointHoldsIsAParameter) {
  const Symbol net = scope_.Apply("broadcast_mul", {Input("x", {2, 4}), Input("scale", {4})});
  EXPECT_EQ(Parameters(net), 0);
  EXPECT_EQ(Parameters(net, {{"scale", Tensor(DType::kFloat32, {4})}}), 4);
}

TEST_F(Report, TotalsSayWhatTheyLeaveOut) {
  const Symbol known = Dense({Input("x", {2, 4})}, 3, "a");
  const Symbol huge = Dense({Input("y", {int64_t{1} << 40, 1 << 20})}, 1 << 20, "b");
  const Symbol both[] = {known, huge};
  EXPECT_THAT(Table(Symbol::Group(both)),
              HasSubstr("multiply-adds     at least 24 (not known for 1 layer)\n"));
}

TEST_F(Report, TableEndsWithTheRequirements) {
  const Symbol halves = scope_.Apply("SliceChannel", {Input("x", {1, "C"})}, {{"num_outputs", 2}});
  EXPECT_THAT(Table(halves), testing::ContainsRegex("\nrequires +C is (even|a multiple of 2)\n$"));
}

TEST_F(Report, TableMarksTheLayerAtFault) {
  const Symbol sum = scope_.Apply("elemwise_add", {Input("a", {2}), Input("b", {3})}, {}, "sum");
  EXPECT_THAT(Table(sum), testing::ContainsRegex(
                              "\nsum +elemwise_add +\\(2,\\) [^\n]* <- conflict\n +\\(3,\\)\n"));
}

TEST_F(Report, TableAlignsWideNamesAndDisarmsControls) {
  const std::string long_name(70, 'n');
  const Symbol inner = scope_.Apply("relu", {Input("入力層", {2})}, {}, "a\x1B\n");
  EXPECT_THAT(Table(scope_.Apply("relu", {inner}, {}, long_name)),
              HasSubstr("\n入力層   input            (2,)\n"
                        "a\\x1b\\n  relu      (2,)   (2,)\n" +
                        long_name + "  relu  (2,)  (2,)\n"));
}

TEST_F(Report, MarkdownKeepsNamesAsText) {
  const Graph graph = Dense({Input("x_1", {"N", 400})}, 3, "_a|<b>*").ToGraph();
  EXPECT_THAT(
      MarkdownReport(graph, Infer(graph)),
      testing::StartsWith(
          R"(| layer | operator | input | output | parameters | multiply-adds | receptive field |
|---|---|---|---|--:|--:|--:|
| x_1 | input |  | (N, 400) |  |  |  |
| \_a\|\<b\>\* | FullyConnected | (N, 400) | (N, 3) | 1,200 | 1,200 * N |  |

| network | |
|---|---|
)"));
}

TEST_F(Report, CsvHasPlainNumbersAndNoFormulas) {
  const Graph graph = Dense({Input("a\"b", {2, 400})}, 3, "=1+1").ToGraph();
  EXPECT_EQ(CsvReport(graph, Infer(graph)),
            "layer,operator,input,output,parameters,multiply-adds,receptive field\n"
            "\"a\"\"b\",input,,\"(2, 400)\",0,0,\n"
            "'=1+1,FullyConnected,\"(2, 400)\",\"(2, 3)\",1200,2400,\n");
}

TEST_F(Report, Json) {
  const Graph graph = Dense({Input("x", {"N", 4})}, 3, "fc").ToGraph();
  EXPECT_EQ(JsonReport(graph, Infer(graph), {.printed = "hi\n"}), R"({
  "complete": true,
  "symbols": ["N"],
  "requires": [],
  "requires_in_words": [],
  "bounds": [],
  "definitions": [],
  "outputs": ["fc_output"],
  "tensors": [
    {"name": "x", "kind": "input", "op": null, "node": "x", "shape": ["N", 4], "dtype": "float32"},
    {"name": "fc_weight", "kind": "parameter", "op": null, "node": "fc_weight", "shape": [3, 4], "dtype": "float32"},
    {"name": "fc_output", "kind": "output", "op": "FullyConnected", "node": "fc", "shape": ["N", 3], "dtype": "float32"}
  ],
  "layers": [
    {"name": "fc", "op": "FullyConnected", "inputs": [0, 1], "outputs": [2], "parameters": 12, "multiply_adds": "12 * N", "receptive_field": null, "location": null}
  ],
  "totals": {"parameters": 12, "auxiliary": 0, "multiply_adds": "12 * N", "peak_activation_bytes": "28 * N"},
  "errors": [],
  "warnings": [],
  "printed": "hi\n"
}
)");
}

TEST_F(Report, JsonHasNullForAnOpenRank) {
  const Graph graph = scope_.Apply("relu", {scope_.Variable("x")}).ToGraph();
  const std::string json = JsonReport(graph, Infer(graph));
  EXPECT_THAT(json, HasSubstr(R"("complete": false)"));
  EXPECT_THAT(json, HasSubstr(R"("node": "x", "shape": null)"));
}

TEST_F(Report, DotHasShapesOnItsEdgesAndQuotesNames) {
  const Graph graph = Dense({Input("x", {"N", 4})}, 3, R"("]\N&lt;)").ToGraph();
  EXPECT_EQ(DotReport(graph, Infer(graph)), R"dot(digraph network {
  node [shape=box, style=rounded, fontname="Helvetica"];
  edge [fontname="Helvetica", fontsize=10];
  n0 [label="x", shape=ellipse];
  n2 [label="\"]\\N&amp;lt;\nFullyConnected"];
  n0 -> n2 [label=" (N, 4)"];
  o0 [label="\"]\\N&amp;lt;_output", shape=plain];
  n2 -> o0 [label=" (N, 3)"];
}
)dot");
}

TEST_F(Report, DebugStringHasShapesAndDTypes) {
  const Graph graph =
      scope_.Apply("Cast", {Input("x", {"N"})}, {{"dtype", "int32"}}, "c").ToGraph();
  EXPECT_EQ(DebugString(graph, Infer(graph)),
            "Symbol Outputs:\n"
            "\toutput[0]=c(0) shape=(N,) int32\n"
            "Variable:x shape=(N,)\n"
            "--------------------\n"
            "Op:Cast, Name=c\n"
            "Inputs:\n"
            "\targ[0]=x(0) shape=(N,)\n"
            "Attrs:\n"
            "\tdtype=int32\n"
            "Outputs:\n"
            "\tout[0]=c(0) shape=(N,) int32\n");
}

}  // namespace
}  // namespace shapewright
