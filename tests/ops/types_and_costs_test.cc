#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <string>
#include <string_view>
#include <vector>

#include "core/infer/inference.h"
#include "core/infer/rule.h"
#include "tests/support/operator_cases.h"

namespace shapewright {
namespace {

// The dtypes of the inputs and the outputs, from those of the inputs, of which `?` is open.
std::string TypesText(std::string_view call, std::string_view given) {
  const std::vector<std::string> dtypes = SplitOutsideBrackets(given, ' ');
  Given known;
  for (size_t i = 0; i < dtypes.size(); ++i) {
    if (const auto dtype = DTypeNamed(dtypes[i]))
      known.dtypes.emplace_back(fmt::format("i{}", i), *dtype);
  }
  const Graph graph = CallOperator(call, dtypes.size()).ToGraph();
  const Inference inference = Infer(graph, known);
  if (!inference.errors.empty()) return "conflict";
  std::vector<std::string_view> names;
  for (ValueId value = 0; value < graph.value_count(); ++value) {
    names.push_back(NameOf(inference.TypeOf(value).value()));
  }
  return fmt::format("{}", fmt::join(names, " "));
}

TEST(OperatorTypes, FollowTheData) {
  EXPECT_EQ(TypesText("FullyConnected(num_hidden=2)", "? float16 ?"),
            "float16 float16 float16 float16");
  EXPECT_EQ(TypesText("broadcast_greater", "int32 ?"), "int32 int32 int32");
  EXPECT_EQ(TypesText("argmax", "float64"), "float64 float64");
  EXPECT_EQ(TypesText("elemwise_add", "float32 float64"), "conflict");
}

TEST(OperatorTypes, HalfPrecisionBatchNormKeepsSingleStatistics) {
  EXPECT_EQ(TypesText("BatchNorm", "float16 ? ? ? ?"),
            "float16 float32 float32 float32 float32 float16");
}

TEST(OperatorTypes, MixedPrecisionConvertsOnlyNarrowFloats) {
  EXPECT_EQ(TypesText("amp_cast(dtype=float16)", "?"), "float32 float16");
  EXPECT_EQ(TypesText("amp_cast(dtype=float16)", "int32"), "int32 int32");
  EXPECT_EQ(TypesText("amp_cast(dtype=float16)", "float64"), "float64 float64");
}

TEST(OperatorTypes, IndicesAreFree) {
  EXPECT_EQ(TypesText("take", "float16 int64"), "float16 int64 float16");
  EXPECT_EQ(TypesText("where", "uint8 float64 ?"), "uint8 float64 float64 float64");
}

TEST(OperatorTypes, EmbeddingsAttributeIsOnlyADefault) {
  const std::string call = "Embedding(input_dim=2, output_dim=2, dtype=float16)";
  EXPECT_EQ(TypesText(call, "int32 ?"), "int32 float16 float16");
  EXPECT_EQ(TypesText(call, "int32 float64"), "int32 float64 float64");
}

TEST(OperatorTypes, SomeOutputsHaveTheirOwn) {
  EXPECT_EQ(TypesText("shape_array", "float16"), "float16 int64");
  EXPECT_EQ(TypesText("topk(ret_typ=both)", "float64"), "float64 float64 float32");
  EXPECT_EQ(TypesText("random_randint(low=0, high=2)", ""), "int32");
}

// The inputs past `shapes` are left for the operator to settle.
class InferredCall {
 public:
  InferredCall(std::string_view call, const std::vector<ShapeSpec>& shapes)
      : graph_(CallOperator(call, shapes.size()).ToGraph()) {
    Given known;
    for (size_t i = 0; i < shapes.size(); ++i)
      known.shapes.emplace_back(fmt::format("i{}", i), shapes[i]);
    inference_ = Infer(graph_, known);
  }

  std::string MultiplyAdds() const {
    return ToString(inference_.MultiplyAdds(graph_, Node()).value());
  }

