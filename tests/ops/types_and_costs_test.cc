#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <string>
#include <string_view>
#include <vector>

#include "core/infer/inference.h"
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
std::string MultiplyAddsText(std::string_view call, const std::vector<ShapeSpec>& shapes) {
  Given known;
  for (size_t i = 0; i < shapes.size(); ++i)
    known.shapes.emplace_back(fmt::format("i{}", i), shapes[i]);
  const Graph graph = CallOperator(call, shapes.size()).ToGraph();
  return ToString(
      Infer(graph, known).MultiplyAdds(graph, graph.ProducerOf(graph.outputs[0])).value());
}

TEST(MultiplyAdds, CountEachWeightAtEachPosition) {
  // 4 * 4 positions, 8 filters, 3 channels a group, 9 taps.
  EXPECT_EQ(
      MultiplyAddsText("Convolution(kernel=(3,3), num_filter=8, num_group=2)", {{1, 6, 6, 6}}),
      "3456");
  // 5 input positions, 6 channels, 4 filters, 2 taps.
  EXPECT_EQ(MultiplyAddsText("Deconvolution(kernel=(2,), stride=(2,), num_filter=4)", {{1, 6, 5}}),
            "240");
  EXPECT_EQ(MultiplyAddsText("FullyConnected(num_hidden=7, flatten=False)", {{2, 3, 5}}), "210");
  // 5 steps, 2 samples, 4 gates of 4 units, 3 features and 4 units each.
  EXPECT_EQ(MultiplyAddsText("RNN(mode=lstm, state_size=4, num_layers=1)", {{5, 2, 3}}), "1120");
}

TEST(MultiplyAdds, OfProductsAreRowsByDepthByColumns) {
  EXPECT_EQ(MultiplyAddsText("dot(transpose_a=True)", {{3, 2}, {3, 5}}), "30");
  EXPECT_EQ(MultiplyAddsText("batch_dot(transpose_b=True)", {{7, 2, 3}, {7, 5, 3}}), "210");
}

}  // namespace
}  // namespace shapewright
