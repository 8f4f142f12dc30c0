#include "core/primitives/functions.h"

#include <gmock/gmock.h>

#include <cmath>
#include <vector>

#include "core/dims/pool.h"
#include "core/primitives/scatter.h"
#include "tests/support/backends.h"
#include "tests/support/programs.h"

namespace shapewright {
namespace {

// Expected elements are worked out by hand, or with NumPy where they are not whole.
class Functions : public BackendTest {
 protected:
  Value Count(const Ints& shape) { return p.Input(Counting(shape)); }
  Value Of(const Ints& shape, const std::vector<double>& elements) {
    return p.Input(MakeTensor(shape, elements));
  }

  void Expect(Value value, const Ints& shape, const std::vector<double>& elements) {
    const Tensor result = p.Evaluate(value, backend());
    EXPECT_EQ(ToString(result.shape()), ToString(shape));
    EXPECT_THAT(ElementsOf(result),
                testing::Pointwise(testing::NanSensitiveDoubleNear(1e-5), elements));
  }

  TestProgram p;
};

TEST_P(Functions, Rearrange) {
  const Value x = Count({2, 3});
  Expect(Transpose(x), {3, 2}, {0, 3, 1, 4, 2, 5});
  Expect(Reshape(Transpose(x), {kRest, 3}), {2, 3}, {0, 3, 1, 4, 2, 5});
  Expect(Slice(x, 1, 2, 2, -2), {2, 2}, {2, 0, 5, 3});
  Expect(Reverse(x, 0), {2, 3}, {3, 4, 5, 0, 1, 2});
  Expect(Ravel(BroadcastTo(Count({2, 1}), {2, 2})), {4}, {0, 0, 1, 1});
  Expect(MoveAxis(Count({2, 1, 2}), 0, -1), {1, 2, 2}, {0, 2, 1, 3});
}

TEST_P(Functions, Concatenate) {
  const Value x = Count({2, 1}) + 1;
  Expect(Concat(Values{x, Count({2, 0}), Count({2, 2}), x}, 1), {2, 4}, {1, 0, 1, 1, 2, 2, 3, 2});
}

TEST_P(Functions, Pad) {
  const Value x = Count({3}) + 1;
  Expect(Pad(x, 0, 2, 1, PadMode::kConstant, 9), {6}, {9, 9, 1, 2, 3, 9});
  Expect(Pad(x, 0, 2, 1, PadMode::kEdge), {6}, {1, 1, 1, 2, 3, 3});
  Expect(Pad(x, 0, 2, 1, PadMode::kReflect), {6}, {3, 2, 1, 2, 3, 2});
}

TEST_P(Functions, Gather) {
  const Value x = Count({3, 2});
  const Value indices = Of({1, 3}, {-1, 1.9, 3});
  Expect(Take(x, indices, 0, IndexMode::kClip), {1, 3, 2}, {0, 1, 2, 3, 4, 5});
  Expect(Take(x, indices, 0, IndexMode::kWrap), {1, 3, 2}, {4, 5, 2, 3, 0, 1});
  Expect(Take(x, Of({}, {1}), 1, IndexMode::kClip), {3}, {1, 3, 5});
  Expect(TakeAlong(x, Of({3, 1}, {1, 0, 1}), 1, IndexMode::kClip), {3, 1}, {1, 2, 5});
  Expect(Take(Count({0}), Count({2}), 0, IndexMode::kWrap), {2}, {0, 0});
}

TEST_P(Functions, Scatter) {
  const Value indices = Of({4, 1}, {0, -1, 0, 3});
  Expect(PutAlong(Count({3, 2}), indices, Count({4, 2}), 0, ScatterOp::kReplace), {3, 2},
         {4, 5, 2, 3, 2, 3});
  Expect(PutAlong(Count({3, 2}), indices, Count({4, 2}), 0, ScatterOp::kAdd), {3, 2},
         {4, 7, 2, 3, 6, 8});
  Expect(PutAlong(Count({2, 2}), Of({2, 1}, {1, 0}), Of({1, 1}, {9}), 1, ScatterOp::kReplace),
         {2, 2}, {0, 9, 9, 3});
  Expect(PutAlong(Count({2}), Count({0}), Count({0}), 0, ScatterOp::kAdd), {2}, {0, 1});
}

TEST_P(Functions, Resize) {
  const Value x = Of({2}, {0, 6});
  Expect(Resize(x, 0, 4, ResizeMode::kNearest), {4}, {0, 0, 6, 6});
  Expect(Resize(x, 0, 4, ResizeMode::kLinear), {4}, {0, 1.5, 4.5, 6});
  Expect(Resize(x, 0, 4, ResizeMode::kLinearCorners), {4}, {0, 2, 4, 6});
}

TEST_P(Functions, Reduce) {
  const Value x = Count({2, 2, 2});
  Expect(Reduce(ReduceOp::kSum, x, {0, -1}), {1, 2, 1}, {10, 18});
  Expect(Reduce(ReduceOp::kProduct, x, {1}), {2, 1, 2}, {0, 3, 24, 35});
  Expect(Reduce(ReduceOp::kMax, -x, {2}), {2, 2, 1}, {0, -2, -4, -6});
  Expect(Reduce(ReduceOp::kMin, x, {0, 1, 2}), {1, 1, 1}, {0});
  Expect(Reduce(ReduceOp::kSum, Of({}, {4}), {}), {}, {4});
  Expect(Mean(x, {1, 2}), {2, 1, 1}, {1.5, 5.5});
  Expect(Reduce(ReduceOp::kSum, Count({2, 0}), {1}), {2, 1}, {0, 0});
  Expect(Reduce(ReduceOp::kProduct, Count({0}), {0}), {1}, {1});
  Expect(CumulativeSum(Count({2, 3}), 1), {2, 3}, {0, 1, 3, 3, 7, 12});
  Expect(Mean(p.Input(MakeTensor({2}, {200, 250}, DType::kUint8)), {0}), {1}, {225});
}

TEST_P(Functions, FindTheFirstExtreme) {
  const Value x = Of({5}, {NAN, 1, 3, 3, 1});
  Expect(Reduce(ReduceOp::kArgMax, x, {0}), {1}, {2});
  Expect(Reduce(ReduceOp::kArgMin, x, {0}), {1}, {1});
  Expect(Reduce(ReduceOp::kMax, x, {0}), {1}, {NAN});
}

TEST_P(Functions, SortStably) {
  const Value x = Of({6}, {2, NAN, -1, 2, 0.0, -0.0});
  Expect(ArgSort(x, 0, false), {6}, {2, 4, 5, 0, 3, 1});
  Expect(ArgSort(x, 0, true), {6}, {1, 0, 3, 4, 5, 2});
  Expect(Slice(ArgSort(x, 0, true), 0, 0, 2), {2}, {1, 0});
  Expect(Slice(ArgSort(Apply(ScalarOp::kMod, Count({40}), 7), 0, true), 0, 0, 3), {3}, {6, 13, 20});
  Expect(Sort(Cast(Of({2, 2}, {3, -1, -2, 4}), DType::kInt8), 0, false), {2, 2}, {-2, -1, 3, 4});
}

TEST_P(Functions, Normalise) {
  const Value x = Count({3, 1}) + 1000;
  Expect(Softmax(x, 0), {3, 1}, {0.0900306, 0.2447285, 0.6652410});
  Expect(LogSoftmax(x, 0), {3, 1}, {-2.4076060, -1.4076060, -0.4076060});
  // Each slice is its mean plus (-2.5, -1.5, 1.5, 2.5), of variance 4.25.
  Expect(Normalize(Count({2, 2, 2}), {0, 2}, 20.75), {2, 2, 2},
         {-0.5, -0.3, -0.5, -0.3, 0.3, 0.5, 0.3, 0.5});
}

TEST_P(Functions, MultiplyMatrices) {
  Expect(MatMul(Count({2, 3}), Count({3, 2})), {2, 2}, {10, 13, 28, 40});
  Expect(MatMul(Count({2, 1, 2}), Transpose(Count({2, 2}))), {2, 1, 2}, {1, 3, 3, 13});
  Expect(MatMul(Count({1, 2}), Count({2, 2, 1})), {2, 1, 1}, {1, 3});
  Expect(MatMul(Count({1, 0}), Count({0, 2})) + 1, {1, 2}, {1, 1});
  const Value large = p.Input(MakeTensor({1, 1}, {0x1p30 + 1}, DType::kInt64));
  EXPECT_EQ(p.Evaluate(MatMul(large, large), backend()).values<int64_t>()[0], 0x1000000080000001);
}

TEST_P(Functions, Convolve) {
  Expect(Convolve(Count({1, 1, 3, 3}), Of({1, 1, 2, 2}, {1, 2, 3, 4}), {{}, {}}), {1, 1, 2, 2},
         {27, 37, 57, 67});
  const Value signal = Count({1, 2, 4}) + 1;
  const Value taps = Of({2, 1, 2}, {1, 10, 100, 1000});
  Expect(Convolve(signal, taps, {{.stride = 2, .pad_before = 1}}, 2), {1, 2, 2},
         {10, 32, 5000, 7600});
  Expect(Convolve(signal, taps, {{.dilation = 3, .pad_after = 1}}, 2), {1, 2, 2},
         {41, 2, 8500, 600});
  Expect(Convolve(Count({1, 2, 1, 1, 2}), Of({1, 2, 1, 1, 2}, {1, 2, 3, 4}), {{}, {}, {}}),
         {1, 1, 1, 1, 1}, {20});
}

TEST_P(Functions, ConvolveTransposed) {
  const Value x = Of({1, 1, 2}, {1, 2});
  const Value taps = Of({1, 1, 3}, {1, 10, 100});
  Expect(ConvolveTransposed(x, taps, {{.stride = 2}}), {1, 1, 5}, {1, 10, 102, 20, 200});
  Expect(ConvolveTransposed(x, taps, {{.stride = 2, .pad_before = 1, .pad_after = -1}}), {1, 1, 5},
         {10, 102, 20, 200, 0});
  Expect(ConvolveTransposed(Of({1, 2, 1}, {1, 2}), Count({2, 2, 1}), {{}}, 2), {1, 4, 1},
         {0, 1, 4, 6});
}

TEST_P(Functions, Pool) {
  // The windows are (pad, -1, -2), (-2, -3, -4) and (-4, pad, overhang).
  const Value x = -1 - Count({1, 1, 4});
  const Window window = {{.size = 3, .stride = 2, .pad_before = 1, .pad_after = 1}};
  Expect(Pool(PoolOp::kMax, x, window, {3}), {1, 1, 3}, {-1, -2, -4});
  Expect(Pool(PoolOp::kSum, x, window, {3}), {1, 1, 3}, {-3, -9, -4});
  Expect(Pool(PoolOp::kMean, x, window, {3}), {1, 1, 3}, {-1.5, -3, -4});
  Expect(Pool(PoolOp::kMeanWithPadding, x, window, {3}), {1, 1, 3}, {-1, -3, -2});
}

TEST_P(Functions, Recur) {
  const auto run = [&](Cell cell, bool backward, int64_t steps, Value projection = {}) {
    const int64_t gates = GateCount(cell);
    const RecurrentLayer layer = {cell,
                                  backward,
                                  Count({gates, 1}) * 0.1 + 0.5,
                                  Count({gates}) * 0.2,
                                  Count({gates, 1}) * -0.3 + 0.4,
                                  Count({gates}) * 0.1 - 0.1,
                                  projection};
    return Recur(layer, Count({steps, 1, 1}) + 1, {Of({1, 1}, {0.5}), Of({1, 1}, {-1})});
  };
  Expect(run(Cell::kRelu, false, 2).sequence, {2, 1, 1}, {0.6, 1.14});
  Expect(run(Cell::kRelu, true, 2).sequence, {2, 1, 1}, {0.84, 1.1});
  Expect(run(Cell::kRelu, true, 2).last.hidden, {1, 1}, {0.84});
  Expect(run(Cell::kTanh, false, 2).sequence, {2, 1, 1}, {0.5370496, 0.8057595});
  Expect(run(Cell::kGru, false, 2).sequence, {2, 1, 1}, {0.5899793, 0.6570146});
  Expect(run(Cell::kLstm, false, 2).sequence, {2, 1, 1}, {-0.1442778, 0.4427105});
  Expect(run(Cell::kLstm, false, 2).last.cell, {1, 1}, {0.5230845});
  Expect(run(Cell::kLstm, false, 2, Of({1, 1}, {2})).sequence, {2, 1, 1}, {-0.2885556, 0.8762141});
  Expect(run(Cell::kLstm, false, 0).last.cell, {1, 1}, {-1});
}

TEST_P(Functions, MakeConstants) {
  Expect(p.Iota(3, DType::kFloat32) * Dim(2), {3}, {0, 2, 4});
  Expect(p.Sizes({4, 5}), {2}, {4, 5});
  Expect(p.Full({2}, 0.5, DType::kBool), {2}, {1, 1});
  Expect(p.Literal(Counting({2})), {2}, {0, 1});
}

INSTANTIATE_FOR_BACKENDS(Functions);

TEST(SymbolicFunctions, KeepDimsAsExpressions) {
  DimPool pool;
  const Dim n = pool.Named("N");
  const Dim h = pool.Named("H");
  TestProgram p;
  const Value image = p.Variable(0, {n, 3, h}, DType::kFloat32);
  const Value features = Convolve(image, p.Input(Counting({8, 3, 3})), {{.stride = 2}});
  EXPECT_EQ(features.shape(), (Dims{n, 8, FloorDiv(h - 1, 2)}));
  EXPECT_EQ((image - Mean(image, {2})).shape(), image.shape());
  EXPECT_EQ(Pad(Reshape(image, {kRest, h}), 1, 1, 2, PadMode::kEdge).shape(), (Dims{n * 3, h + 3}));
}

}  // namespace
}  // namespace shapewright
