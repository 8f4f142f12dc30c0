#include "core/model/mending.h"

#include <gmock/gmock.h>

#include <array>

#include "core/model/largest_batch.h"

namespace shapewright {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

std::string Replaced(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

// `pool` shrinks the data, to which it is then added.
std::string SymbolWith(const std::string& pool_attributes) {
  return R"j({"nodes": [
  {"op": "null", "name": "da\"ta}", "attrs": {"__shape__": "(1, 2, 8, 8)"}, "inputs": []},
  {"inputs": [[0, 0]], "backward_source_id": -1, "op": "Pooling", )j" +
         pool_attributes + R"j(, "name": "pool"},
  {"op": "elemwise_add", "name": "sum", "inputs": [[0, 0], [1, 0]]}], "heads": [[2, 0]]})j";
}

std::string Mended(const std::string& text, const Given& given = {}) {
  const Mending mending = Mend(Model::Open({"net", text}), given);
  EXPECT_THAT(mending.conflicts_left, IsEmpty());
  return std::string(mending.model.text());
}

TEST(Mend, ChangesOnlyOneValueOfASymbolFile) {
  const std::pair<const char*, const char*> cases[] = {
      {R"j("attrs": {"pad":"(0,0)", "kernel": "(3, 3)"})j",
       R"j("attrs": {"pad":"(1, 1)", "kernel": "(3, 3)"})j"},
      {"\"attr\": {}, \"param\": { \r\n\t\"kernel\": \"(3,3)\"\r\n}",
       "\"attr\": {}, \"param\": { \r\n\t\"kernel\": \"(3,3)\",\r\n\t\"pad\": \"(1, 1)\"\r\n}"},
      {R"j("attr": {"pad": "()"}, "param": {"kernel": "(3,3)", "pad": "()"})j",
       R"j("attr": {"pad": "(1, 1)"}, "param": {"kernel": "(3,3)", "pad": "()"})j"},
  };
  for (const auto& [before, after] : cases)
    EXPECT_EQ(Mended(SymbolWith(before)), SymbolWith(after));
}

TEST(Mend, SwapsAnOperatorInASymbolFile) {
  const std::string text = SymbolWith(R"j("attrs": {"global_pool": "True"})j");
  EXPECT_EQ(Mended(text), Replaced(text, "elemwise_add", "broadcast_add"));
}

TEST(Mend, EditsAShapeOnlyWhereTheFileDeclaresIt) {
  const std::string text = R"j({"heads": [[1, 0]], "nodes": [
      {"op": "null", "name": "x", "attrs": {"__shape__": "(1, 7)"}},
      {"op": "SliceChannel", "name": "s", "attrs": {"num_outputs": "2"}, "inputs": [[0, 0]]}]})j";
  EXPECT_EQ(Mended(text), Replaced(text, "(1, 7)", "(1, 6)"));
  const Mending mending = Mend(Model::Open({"net", text}), {.shapes = {{"x", {1, 7}}}});
  EXPECT_THAT(mending.made, IsEmpty());
  EXPECT_EQ(mending.conflicts_left.at(0).fixes.at(0).attribute, "shape");
}

TEST(Mend, GoesOnPastAConflictThatStoppedTheScript) {
  const std::string text = R"(import mxnet as mx
x = mx.sym.Variable('x', shape=(1, 2, 8, 8))
x = x + mx.sym.Pooling(x, kernel=(3, 3), name='a')
print(x.shape)
net = x + mx.sym.Pooling(x, kernel=(5, 5), name='b')
)";
  EXPECT_EQ(Mended(text),
            Replaced(Replaced(text, "'a'", "'a', pad=(1, 1)"), "'b'", "'b', pad=(2, 2)"));
}

