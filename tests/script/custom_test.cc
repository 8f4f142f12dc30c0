#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "core/symbol/symbol.h"
#include "tests/script/scripts.h"
#include "tests/support/backends.h"

namespace shapewright {
namespace {

using testing::HasSubstr;

// The script has ended by the time that its rule is called.
std::string OutputOfRule(const std::string& body, const ShapeSpec& data) {
  const ScriptResult result = RunText(
      "@mx.operator.register('mine')\n"
      "class Mine(mx.operator.CustomOpProp):\n"
      "    def infer_shape(self, shapes):\n"
      "        n, h = shapes[0]\n"
      "        " +
          body +
          "\n"
          "net = mx.sym.Custom(mx.sym.var('x'), op_type='mine')",
      {.runner = RunScriptsOn(MakeBackend("reference")), .limits = {.steps = 1'000'000}});
  if (!result.graph) return result.error ? result.error->message : "no graph";
  const Inference inference = InferAndExplain(*result.graph, {.shapes = {{"x", data}}});
  if (!inference.errors.empty()) return inference.errors[0].message;
  const auto shape = inference.ShapeOf(result.graph->outputs[0]);
  return shape ? ToString(*shape) : "open";
}

TEST(CustomRules, TakeNumbersAndNamedSizes) {
  const std::string body = "return shapes, [(2 * n, h // 2)]";
  EXPECT_EQ(OutputOfRule(body, {3, 9}), "(6, 4)");
  EXPECT_EQ(OutputOfRule(body, {"N", "H"}), "(2 * N, H // 2)");
}

TEST(CustomRules, WaitWhereTheyNeedANumber) {
  const std::string body = "return shapes, [(1 if h > 4 else 2,)]";
  EXPECT_EQ(OutputOfRule(body, {"N", 9}), "(1,)");
  EXPECT_EQ(OutputOfRule(body, {3, "H"}), "open");
}

TEST(CustomRules, ReportTheirFaults) {
  EXPECT_THAT(OutputOfRule("assert n == 1, 'one at a time'", {3, 9}),
              HasSubstr("`infer_shape` raised AssertionError: one at a time (s.py:5:"));
  EXPECT_THAT(OutputOfRule("while True: pass", {3, 9}), HasSubstr("steps"));
  EXPECT_THAT(OutputOfRule("mx.sym.Custom(mx.sym.zeros((1, 1)), op_type='mine').shape", {3, 9}),
              HasSubstr("`infer_shape` raised"));
}

}  // namespace
}  // namespace shapewright
