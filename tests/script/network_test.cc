#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "tests/script/scripts.h"

namespace shapewright {
namespace {

using testing::HasSubstr;

std::string OutputNames(const std::string& script, const ScriptOptions& options = {}) {
  const ScriptResult result = RunText(script, options);
  if (!result.graph) return result.error ? result.error->message : "no graph";
  std::string names;
  for (const ValueId output : result.graph->outputs) names += result.graph->NameOf(output) + ";";
  return names;
}

TEST(ScriptResult, IsTheCallElseNetElseTheLastSymbol) {
  const std::string script =
      "def get(name): return mx.sym.var(name), ('data',)\n"
      "a = mx.sym.var('a')\n"
      "b = mx.sym.var('b')\n";
  EXPECT_EQ(OutputNames(script), "b;");
  EXPECT_EQ(OutputNames(script + "net = a"), "a;");
  EXPECT_EQ(OutputNames(script + "net = [b, a]"), "b;a;");
  EXPECT_EQ(OutputNames(script + "net = a\nif __name__ == '__main__': 1 / 0", {.call = "get('c')"}),
            "c;");
  EXPECT_EQ(OutputNames("x = 1"), "no graph");
  EXPECT_EQ(Outcome("", {.call = "3"}),
            "<call>:1:1: [script-error] TypeError: the call gives a 'int', not a Symbol");
}

TEST(ScriptShapes, CarryAnUnknownBatchThroughAReshape) {
  const std::string script = R"(
data = mx.sym.Variable('data')
for x in data, mx.sym.flatten(data):
    net = mx.sym.expand_dims(mx.sym.reshape(x, shape=(0, 100, 3)), axis=2)
    for infer in net.infer_shape, net.infer_shape_partial:
        print(infer(data=(0, 10, 10, 3))[1], infer(data=(10, 0, 10, 3))[0])
)";
  EXPECT_EQ(Outcome(script), Repeated("[(0, 100, 1, 3)] [(10, 10, 10, 3)]\n", 4));
}

TEST(ScriptShapes, AreKnownForEveryInnerSymbolOfInception) {
  const std::string script =
      TextOfFile("examples/inception_v3.py") +
      "print(all(None not in block.shape for block in net.get_internals()))\n"
      "print(net.get_internals()['stem1_weight'].shape)";
  EXPECT_EQ(Outcome(script),
            "stem    (N, 192, 35, 35)\nmixed2  (N, 288, 35, 35)\nmixed7  (N, 768, 17, 17)\n"
            "mixed10 (N, 2048, 8, 8)\nTrue\n(32, 3, 3, 3)\n");
}

TEST(ScriptShapes, KeepWhatWasPrintedAndTheGraphAtAConflict) {
  const ScriptResult result = RunText(TextOfFile("examples/inception_v3_forgot_padding.py"));
  ASSERT_TRUE(result.error && result.graph);
  EXPECT_TRUE(result.is_conflict);
  EXPECT_EQ(result.error->node, "mixed8");
  EXPECT_EQ(result.printed,
            "stem    (N, 192, 35, 35)\nmixed2  (N, 288, 35, 35)\nmixed7  (N, 768, 17, 17)\n");
  EXPECT_EQ(Infer(*result.graph, result.given).errors.at(0).node, "mixed8");
}

TEST(ScriptShapes, GiveTheFailingShapesWithAConflict) {
  const ScriptResult result =
      RunText("(mx.sym.var('a') + mx.sym.var('b')).infer_shape((2,), (3,))");
  ASSERT_TRUE(result.is_conflict);
  EXPECT_EQ(Infer(*result.graph, result.given).errors.size(), 1);
}

TEST(ScriptShapes, TakeTheCallersShapesWhereTheGraphHasThem) {
  const std::string script = R"(
a = mx.sym.var('a', shape=(1, 1))
print(a.shape, a.infer_shape()[1], a.infer_shape(a=(7,))[1])
print(mx.sym.Concat(a, mx.sym.var('b'), dim=0).shape)
)";
  EXPECT_EQ(Outcome(script, {.given = {.shapes = {{"a", {"N", 3}}, {"b", {2, 3}}}}}),
            "(N, 3) [(0, 3)] [(7,)]\n(N + 2, 3)\n");
}

TEST(ScriptShapes, ComeByPositionToo) {
  EXPECT_EQ(Outcome("net = mx.sym.var('a') + mx.sym.var('b')\n"
                    "print(net.infer_shape(None, (2, 3)), net.infer_type('int32')[1])"),
            "([(2, 3), (2, 3)], [(2, 3)], []) [<class 'numpy.int32'>]\n");
}

TEST(ScriptShapes, WarnOnceWhereTheyAreUndecided) {
  const ScriptResult result = RunText(
      "x = mx.sym.FullyConnected(mx.sym.var('x'), num_hidden=2)\n"
      "for _ in 'ab': print(x.infer_shape())\n"
      "print(mx.sym.var('y').shape)");
  EXPECT_EQ(result.printed, "(None, None, None)\n(None, None, None)\nNone\n");
  ASSERT_EQ(result.warnings.size(), 2);
  EXPECT_EQ(ToString(result.warnings[0].location), "s.py:2:22");
}

