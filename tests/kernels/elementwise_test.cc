#include <gtest/gtest.h>

#include <cmath>
#include <iterator>
#include <limits>
#include <utility>
#include <vector>

#include "tests/support/step_trial.h"

namespace shapewright {
namespace {

constexpr float kInfinity = std::numeric_limits<float>::infinity();
constexpr float kNaN = std::numeric_limits<float>::quiet_NaN();

MapTerm Input(uint8_t position) { return {.kind = MapTerm::Kind::kInput, .operands = {position}}; }
MapTerm Number(double value) { return {.kind = MapTerm::Kind::kNumber, .number = value}; }
MapTerm Applied(ScalarOp op, uint8_t a, uint8_t b = 0, uint8_t c = 0) {
  return {.op = op, .operands = {a, b, c}};
}

Step OneOperation(ScalarOp op, int64_t count) {
  Step step{prim::Copy{}, {}, LaidOut({count})};
  std::vector<MapTerm> terms;
  for (int input = 0; input < ArityOf(op); ++input) {
    terms.push_back(Input(input));
    step.inputs.push_back(step.output);
  }
  terms.push_back(Applied(op, 0, ArityOf(op) > 1 ? 1 : 0, ArityOf(op) > 2 ? 2 : 0));
  step.primitive = prim::Map{terms};
  return step;
}

template <class Check>
void ForEachOperation(const Check& check) {
  for (int op = 0; op <= static_cast<int>(ScalarOp::kSelect); ++op) {
    SCOPED_TRACE(testing::Message() << "operation " << op);
    check(static_cast<ScalarOp>(op));
  }
}

class MapKernels : public KernelTest {};
INSTANTIATE_FOR_KERNELS(MapKernels);

TEST_P(MapKernels, MatchesReferenceOnEveryPairOfSpecialValues) {
  static constexpr float kValues[] = {0,  -0.0F, 1,     -1,     0.5F,  -2.5F,     2,         3,
                                      88, -87,   104,   -110,   1e-8F, -1e-20F,   1e-40F,    1e10F,
                                      20, 0.75F, 3e38F, -3e38F, kNaN,  kInfinity, -kInfinity};
  constexpr size_t kCount = std::size(kValues);
  const auto element = [](size_t input, size_t position) {
    return kValues[(input == 0 ? position : position / kCount + input) % kCount];
  };
  ForEachOperation([&](ScalarOp op) {
    ExpectMatchesReference(OneOperation(op, kCount * kCount), {element, 0, 2e-6});
  });
}

TEST_P(MapKernels, KeepsRelativeAccuracyOverManyMagnitudes) {
  ForEachOperation([](ScalarOp op) {
    Dice dice(1);
    const auto element = [&](size_t, size_t) {
      return std::ldexp(dice.Signed(), static_cast<int>(dice.Between(-10, 6)));
    };
    ExpectMatchesReference(OneOperation(op, 3001), {element, 0, 2e-6});
  });
}

TEST_P(MapKernels, RaisesPositiveBasesToFractionalPowers) {
  const auto element = [](size_t input, size_t position) {
    return input == 0 ? 0.01F + 0.37F * static_cast<float>(position) : -0.75F;
  };
  ExpectMatchesReference(OneOperation(ScalarOp::kPower, 1003), {element, 0, 2e-6});
}

Ints RandomShape(Dice& dice) {
  Ints shape{dice.OneOf({1, 2, 3, 4, 15, 16, 17, 67, 1100})};
  for (int64_t size = shape[0]; size < 2000 && dice.Between(0, 4) > 0; size *= shape[0]) {
    shape.insert(shape.begin(), dice.OneOf({2, 3, 5, 36, 70}));
  }
  return shape;
}

// Its axes are permuted, reversed and broadcast at random.
Operand RandomView(Dice& dice, const Ints& shape) {
  Ints order;
  const bool permutes = dice.Flip();
  for (int64_t axis = 0; axis < std::ssize(shape); ++axis) {
    order.insert(order.begin() + (permutes ? dice.Between(0, axis) : axis), axis);
  }
  Operand view = LaidOut(shape, order, dice.OneOf({0, 0, 1}));
  for (int64_t& stride : view.strides) stride *= dice.OneOf({1, 1, 1, 1, 1, 0, -1});
  return view;
}

Operand RandomOutput(Dice& dice, const Ints& shape) {
  Operand output = LaidOut(shape, {}, dice.OneOf({0, 0, 2}));
  const int64_t spacing = dice.OneOf({1, 1, 1, 2});
  for (int64_t& stride : output.strides) stride *= spacing;
  return output;
}

TEST_P(MapKernels, MatchesReferenceOnAnyStrides) {
  using enum ScalarOp;
  const std::vector<MapTerm> terms = {Input(0),
                                      Input(1),
                                      Applied(kMultiply, 0, 1),
                                      Input(2),
                                      Applied(kAdd, 2, 3),
                                      Number(0.25),
                                      Applied(kMaximum, 4, 5),
                                      Applied(kSubtract, 6, 0)};
  Dice dice(2);
  for (int round = 0; round < 80; ++round) {
    const Ints shape = RandomShape(dice);
    ExpectMatchesReference(
        {prim::Map{terms},
         {RandomView(dice, shape), RandomView(dice, shape), RandomView(dice, shape)},
         RandomOutput(dice, shape)});
  }
}

TEST_P(MapKernels, FillsWithALoneNumber) {
  ExpectMatchesReference({prim::Map{{Number(3)}}, {}, LaidOut({50, 70}, {}, 1)});
}

class CopyKernels : public KernelTest {};
INSTANTIATE_FOR_KERNELS(CopyKernels);

TEST_P(CopyKernels, MatchesReferenceOnAnyStrides) {
  Dice dice(3);
  for (int round = 0; round < 120; ++round) {
    const Ints shape = RandomShape(dice);
    ExpectMatchesReference({prim::Copy{}, {RandomView(dice, shape)}, RandomOutput(dice, shape)},
                           {.of_scale = 0});
  }
}

TEST_P(CopyKernels, TransposesImagesBothWays) {
  for (const Ints& shape : {Ints{1001, 3}, Ints{3, 1001}, Ints{403, 301}}) {
    ExpectMatchesReference({prim::Copy{}, {LaidOut(shape, {1, 0})}, LaidOut(shape)},
                           {.of_scale = 0});
  }
}

class AlongAxisKernels : public KernelTest {
 protected:
  static void ExpectAllAlongAxisMatch(const Ints& shape, const Trial& trial) {
    for (const ReduceOp op : {ReduceOp::kSum, ReduceOp::kMax, ReduceOp::kMin}) {
      ExpectMatchesReference(
          {prim::Reduce{1, op}, {LaidOut(shape)}, LaidOut({shape[0], 1, shape[2]})}, trial);
    }
    for (const Primitive& primitive : {Primitive(prim::Softmax{1, false}),
                                       {prim::Softmax{1, true}},
                                       {prim::Normalize{1, 1e-3}}}) {
      ExpectMatchesReference({primitive, {LaidOut(shape)}, LaidOut(shape)}, trial);
    }
  }
};
INSTANTIATE_FOR_KERNELS(AlongAxisKernels);

TEST_P(AlongAxisKernels, MatchesReferenceAroundVectorEdges) {
  for (const int64_t length : {1, 2, 7, 16, 33, 600}) {
    for (const auto& [outer, inner] :
         {std::pair{2, 1}, {19, 1}, {1, 3}, {2, 16}, {1, 37}, {35, 3}}) {
      ExpectAllAlongAxisMatch({outer, length, inner}, {});
    }
  }
  ExpectAllAlongAxisMatch({5000, 2, 1}, {});
  ExpectAllAlongAxisMatch({3, 21, 700}, {});
}

TEST_P(AlongAxisKernels, TreatsNaNAndInfinityAsTheReferenceDoes) {
  for (const float special : {kNaN, kInfinity, -kInfinity}) {
    const auto element = [&](size_t, size_t position) {
      return position % 101 == 3 ? special : static_cast<float>(position % 13);
    };
    ExpectAllAlongAxisMatch({9, 37, 1}, {element});
    ExpectAllAlongAxisMatch({2, 5, 37}, {element});
  }
}

// Adding in sequence would be wrong in the third digit.
TEST_P(AlongAxisKernels, SumsLongLinesAccurately) {
  ExpectMatchesReference(
      {prim::Reduce{1, ReduceOp::kSum}, {LaidOut({1, 2'000'000, 1})}, LaidOut({1, 1, 1})},
      {[](size_t, size_t) { return 0.1F; }, 1e-6});
}

}  // namespace
}  // namespace shapewright
