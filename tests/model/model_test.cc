#include "core/model/model.h"

#include <gmock/gmock.h>

#include "core/formats/symbol_json.h"
#include "core/model/binder.h"
#include "tests/support/backends.h"
#include "tests/support/file_bytes.h"

namespace shapewright {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const std::string kDense = R"(import mxnet as mx
net = mx.sym.FullyConnected(mx.sym.Variable('data'), num_hidden=2, name='fc')
)";

const std::string kAdaptive = R"(import mxnet as mx
data = mx.sym.Variable('data')
print('width', data.shape[1])
net = data * data.shape[1]
)";

const std::string kWeights =
    ParamsBytes({SavedArray({2, 3}), SavedArray({2})}, {"arg:fc_weight", "arg:fc_bias"});

Model Open(const std::string& text, const std::string& params = "") {
  OpenOptions options;
  if (!params.empty()) options.params = File::Holding("w.params", params);
  return Model::Open({"net", text}, options);
}

Given Data(ShapeSpec shape) { return {.shapes = {{"data", std::move(shape)}}}; }

std::string OutputShape(const Analysis& analysis) {
  return ToString(analysis.inference.ShapeOf(analysis.graph->outputs[0]).value());
}

std::string ErrorWithWeights(const std::string& params) {
  return ErrorReading([](const File& file) { Open(kDense, std::string(file.bytes)).Infer(); },
                      params);
}

TEST(Model, TellsAScriptFromASymbolByContent) {
  const Analysis scripted = Open(kDense).Infer(Data({"N", 3}));
  EXPECT_EQ(OutputShape(scripted), "(N, 2)");
  EXPECT_EQ(OutputShape(Open(WriteSymbolJson(*scripted.graph)).Infer(Data({5, 3}))), "(5, 2)");
}

TEST(Model, NamesAForeignFile) {
  const std::pair<std::string, const char*> cases[] = {
      {" \n", "an empty file"},
      {"version https://git-lfs.github.com/spec/v1\noid", "a Git LFS pointer"},
      {"\n\n<!DOCTYPE html>", "an HTML page"},
      {"\x08\x08\x12\x07pytorch", "an ONNX model"},
      {"\x80\x04\x95", "a Python pickle"},
      {"\xFF\xFE{", "UTF-16 text"},
      {Packed<uint64_t>({80}) + "{\"w\":", "a safetensors file"},
      {"\x7F"
       "ELF\2\1",
       "binary data of an unknown kind"},
      {kWeights, "a .params file of weights"},
  };
  for (const auto& [bytes, kind] : cases) {
    EXPECT_THAT(ErrorReading([](const File& file) { Model::Open(file); }, bytes),
                testing::StartsWith("f: this is " + std::string(kind) + ", not a symbol JSON"));
  }
}

TEST(Model, RunsItsScriptAgainForEachShape) {
  const Model model = Open(kAdaptive);
  EXPECT_EQ(model.Infer(Data({1, 3})).printed, "width 3\n");
  EXPECT_EQ(model.Infer(Data({1, 5})).printed, "width 5\n");
}

TEST(Model, CallsIntoAScript) {
  const File script = {"net", "import mxnet as mx\ndef make(n): return mx.sym.zeros((n, 2))"};
  EXPECT_EQ(OutputShape(Model::Open(script, {.call = "make(7)"}).Infer()), "(7, 2)");
  EXPECT_THAT(ErrorReading([&](const File&) { Model::Open(script).Infer(); }, ""),
              HasSubstr("the script makes no network"));
}

TEST(Model, KeepsWhatWasPrintedBeforeAConflictOrAnError) {
  const Analysis analysis = Open(R"(import mxnet as mx
print('before')
print(mx.sym.elemwise_add(mx.sym.zeros(2), mx.sym.zeros(3), name='sum').shape)
)")
                                .Infer();
  EXPECT_EQ(analysis.printed, "before\n");
  ASSERT_EQ(analysis.inference.errors.size(), 1U);
  EXPECT_EQ(analysis.inference.errors[0].node, "sum");
  try {
    Open("print('before')\nmissing").Infer();
    ADD_FAILURE() << "no error";
  } catch (const ScriptError& error) {
    EXPECT_EQ(error.printed(), "before\n");
  }
}

TEST(Model, WeightsSettleShapes) {
  const Analysis analysis = Open(kDense, kWeights).Infer(Data({"N", DimSpec()}));
  EXPECT_EQ(ToString(analysis.inference.ShapeOf(0).value()), "(N, 3)");
}