TEST(Mend, MakesTheEditThatWasMeant) {
  const std::string start = "x = mx.sym.var('x', shape=(2, 4, 6, 10))\nnet = ";
  const std::array<const char*, 3> rows[] = {
      {"x.reshape((-1, 80)) + mx.sym.ones((2, 0))", "(-1, 80)", "(0, -1)"},
      {"mx.sym.SoftmaxOutput(x, mx.sym.ones((2, 6, 10)))", "10)))", "10)), multi_output=True)"},
      {"mx.sym.Pooling(x, (7, 7), 'avg')", "'avg'", "'avg', global_pool=True"},
      {"x.transpose(axes=(0, 3, 1, 2)) + mx.sym.ones((2, 6, 10, 4))", "3, 1, 2", "2, 3, 1"},
      {"x.slice_axis(axis=3, begin=0, end=4) + mx.sym.ones((2, 4, 6, 5))", "end=4", "end=5"},
      {"mx.sym.Crop(x, mx.sym.ones((2, 4, 4, 8)), offset=(3, 3))", "(3, 3)", "(2, 2)"},
      {"mx.sym.Embedding(x, mx.sym.ones((101, 8)), input_dim=100, output_dim=8)", "=100", "=101"},
      {"mx.sym.ones((2, 4, 9, 9)) + mx.sym.contrib.BilinearResize2D(x, height=9, width=8)", "=8",
       "=9"},
  };
  for (const auto& [net, wrong, right] : rows)
    EXPECT_EQ(Mended(start + net), start + Replaced(net, wrong, right));
}

TEST(Mend, NeverPadsAPoolPastItsKernel) {
  const Model model = Model::Open({"net", R"(x = mx.sym.var('x', shape=(1, 1, 8, 8))
net = x + mx.sym.Pooling(x, kernel=(2, 2), stride=(2, 2)))"});
  const Analysis analysis = model.Infer();
  for (const Fix& fix : analysis.inference.errors.at(0).fixes) EXPECT_NE(fix.attribute, "pad");
}

TEST(Mend, HandsAHelpersOwnParameterOnWhereEachCallNeedsAnotherValue) {
  const std::string text = R"(import mxnet as mx
def unit(x, stride):
    y = mx.sym.Convolution(x, kernel=(3, 3), pad=(1, 1), stride=(stride, stride), num_filter=8)
    return y + mx.sym.Convolution(x, kernel=(1, 1), num_filter=8, no_bias=True)
net = mx.sym.Variable('x', shape=(1, 8, 32, 32))
for stride in (1, 2, 2):
    net = unit(net, stride)
)";
  EXPECT_EQ(Mended(text), Replaced(text, "True", "True, stride=(stride, stride)"));
}

TEST(Revision, GivesAUnifiedDiffOfAllItsEdits) {
  Revision revision("a\nb\nc\nd\ne\nf\ng\nh\ni\nj\nk");
  EXPECT_EQ(revision.Diff("f"), "");
  const TextEdit first[] = {{{0, 3}, "A\n+\nB"}, {{20, 21}, "K"}};
  const TextEdit second[] = {{{2, 3}, "new"}};
  revision.Apply(first);
  revision.Apply(second);
  EXPECT_EQ(revision.Diff("f"),
            "--- f\n+++ f\n"
            "@@ -1,5 +1,6 @@\n-a\n-b\n+A\n+new\n+B\n c\n d\n e\n"
            "@@ -8,4 +9,4 @@\n h\n i\n j\n-k\n\\ No newline at end of file\n"
            "+K\n\\ No newline at end of file\n");
}

int64_t BatchFor(const std::string& expression, ShapeSpec shape, int64_t memory_bytes) {
  const Model model =
      Model::Open({"net", "import mxnet as mx\nx = mx.sym.Variable('x')\nnet = " + expression});
  const Built built = model.Build({.shapes = {{"x", std::move(shape)}}});
  return FindLargestBatch(built, model.Analyze(built), memory_bytes).size;
}

TEST(LargestBatch, CountsWeightsAndActivations) {
  // 220 bytes of weights, and 60 for each row.
  const std::string dense = "mx.sym.FullyConnected(x, num_hidden=5)";
  EXPECT_EQ(BatchFor(dense, {"N", 10}, 820), 10);
  EXPECT_EQ(BatchFor(dense, {"N", 10}, 819), 9);
  EXPECT_EQ(BatchFor(dense, {"N", 10}, 279), 0);
  EXPECT_THAT([&] { BatchFor(dense, {"N", "F"}, 820); },
              testing::ThrowsMessage<Error>(HasSubstr("all but one of")));
  EXPECT_THAT([&] { BatchFor(dense, {1, 10}, 820); },
              testing::ThrowsMessage<Error>(HasSubstr("no size is named")));
}

TEST(LargestBatch, MeetsTheRequirements) {
  EXPECT_EQ(BatchFor("x.reshape((-1, 4))", {"N", 1}, 8 * 11), 8);
  EXPECT_EQ(BatchFor("mx.sym.slice_like(mx.sym.zeros((64,)), x)", {"N"}, int64_t{1} << 40), 64);
}

}  // namespace
}  // namespace shapewright
