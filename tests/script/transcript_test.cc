// The transcripts' outputs come from CPython, NumPy and MXNet: tests/oracle checks that they do.

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include "tests/script/scripts.h"
#include "tests/support/backends.h"

namespace shapewright {
namespace {

struct Transcript {
  std::string name;
  std::string script;
  std::string output;
};

// Each is "=== Name", the script, "---" and the output.
std::vector<Transcript> ReadTranscripts(const std::string& topic) {
  const std::string text = TextOfFile("tests/script/transcripts/" + topic + ".txt");
  std::vector<Transcript> transcripts;
  for (size_t at = 0; at < text.size();) {
    const size_t script = text.find('\n', at) + 1;
    const size_t output = text.find("\n---\n", script) + 5;
    const size_t end = std::min(text.find("\n=== ", output - 1), text.size() - 1) + 1;
    transcripts.push_back({text.substr(at + 4, script - at - 5),
                           text.substr(script, output - script - 4),
                           text.substr(output, end - output)});
    at = end;
  }
  EXPECT_FALSE(transcripts.empty()) << topic;
  return transcripts;
}

void ExpectTranscripts(const std::string& topic, const ScriptOptions& options = {}) {
  for (const auto& [name, script, output] : ReadTranscripts(topic)) {
    EXPECT_EQ(Outcome(script, options), output) << name;
  }
}

TEST(ScriptTranscripts, MatchPython) { ExpectTranscripts("language"); }
TEST(ScriptTranscripts, MatchNumpy) {
  ExpectTranscripts("arrays", {.runner = RunScriptsOn(MakeBackend("reference"))});
}
TEST(ScriptTranscripts, MatchMxnet) { ExpectTranscripts("symbols"); }

class RunningScripts : public BackendTest {};
INSTANTIATE_FOR_BACKENDS(RunningScripts);

TEST_P(RunningScripts, MatchMxnet) {
  ExpectTranscripts("running", {.runner = RunScriptsOn(backend())});
}

// MXNet cannot work out this noise's shape, so this is no transcript.
TEST_P(RunningScripts, NoiseTakesTheShapeOfTheDataAndASeedRepeatsIt) {
  const std::string script = R"(
data = mx.sym.Variable('data', shape=(2, 3))
noise = mx.sym.random_normal(loc=0, scale=1)
net = data + noise
print(noise.shape)
run = net.bind(mx.cpu(), {'data': mx.nd.zeros((2, 3))})
def draw(): return run.forward()[0].asnumpy()
mx.random.seed(1)
first, second = draw(), draw()
mx.random.seed(1)
print((first != second).all(), (draw() == first).all(), (draw() == second).all())
)";
  EXPECT_EQ(Outcome(script, {.runner = RunScriptsOn(backend())}), "(2, 3)\nTrue True True\n");
}

TEST_P(RunningScripts, TheCallersSeedChoosesTheNoise) {
  const auto noise = [](uint64_t seed) {
    return Outcome("print(mx.random.normal(shape=(3,)))",
                   {.runner = RunScriptsOn(backend()), .seed = seed});
  };
  EXPECT_EQ(noise(1), noise(1));
  EXPECT_NE(noise(1), noise(2));
}

TEST_P(RunningScripts, PrintWhatTheManualSays) {
  const std::string page = TextOfFile("docs/scripts.md");
  size_t at = 0;
  const auto next_block = [&](const std::string& fence) {
    const size_t begin = page.find(fence, at) + fence.size();
    at = page.find("```", begin);
    return page.substr(begin, at - begin);
  };
  while (page.find("```python\n", at) != std::string::npos) {
    const std::string script = next_block("```python\n");
    EXPECT_EQ(Outcome(script, {.runner = RunScriptsOn(backend())}), next_block("```text\n"));
  }
  EXPECT_GT(at, 0);
}

// Under the sanitizers this also finds what a script that stops midway leaks.
TEST(ScriptTranscripts, EndInAResultOrAPlacedErrorHoweverTheyAreDamaged) {
  std::mt19937 random(1);
  for (const char* topic : {"language", "symbols"}) {
    for (const Transcript& transcript : ReadTranscripts(topic)) {
      for (int trial = 0; trial < 40; ++trial) {
        std::string script = transcript.script;
        const std::string piece = script.substr(random() % script.size(), random() % 6);
        const size_t at = random() % script.size();
        script.replace(at, random() % 6, piece);
        const ScriptResult result = RunText(script, {.limits = {.steps = 200'000}});
        if (!result.error || result.is_conflict) continue;
        ASSERT_NE(result.error->location.source, nullptr) << script;
        EXPECT_EQ(result.error->location.source->name(), "s.py") << script;
        EXPECT_LE(result.error->location.span.end, script.size()) << script;
        EXPECT_FALSE(result.error->message.contains('\n')) << script;
      }
    }
  }
}

}  // namespace
}  // namespace shapewright
