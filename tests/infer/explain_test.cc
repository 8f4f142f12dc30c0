#include "core/infer/explain/explain.h"

#include <gmock/gmock.h>

#include "core/ops/mxnet/remedies.h"
#include "core/symbol/arithmetic.h"
#include "core/symbol/scope.h"

namespace shapewright {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

std::vector<std::string> Lines(const std::vector<Cause>& causes) {
  std::vector<std::string> lines;
  for (const Cause& cause : causes) lines.push_back(cause.node + ": " + cause.message);
  return lines;
}

std::vector<std::string> Lines(const std::vector<Fix>& fixes) {
  std::vector<std::string> lines;
  for (const Fix& fix : fixes) lines.push_back(fix.node + "." + fix.attribute + "=" + fix.value);
  return lines;
}

class Explain : public testing::Test {
 protected:
  Symbol Conv(const Symbol& x, std::string name, int kernel, int filters = 4, int dilate = 1) {
    return mx.Apply("Convolution", {x},
                    {{"kernel", kernel}, {"num_filter", filters}, {"dilate", dilate}},
                    std::move(name));
  }
  Symbol Pool(const Symbol& x, std::string name, int kernel, int stride) {
    return mx.Apply("Pooling", {x}, {{"kernel", kernel}, {"stride", stride}}, std::move(name));
  }
  static std::vector<Diagnostic> Errors(const Symbol& net, ShapeSpec shape) {
    return Diagnose(net.ToGraph(), {.shapes = {{"data", std::move(shape)}}},
                    mxnet::OperatorRemedies())
        .errors;
  }
  static std::vector<std::string> Story(const Symbol& net, const char* tensor, int axis,
                                        const Given& given) {
    const Graph graph = net.ToGraph();
    return Lines(Why(graph, given, mxnet::OperatorRemedies(), FindValue(graph, tensor))
                     .value()
                     .at(axis)
                     .steps);
  }

  Scope mx;
  Symbol data = mx.Variable("data");
};

TEST_F(Explain, CausesStartWhereTheBranchesPartAndSkipIdleLayers) {
  const Symbol stem = Conv(data, "stem", 3);
  const Symbol body = mx.Apply("relu", {Conv(mx.Apply("relu", {stem}), "body", 5)});
  const std::vector<Diagnostic> errors = Errors(stem + body, {2, 3, 20});
  ASSERT_EQ(errors.size(), 1);
  EXPECT_THAT(Lines(errors[0].causes),
              ElementsAre("stem: both sizes start here, from 18", "body: 14 = 18 - 5 + 1"));
  EXPECT_EQ(Lines(errors[0].fixes).at(0), "body.pad=(2,)");
}

TEST_F(Explain, TwoMistakesAreTwoErrorsAndTheirConsequencesNone) {
  const Symbol first = data + Conv(data, "shrinks", 3);
  const Symbol again = first + data;
  const std::vector<Diagnostic> errors = Errors(again * Conv(again, "widens", 1, 8), {2, 4, 20});
  ASSERT_EQ(errors.size(), 2);
  EXPECT_THAT(Lines(errors[0].fixes), Contains("shrinks.pad=(1,)"));
  EXPECT_THAT(Lines(errors[1].fixes), Contains("widens.num_filter=4"));
}

TEST_F(Explain, AConflictBeforeTheLastLayerStillGetsFixesUpstream) {
  const Symbol net = Conv(data + Conv(data, "body", 3), "head", 1);
  EXPECT_THAT(Lines(Errors(net, {2, 4, 20}).at(0).fixes), Contains("body.pad=(1,)"));
}

TEST_F(Explain, NamesTheNearestSizesThatWork) {
  const Symbol up = mx.Apply("repeat", {Pool(data, "down", 8, 8)}, {{"repeats", 8}, {"axis", 2}});
  EXPECT_THAT(Errors(data + up, {2, 4, 21}).at(0).notes,
              Contains(HasSubstr("(2, 4, 16) below and (2, 4, 24) above")));
}

TEST_F(Explain, AnInputThatIsLaidOutOtherwiseIsRearranged) {
  const Symbol net = mx.Apply("Convolution", {data}, {{"kernel", {7, 7}}, {"num_filter", 4}});
  const std::pair<ShapeSpec, const char*> cases[] = {
      {{"N", 32, 48, 3}, "data.shape=('N', 3, 32, 48)"},
      {{3, 32, 48}, "data.shape=(1, 3, 32, 48)"},
      {{32, 48, 3}, "data.shape=(1, 3, 32, 48)"},
      {{100, 28, 28}, "data.shape=(100, 1, 28, 28)"},
      {{8, 1, 3, 28, 28}, "data.shape=(8, 3, 28, 28)"}};
  for (const auto& [shape, fix] : cases)
    EXPECT_EQ(Lines(Errors(net, shape).at(0).fixes).at(0), fix);
}

TEST_F(Explain, ALabelIsOfferedTheShapeThatItsLossWants) {
  const Symbol label = mx.Variable("label", {.shape = ShapeSpec{4, 5}});
  const Symbol net = mx.Apply("SoftmaxOutput", {data, label});
  EXPECT_EQ(Lines(Errors(net, {20, 10}).at(0).fixes).at(0), "label.shape=(20,)");
}

TEST_F(Explain, AReductionThatDroppedItsAxisIsOfferedKeepdims) {
  const Symbol net =
      mx.Apply("broadcast_div", {data, mx.Apply("sum", {data}, {{"axis", 1}}, "total")});
  EXPECT_THAT(Lines(Errors(net, {8, 10}).at(0).fixes), Contains("total.keepdims=True"));
}

TEST_F(Explain, ADtypeConflictSaysWhereEachDtypeStarts) {
  const Symbol half = mx.Apply("relu", {mx.Apply("Cast", {data}, {{"dtype", "float16"}}, "cast")});
  const Symbol net = half + mx.Variable("other", {.dtype = DType::kFloat64});
  EXPECT_THAT(Lines(Errors(net, {2}).at(0).causes),
              ElementsAre("cast: float16 starts here", "other: float64 starts here"));
}

TEST_F(Explain, FormulasAreWrittenAsPeopleKnowThem) {
  const Symbol up = mx.Apply("Deconvolution", {Conv(data, "holes", 3, 4, 2)},
                             {{"kernel", 4}, {"stride", 3}, {"num_filter", 1}}, "up");
  EXPECT_THAT(Story(up, "up", 2, {.shapes = {{"data", {1, 1, 10}}}}),
              ElementsAre("data: 10 is given by the caller", "holes: 6 = 10 - (3 - 1) * 2",
                          "up: 19 = 4 + (6 - 1) * 3"));
}

TEST_F(Explain, ANamedSizeThatBecameANumberIsTracedToIt) {
  const Symbol net = Pool(data, "pool", 2, 2);
  EXPECT_THAT(Story(net, "data", 0, {.shapes = {{"data", {"N", 1, 4}}, {"pool", {8, 1, 2}}}}),
              Contains("pool: 8 is given by the caller"));
  EXPECT_THAT(Story(net, "data", 0, {.shapes = {{"data", {"N", 1, 4}}}, .sizes = {{"N", 8}}}),
              ElementsAre("data: N is given by the caller, and is 8"));
}

TEST_F(Explain, ADefaultIsMarkedAsOne) {
  const Symbol net = mx.Apply("LeakyReLU", {data}, {{"act_type", "prelu"}}, "act");
  EXPECT_THAT(Story(net, "act_gamma", 0, {.shapes = {{"data", {8, 10}}}}),
              Contains(HasSubstr("default")));
}

}  // namespace
}  // namespace shapewright