constexpr const char* kNamed = "x = mx.sym.var('x', shape=('N', 'T', 8))\nn, t, c = x.shape\n";

TEST(NamedSizes, ActAsInts) {
  EXPECT_EQ(Outcome(kNamed + std::string(R"(import math, numpy as np
print(n * c, t - t, (t + 1) // 2, n << 2, int(t / 2), math.ceil(t * 0.5), np.prod(x.shape), '%d' % n, f'{n:>2}')
print(n > 0, n == 0, t + 1 > t, isinstance(n, int), x.shape == (n, t, 8), x.shape == ('N', 'T', 8), max(n, 1))
print(x.reshape((n * t, c)).shape, mx.sym.zeros((n, 2 * c)).shape, mx.sym.var('y', shape=(t, 2)).shape)
)")),
            "8 * N 0 (T + 1) // 2 4 * N T // 2 (T + 1) // 2 8 * N * T N  N\n"
            "True False True True True True N\n"
            "(N * T, 8) (N, 16) (T, 2)\n");
}

TEST(NamedSizes, StandForTheOpenDimThatTheyCameFrom) {
  EXPECT_EQ(Outcome("x = mx.sym.var('x', shape=(0, 4))\n"
                    "print(mx.sym.Concat(x, mx.sym.zeros((x.shape[0], 1)), dim=0 + 1).shape)\n"
                    "print(mx.sym.Concat(x, mx.sym.zeros((x.shape[0], 4)), dim=0).shape)"),
            "(x_0, 5)\n(2 * x_0, 4)\n");
}

TEST(NamedSizes, RefuseWhatDependsOnTheirValue) {
  for (const char* use : {"if n > 1: pass", "n == t", "n in (1, 2)", "range(t)", "[0] * n",
                          "t ** 0.5", "t * 0.1", "float(t)", "x.shape[n]"}) {
    EXPECT_THAT(Outcome(kNamed + std::string(use)), HasSubstr("depends on a named size")) << use;
  }
}

// "callee(parameter=text>forwards, ...)" for the last node's site, then for each caller's.
std::string Sites(const std::string& script) {
  const ScriptResult result = RunText("x = mx.sym.var('x')\n" + script);
  if (!result.graph) return result.error->message;
  std::string text;
  for (auto site = result.graph->nodes().back().origin; site; site = site->caller) {
    const Source& source = *site->location.source;
    text += std::string(source.TextOf(site->callee)) + (site->is_operator ? "[" : "(");
    for (const auto& [parameter, value, forwards] : site->arguments) {
      text += parameter + "=" + std::string(source.TextOf(value));
      text += (forwards.empty() ? "" : ">" + forwards) + ";";
    }
    text += site->forwards_keywords ? "**) " : ") ";
  }
  return text;
}

TEST(CallSites, NameEachArgumentAndWhereItComesFrom) {
  const std::pair<const char*, const char*> rows[] = {
      {"mx.sym.clip(x, 0, a_max=(6))", "clip(data=x;a_min=0;a_max=6;) "},
      {"x.reshape((0, -1))", "reshape(shape=(0, -1);) "},
      {"mx.sym.concat(x, *[x], x, dim=1)", "concat(arg0=x;=*[x];=x;dim=1;) "},
      {"(x) + 2 * 3", "+[lhs=x;rhs=2 * 3;) "},
      {"x *= x", "*=[lhs=x;rhs=x;) "},
      {"mx.sym.zeros((2, 3))", "zeros(shape=(2, 3);) "},
      {"def f(a, low, high):\n  high += 1\n  return [mx.sym.clip(a, low, high) for _ in 'a']\nf(x, "
       "0, high=5)",
       "clip(data=a>a;a_min=low>low;a_max=high;) f(a=x;low=0;high=5;) "},
      {"def f(a, **more): return mx.sym.sum(a, **more)\nf(x, axis=1)",
       "sum(data=a>a;=**more;**) f(a=x;axis=1;) "},
      {"class A:\n  def __call__(self, a): return -a\nlayer = A()\nlayer(x)",
       "-[data=a>a;) layer(a=x;) "},
      {"def f(a): return (lambda: a.exp() + a)()\nf(x)",
       "+[lhs=a.exp();rhs=a;) lambda: a.exp() + a() f(a=x;) "},
      {"from functools import partial\ndef f(a, axis): return a.sum(axis)\ng = partial(f, "
       "x)\ng(axis=1)",
       "sum(axis=axis>axis;) g(axis=1;) "},
  };
  for (const auto& [script, sites] : rows) EXPECT_EQ(Sites(script), sites) << script;
}

TEST(CallSites, CoverTheWholeCallInTheFileAsItWasSaved) {
  const std::string script = "\xEF\xBB\xBF>>> é = mx.sym.exp(\r\n...   mx.sym.var('x'))  # why\r\n";
  const ScriptResult result = RunText(script);
  ASSERT_TRUE(result.graph);
  const Location location = result.graph->nodes().back().location();
  EXPECT_EQ(location.source->TextOf(location.span), "mx.sym.exp(\r\n...   mx.sym.var('x'))");
}

}  // namespace
}  // namespace shapewright