  // "axis: span by stride/spread" for each axis.
  std::string Footprints() const {
    const Dims input(inference_.ShapeOf(0).value());
    const Dims output(inference_.ShapeOf(graph_.outputs[0]).value());
    std::vector<std::string> texts;
    for (const Footprint& each :
         inference_.RuleOf(graph_, Node())->FootprintsOf({{&input, 1}, {&output, 1}})) {
      texts.push_back(fmt::format("{}: {} by {}/{}", each.axis, ToString(each.span),
                                  ToString(each.stride), ToString(each.spread)));
    }
    return fmt::format("{}", fmt::join(texts, ", "));
  }

 private:
  NodeId Node() const { return graph_.ProducerOf(graph_.outputs[0]); }

  Graph graph_;
  Inference inference_;
};

TEST(MultiplyAdds, CountEachWeightAtEachPosition) {
  // 4 * 4 positions, 8 filters, 3 channels a group, 9 taps.
  EXPECT_EQ(InferredCall("Convolution(kernel=(3,3), num_filter=8, num_group=2)", {{1, 6, 6, 6}})
                .MultiplyAdds(),
            "3456");
  // 5 input positions, 6 channels, 4 filters, 2 taps.
  EXPECT_EQ(InferredCall("Deconvolution(kernel=(2,), stride=(2,), num_filter=4)", {{1, 6, 5}})
                .MultiplyAdds(),
            "240");
  EXPECT_EQ(InferredCall("FullyConnected(num_hidden=7, flatten=False)", {{2, 3, 5}}).MultiplyAdds(),
            "210");
  // 5 steps, 2 samples, 4 gates of 4 units, 3 features and 4 units each.
  EXPECT_EQ(InferredCall("RNN(mode=lstm, state_size=4, num_layers=1)", {{5, 2, 3}}).MultiplyAdds(),
            "1120");
}

TEST(MultiplyAdds, OfProductsAreRowsByDepthByColumns) {
  EXPECT_EQ(InferredCall("dot(transpose_a=True)", {{3, 2}, {3, 5}}).MultiplyAdds(), "30");
  EXPECT_EQ(InferredCall("batch_dot(transpose_b=True)", {{7, 2, 3}, {7, 5, 3}}).MultiplyAdds(),
            "210");
}

TEST(Footprints, OfWindowsAreTheirSpanAndStride) {
  EXPECT_EQ(InferredCall(
                "Convolution(kernel=(3,1), dilate=(2,1), stride=(1,2), num_filter=1, layout=NHWC)",
                {{1, 9, 9, 1}})
                .Footprints(),
            "1: 5 by 1/1, 2: 1 by 2/1");
  EXPECT_EQ(InferredCall("Pooling(global_pool=True)", {{1, 1, "W"}}).Footprints(), "2: W by W/1");
  // The bins of 5 into 3 are [0, 2), [1, 4) and [3, 5).
  EXPECT_EQ(
      InferredCall("_contrib_AdaptiveAvgPooling2D(output_size=3)", {{1, 1, 5, 6}}).Footprints(),
      "2: 3 by 5/3, 3: 2 by 6/3");
}

TEST(Footprints, OfEnlargementsAreSpread) {
  EXPECT_EQ(InferredCall("Deconvolution(kernel=(4,), stride=(2,), num_filter=1)", {{1, 1, 5}})
                .Footprints(),
            "2: 2 by 1/2");
  EXPECT_EQ(InferredCall("UpSampling(scale=3, sample_type=nearest)", {{1, 1, 5, 5}}).Footprints(),
            "2: 1 by 1/3, 3: 1 by 1/3");
  EXPECT_EQ(
      InferredCall("_contrib_BilinearResize2D(height=9, width=3)", {{1, 1, 5, 5}}).Footprints(),
      "2: 2 by 4/8, 3: 2 by 4/2");
}

}  // namespace
}  // namespace shapewright