TEST(Model, WeightsThatFitNoInputAreBadInput) {
  EXPECT_EQ(ErrorWithWeights(ParamsBytes({SavedArray({5, 3})}, {"fc_weight"})),
            "w.params: `fc_weight` has the shape (5, 3), but the network needs (2, ?)");
  EXPECT_EQ(
      ErrorWithWeights(ParamsBytes({SavedArray({2, 3})}, {"0.weight"})),
      "w.params has none of the network's weights: it holds `0.weight`, but the network "
      "needs `fc_weight`, `fc_bias`; save a Gluon model with `export`, not `save_parameters`");
}

TEST(Model, AnInputThatDoesNotFitTheWeightsIsAConflict) {
  EXPECT_EQ(Open(kDense, kWeights).Infer(Data({1, 4})).inference.errors.size(), 1U);
}

TEST(Model, TheBatchThatACheckpointHoldsIsNoWeight) {
  const Analysis loss = Open(kDense + "net = mx.sym.SoftmaxOutput(net, name='loss')").Infer();
  const std::string params = ParamsBytes({SavedArray({2, 3}), SavedArray({9, 3}), SavedArray({9})},
                                         {"fc_weight", "data", "loss_label"});
  const Analysis analysis = Open(WriteSymbolJson(*loss.graph), params).Infer(Data({4, 3}));
  EXPECT_EQ(OutputShape(analysis), "(4, 2)");
  EXPECT_THAT(analysis.Json(), HasSubstr(R"("totals": {"parameters": 8,)"));
}

class ModelBinding : public BackendTest {};

TEST_P(ModelBinding, BindsAtEachShapeWithTheFilesWeights) {
  Binder binder(Open(kDense, kWeights), backend());
  const float values[] = {1, 0, 0, 0, 0, 1};
  const Tensor rows = Tensor::FromFloats({2, 3}, values);
  EXPECT_THAT(binder.Bind(Data({2, 3})).Forward({{"data", rows}})[0].values<float>(),
              ElementsAre(2, 6, 4, 8));
  const Tensor row = Tensor::FromFloats({1, 3}, {values, 3});
  EXPECT_THAT(binder.Bind(Data({1, 3})).Forward({{"data", row}})[0].values<float>(),
              ElementsAre(2, 6));
  EXPECT_THROW(binder.Bind(Data({1, 4})), Conflict);
}

TEST_P(ModelBinding, FollowsAScriptWhoseGraphDependsOnTheShape) {
  Binder binder(Open(kAdaptive), backend());
  const float ones[] = {1, 1, 1};
  for (const int width : {2, 3}) {
    const Tensor data = Tensor::FromFloats({1, width}, {ones, static_cast<size_t>(width)});
    EXPECT_THAT(binder.Bind(Data({1, width})).Forward({{"data", data}})[0].values<float>(),
                testing::Each(width));
  }
}

TEST_P(ModelBinding, MissingWeightsWarnInInferenceAndNeedASeedToRun) {
  const Model model = Open(kDense, ParamsBytes({SavedArray({2, 3})}, {"fc_weight"}));
  const std::string message = "w.params lacks 1 of the network's 2 weights: `fc_bias`";
  EXPECT_EQ(model.Infer(Data({1, 3})).inference.warnings.at(0).message, message);
  EXPECT_THAT([&] { Binder(model, backend()).Bind(Data({1, 3})); },
              testing::ThrowsMessage<Error>(message));
  EXPECT_THAT(Binder(model, backend(), {.seed = 1}).Bind(Data({1, 3})).drawn_weights(),
              ElementsAre(testing::Key("fc_bias")));
}

TEST_P(ModelBinding, AnInputThatTheCheckpointHoldsIsStillAnInput) {
  const Model model = Open("import mxnet as mx\nnet = -mx.sym.Variable('data')",
                           ParamsBytes({SavedArray({4})}, {"arg:data"}));
  Executor executor = Binder(model, backend()).Bind(Data({1}));
  const float value[] = {7};
  EXPECT_THAT(executor.Forward({{"data", Tensor::FromFloats({1}, value)}})[0].values<float>(),
              ElementsAre(-7));
}

INSTANTIATE_FOR_BACKENDS(ModelBinding);

}  // namespace
}  // namespace shapewright
