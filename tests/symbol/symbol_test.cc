#include "core/symbol/symbol.h"

#include <gmock/gmock.h>

#include "core/runtime/executor.h"
#include "core/symbol/arithmetic.h"
#include "core/symbol/scope.h"
#include "kernels/reference/reference_backend.h"

// Names and orders are those that MXNet 1.9.1 gives for the same calls.
namespace shapewright {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

class SymbolTest : public testing::Test {
 protected:
  Symbol Block(const Symbol& x) {
    const Symbol conv = mx.Apply("Convolution", {x}, {{"kernel", {3, 3}}, {"num_filter", 4}});
    return mx.Apply("BatchNorm", {conv}, {}, "bn");
  }

  Scope mx;
  Symbol data = mx.Variable("data");
};

TEST_F(SymbolTest, MakesAndNamesParameters) {
  const Symbol net = Block(data);
  EXPECT_THAT(net.ListArguments(), ElementsAre("data", "convolution0_weight", "convolution0_bias",
                                               "bn_gamma", "bn_beta"));
  EXPECT_THAT(net.ListAuxiliaryStates(), ElementsAre("bn_moving_mean", "bn_moving_var"));
  EXPECT_THAT(net.ListOutputs(), ElementsAre("bn_output"));
}

TEST_F(SymbolTest, ScopesCountApart) {
  EXPECT_EQ((data + 1).name(), "_plusscalar0");
  EXPECT_EQ((data + 1).name(), "_plusscalar1");
  EXPECT_EQ((Scope().Variable("x") + 1).name(), "_plusscalar0");
}

TEST_F(SymbolTest, PrefixAndAttributesLastUntilPopped) {
  mx.PushNames("a_");
  mx.PushAttributes({{"__group__", "1"}});
  const Symbol inside = mx.Apply("relu", {data});
  mx.PopAttributes();
  mx.PopNames();
  const Symbol outside = mx.Apply("relu", {data});
  EXPECT_EQ(inside.name(), "a_relu0");
  EXPECT_EQ(inside.Attr("__group__"), "1");
  EXPECT_EQ(outside.name(), "relu0");
  EXPECT_EQ(outside.Attr("__group__"), std::nullopt);
}

TEST_F(SymbolTest, ComposingLeavesTheOriginalAlone) {
  const Symbol head = mx.Apply("FullyConnected", {data}, {{"num_hidden", 2}}, "fc");
  const std::pair<std::string, Symbol> replacement = {"data", mx.Variable("a") * mx.Variable("b")};
  EXPECT_THAT(head.Compose({&replacement, 1}).ListArguments(),
              ElementsAre("a", "b", "fc_weight", "fc_bias"));
  EXPECT_THAT(head.ListArguments(), ElementsAre("data", "fc_weight", "fc_bias"));
}

TEST_F(SymbolTest, GroupsAndInternalsAreIndexed) {
  const Symbol parts = mx.Apply("split", {data}, {{"num_outputs", 2}}, "s");
  const Symbol group = Symbol::Group(std::vector{parts[1], parts[0] - parts[1]});
  EXPECT_THAT(group.ListOutputs(), ElementsAre("s_output1", "_minus0_output"));
  EXPECT_EQ(group.name(), std::nullopt);
  EXPECT_EQ(group.GetInternals()["s_output0"].Shape({.shapes = {{"data", {"N", 6}}}}),
            (ShapeSpec{"N", 3}));
  EXPECT_THROW(group[2], Error);
  EXPECT_THROW(group["absent"], Error);
}

TEST_F(SymbolTest, TyposGetTheNearestName) {
  EXPECT_THAT([&] { mx.Apply("Convolutoin", {data}); },
              ThrowsMessage<Error>(HasSubstr("`Convolution`")));
  EXPECT_THAT([&] { mx.Apply("Pooling", {data}, {{"kernal", {2, 2}}}); },
              ThrowsMessage<Error>(HasSubstr("`kernel`")));
  EXPECT_THAT([&] { data.InferShape({.shapes = {{"dat", {1}}}}); },
              ThrowsMessage<Error>(HasSubstr("`data`")));
}

TEST_F(SymbolTest, ShapesComeByNameOrByPosition) {
  const Symbol net = Block(data);
  const std::optional<ShapeSpec> first[] = {ShapeSpec{2, 3, 8, 9}};
  for (const Given& given : {net.ByPosition(first), Given{.shapes = {{"data", {2, 3, 8, 9}}}}}) {
    const Listed<Ints> shapes = net.InferShape(given).shapes.value();
    EXPECT_THAT(shapes.arguments,
                ElementsAre(Ints{2, 3, 8, 9}, Ints{4, 3, 3, 3}, Ints{4}, Ints{4}, Ints{4}));
    EXPECT_THAT(shapes.outputs, ElementsAre(Ints{2, 4, 6, 7}));
    EXPECT_THAT(shapes.auxiliary_states, ElementsAre(Ints{4}, Ints{4}));
  }
}

TEST_F(SymbolTest, OpenDimsInGiveOpenDimsOut) {
  const Symbol net = Block(data);
  const Given given = {.shapes = {{"data", {0, 3, 0, 9}}}};
  EXPECT_THAT(net.InferShape(given).shapes.value().outputs, ElementsAre(Ints{0, 4, 0, 7}));
  EXPECT_THAT(net.InferShapePartial(given).outputs, ElementsAre(Ints{0, 4, 0, 7}));
}

TEST_F(SymbolTest, AnOpenParameterGivesNoAnswerButAWarning) {
  const Symbol net = Block(data);
  const Given given = {.shapes = {{"data", {2, 0, 8, 9}}}};
  const ShapeAnswer answer = net.InferShape(given);
  EXPECT_FALSE(answer.shapes.has_value());
  EXPECT_THAT(answer.warning.value().message, HasSubstr("`convolution0_weight`"));
  EXPECT_EQ(net.InferShapePartial(given).arguments[1], (Ints{4, 0, 3, 3}));
}

TEST_F(SymbolTest, TheWarningNamesTenArguments) {
  Symbol sum = data;
  for (int i = 0; i < 12; ++i) sum = sum + mx.Variable("v" + std::to_string(i));
  EXPECT_THAT(sum.InferShape().warning.value().message,
              testing::EndsWith("`v8` (of any rank) and 3 more"));
}

TEST_F(SymbolTest, BothInferencesThrowTheSameConflict) {
  const Symbol sum = data + mx.Variable("other");
  const Given given = {.shapes = {{"data", {2, 3}}, {"other", {2, 4}}}};
  const auto conflict =
      ThrowsMessage<Conflict>(HasSubstr("`_plus0` needs equal sizes on axis 1, but gets 3 and 4"));
  EXPECT_THAT([&] { sum.InferShape(given); }, conflict);
  EXPECT_THAT([&] { sum.InferShapePartial(given); }, conflict);
}

TEST_F(SymbolTest, TypesFlowBothWaysButNotThroughACast) {
  const Symbol net = mx.Apply("Cast", {data}, {{"dtype", "float16"}}) + mx.Variable("other");
  EXPECT_THAT(net.InferType().arguments, ElementsAre(DType::kFloat32, DType::kFloat16));
  EXPECT_THAT((data * mx.Variable("w")).InferType({.dtypes = {{"w", DType::kInt32}}}).arguments,
              ElementsAre(DType::kInt32, DType::kInt32));
  EXPECT_THROW(net.InferType({.dtypes = {{"other", DType::kFloat64}}}), Conflict);
}

TEST_F(SymbolTest, BindsAndRunsArithmetic) {
  Executor executor =
      (1 - data * data / 2).Bind(MakeReferenceBackend(), {.given = {.shapes = {{"data", {3}}}}});
  const float values[] = {1, 2, 4};
  EXPECT_THAT(executor.Forward({{"data", Tensor::FromFloats({3}, values)}})[0].values<float>(),
              ElementsAre(0.5, -1, -7));
}

}  // namespace
}  // namespace shapewright
