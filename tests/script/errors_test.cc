#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <utility>

#include "tests/script/scripts.h"
#include "tests/support/backends.h"

namespace shapewright {
namespace {

using testing::HasSubstr;
using Row = std::pair<std::string, std::string>;

void ExpectOutcomes(std::initializer_list<Row> rows) {
  for (const auto& [script, outcome] : rows) EXPECT_EQ(Outcome(script), outcome) << script;
}

TEST(ScriptErrors, NameTheFaultInTheSyntax) {
  ExpectOutcomes({
      {"x = f(1,\ny = 2", "s.py:1:6: [syntax-error] `(` was never closed"},
      {"x = 'a\ny = 2", "s.py:1:5: [syntax-error] this string was never closed"},
      {"if x\n  y", "s.py:1:5: [syntax-error] expected `:`, but found the end of the line"},
      {"x = 1\n  y = 2", "s.py:2:3: [syntax-error] unexpected indent"},
      {"if x:\n    a\n  b", "s.py:3:3: [syntax-error] this line's indent matches no outer block"},
      {"if x:\n\ta\n        b",
       "s.py:3:9: [syntax-error] this indent mixes tabs and spaces in a way that has two readings"},
      {"f(a=1 b=2)", "s.py:1:7: [syntax-error] expected `,` or `)`, but found `b`"},
      {"f(a=1, 2)", "s.py:1:8: [syntax-error] a positional argument follows a keyword argument"},
      {"f() = 1", "s.py:1:1: [syntax-error] cannot assign to this expression"},
      {"break", "s.py:1:1: [syntax-error] `break` is outside a loop"},
      {"x = 012", "s.py:1:5: [syntax-error] `012` is not a number"},
      {"f'{x'", "s.py:1:3: [syntax-error] this field of an f-string was never closed"},
      {"x = ‘a’",
       "s.py:1:5: [syntax-error] unexpected character `‘` (U+2018); write straight quotes"},
      {"\xFF\xFEx", "s.py:1:1: [syntax-error] this file is saved as UTF-16; save it as UTF-8"},
      {"x = '\xE9'", "s.py:1:6: [syntax-error] this file is not UTF-8 text"},
  });
}

TEST(ScriptErrors, NameWhatIsOutsideTheSubset) {
  ExpectOutcomes({
      {"def f():\n  yield 1", "s.py:2:3: [unsupported] scripts do not support `yield`"},
      {"async def f(): pass", "s.py:1:1: [unsupported] scripts do not support `async`"},
      {"match x:\n  case 1: pass", "s.py:1:1: [unsupported] scripts do not support `match`"},
      {"x = 1j", "s.py:1:5: [unsupported] scripts do not support complex numbers"},
      {"x = b''", "s.py:1:5: [unsupported] scripts do not support bytes"},
      {"open('f')", "s.py:1:1: [unsupported] scripts do not support `open`"},
      {"class A(list): pass",
       "s.py:1:9: [unsupported] scripts do not support subclasses of `list`"},
      {"mx.sym.load('f')", "s.py:1:1: [unsupported] scripts do not support reading files"},
      {"2 ** 63", "s.py:1:1: [script-error] OverflowError: the result does not fit in 64 bits"},
      {"import os\nfrom mxnet import gluon\nprint(1)\ngluon.nn",
       "1\ns.py:4:1: [script-error] ImportError: `mxnet.gluon` is not available to scripts"},
      {"import os\nos.listdir('.')",
       "s.py:2:1: [script-error] AttributeError: scripts have no `os.listdir`"},
      {"mx.rnn.LSTMCell(8)",
       "s.py:1:1: [no-executor] this script uses `mx.rnn`, which needs the executor"},
      {"try: mx.sym.ones(1).eval()\nexcept: pass",
       "s.py:1:6: [no-executor] this script uses arrays, which need the executor"},
  });
}

TEST(ScriptErrors, SuggestTheLikelyCause) {
  const std::pair<const char*, const char*> rows[] = {
      {"width = 1\nwidht", "did you mean `width`?"},
      {"mx.sym.Convolutoin", "did you mean `Convolution`?"},
      {"mx.sym.Flatten(mx.sym.var('x')).list_argument()", "did you mean `list_arguments`?"},
      {"mx.sym.FullyConnected(num_hiden=1)", "did you mean `num_hidden`?"},
      {"mx.sym.var('x', shap=(1,))", "did you mean `shape`?"},
      {"mx.sym.var('x').shape[0]", "the shape of `x` is None"},
      {"def f(kernel): pass\nf(kernal=1)", "did you mean `kernel`?"},
      {"x = mx.sym.var('x')\nmx.sym.Concat([x, x])", "put `*` before it"},
  };
  for (const auto& [script, hint] : rows) EXPECT_THAT(Outcome(script), HasSubstr(hint));
}

TEST(ScriptErrors, AriseAtTheUsersLineAndListTheCallsThatLedThere) {
  const ScriptResult result = RunText(
      "import math\n"
      "def inner(): return math.factorial(-1)\n"
      "def outer(): return inner()\n"
      "print('before')\n"
      "outer()\n");
  ASSERT_TRUE(result.error);
  EXPECT_EQ(ToString(result.error->location), "s.py:2:21");
  ASSERT_EQ(result.error->causes.size(), 2);
  EXPECT_EQ(ToString(result.error->causes[0].location), "s.py:3:21");
  EXPECT_EQ(ToString(result.error->causes[1].location), "s.py:5:1");
  EXPECT_EQ(result.printed, "before\n");
  EXPECT_FALSE(result.is_conflict);
  EXPECT_FALSE(result.graph);
}

TEST(ScriptSpellings, ReadAsTheCleanScriptDoes) {
  for (const char* script : {
           "if 1:\n    print('a', 2)\n",
           "\xEF\xBB\xBFif 1:\r\n    print('a', \\\r\n 2)\r\n",
           "if 1:\r\tprint('a', 2)",
           "\n    if 1:\n\n  # caf\xE9\n        print('a', 2)\n  ",
           "if 1:\n\xC2\xA0\xC2\xA0print('a',\xC2\xA0 2)",
           ">>> if 1:\n...     print('a', 2)\n...\na 2\n... more output\n",
           "if 1: print 'a', 2L",
           "print 'a',\nprint 2",
       }) {
    EXPECT_EQ(Outcome(script), "a 2\n") << script;
  }
  EXPECT_EQ(Outcome(">>> x = 'a'\n>>> x\n'old'\n"), "'a'\n");
}

TEST(ScriptLimits, StopWhatWouldNotEnd) {
  const ScriptOptions options = {
      .runner = RunScriptsOn(MakeBackend("reference")),
      .limits = {.steps = 3'000'000, .memory_bytes = 8 << 20, .printed_bytes = 1000}};
  const Row rows[] = {
      {"while True: pass", "steps"},
      {"while True:\n  try: 1 / 0\n  except: pass", "steps"},
      {"try:\n  while True: pass\nexcept: print('caught')", "steps"},
      {"sum(range(10 ** 15))", "steps"},
      {"a = b = ()\nfor _ in range(99): a, b = (a, a), (b, b)\na == b", "steps"},
      {"a = ()\nfor _ in range(99): a = (a, a)\nprint(a)", "steps"},
      {"x = mx.sym.var('x', shape=(1,))\nwhile True:\n  x = x + 1\n  x.shape", "steps"},
      {"x = []\nwhile True: x.append([[], [], []])", "memory"},
      {"x = mx.sym.var('x')\nwhile True: x = x + 1", "memory"},
      {"mx.nd.zeros((1000, 1000, 100))", "memory"},
      {"'a' * 10 ** 12", "a string may hold"},
      {"f'{1:{10 ** 12}}'", "a string may hold"},
      {"[0] * 10 ** 12", "a list or tuple may hold"},
      {"while True: print('a')", "may print"},
      {"def f(): f()\nf()", "nest"},
      {"class A:\n  def __getattr__(self, name): return self.x\nA().x", "nest"},
      {"a = []\na.append(a)\nb = []\nb.append(b)\na == b", "nest"},
      {"a = []\nfor _ in range(9000): a = [a]\nrepr(a)", "nest"},
      {"g = [1]\nfor _ in range(9000): g = (x for x in g)\nlist(g)", "nest"},
      {"1" + Repeated(" + 1", 9000), "nest"},
      {Repeated("(", 9000) + Repeated(")", 9000), "nest"},
      {Repeated("-", 9000) + "1", "nest"},
      {Repeated("lambda: ", 9000) + "1", "nest"},
  };
  for (const auto& [script, cause] : rows) {
    const ScriptResult result = RunText(script, options);
    ASSERT_TRUE(result.error) << script;
    EXPECT_EQ(result.error->code, "limit-exceeded") << script;
    EXPECT_THAT(result.error->message, HasSubstr(cause)) << script;
  }
}

TEST(ScriptLimits, CountOnlyLiveValuesAsMemory) {
  EXPECT_EQ(Outcome("for i in range(20000): x = [str(i)] * 100\nprint('done')",
                    {.limits = {.memory_bytes = 1 << 20}}),
            "done\n");
}

TEST(ScriptLimits, LeaveRoomForLongChains) {
  EXPECT_EQ(Outcome("s = ''\nfor _ in range(200000): s += 'é'\nt = s\ns += 'a'\nprint(len(t))"),
            "200000\n");
  EXPECT_EQ(Outcome("a = None\nfor _ in range(200000): a = [a]\na = None\nprint('freed')"),
            "freed\n");
  const ScriptResult result = RunText("x = mx.sym.var('x')\nfor _ in range(100000): x = x + 1");
  ASSERT_TRUE(result.graph);
  EXPECT_EQ(result.graph->nodes().size(), 100001);
  EXPECT_EQ(result.graph->nodes()[1].origin, result.graph->nodes().back().origin);
}

}  // namespace
}  // namespace shapewright
