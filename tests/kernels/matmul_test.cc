#include <gtest/gtest.h>

#include <utility>

#include "tests/support/step_trial.h"

namespace shapewright {
namespace {

// Matrices that may be transposed, have gaps, and be broadcast along leading axes.
Operand RandomMatrices(Dice& dice, Ints shape, int64_t rows, int64_t columns) {
  const Ints leading = shape;
  Ints order;
  for (int64_t& dim : shape) {
    order.push_back(std::ssize(order));
    if (dice.Between(0, 2) == 0) dim = 1;
  }
  const int64_t first = std::ssize(order);
  const bool transposed = dice.Flip();
  order.append(transposed ? Ints{first + 1, first} : Ints{first, first + 1});
  shape.append(Ints{rows, columns});
  Operand operand = LaidOut(shape, order, dice.OneOf({0, 3}));
  for (size_t axis = 0; axis < leading.size(); ++axis) {
    if (std::exchange(operand.shape[axis], leading[axis]) == 1) operand.strides[axis] = 0;
  }
  return operand;
}

Step MatMulStep(Dice& dice, const Ints& leading, int64_t rows, int64_t depth, int64_t columns) {
  Ints shape = leading;
  shape.append(Ints{rows, columns});
  Step step{
      prim::Copy{},
      {RandomMatrices(dice, leading, rows, depth), RandomMatrices(dice, leading, depth, columns)},
      LaidOut(shape, {}, dice.OneOf({0, 2}))};
  step.inputs[1].is_constant = dice.Flip();
  step.primitive =
      prim::MatMul{AddRandomEpilogue(dice, step, columns, LaidOut(shape, {}, dice.OneOf({0, 1})))};
  return step;
}

class MatMulKernels : public KernelTest {};
INSTANTIATE_FOR_KERNELS(MatMulKernels);

TEST_P(MatMulKernels, MatchesReferenceForEveryTileSize) {
  Dice dice(1);
  for (int64_t rows = 1; rows <= 13; ++rows) {
    for (const int64_t columns : {1, 3, 4, 8, 12, 15, 16, 17, 32, 33, 48, 64, 65, 130}) {
      ExpectMatchesReference(MatMulStep(dice, {}, rows, dice.Between(1, 35), columns));
    }
  }
}

TEST_P(MatMulKernels, MatchesReferenceOnBatchesAndBroadcasts) {
  Dice dice(2);
  for (int round = 0; round < 60; ++round) {
    Ints leading;
    while (leading.size() < 3 && dice.Between(0, 3) > 0) leading.push_back(dice.Between(1, 3));
    ExpectMatchesReference(
        MatMulStep(dice, leading, dice.Between(1, 9), dice.Between(1, 40), dice.Between(1, 40)));
  }
}

TEST_P(MatMulKernels, MatchesReferenceOnDeepAndLargeProducts) {
  Dice dice(3);
  for (int round = 0; round < 6; ++round) {
    ExpectMatchesReference(MatMulStep(dice, {}, dice.Between(1, 3), 1301, 203));
    ExpectMatchesReference(MatMulStep(dice, {2}, 101, dice.OneOf({30, 700}), 21));
  }
}

Step RecurrenceStep(Dice& dice, Cell cell, int64_t batch, int64_t units, int64_t projected = 0) {
  const int64_t steps = 4;
  const int64_t gates = GateCount(cell) * units;
  const int64_t width = projected ? projected : units;
  Step step{prim::Recurrence{cell},
            {LaidOut({steps, batch, gates}), LaidOut({gates, width}), LaidOut({gates}),
             LaidOut({batch, width})},
            LaidOut({steps, batch, width + (cell == Cell::kLstm ? units : 0)})};
  if (cell == Cell::kLstm) step.inputs.push_back(LaidOut({batch, units}));
  if (projected) step.inputs.push_back(LaidOut({width, units}));
  for (Operand& input : step.inputs) input.is_constant = dice.Flip();
  return step;
}

class RecurrenceKernels : public KernelTest {};
INSTANTIATE_FOR_KERNELS(RecurrenceKernels);

TEST_P(RecurrenceKernels, MatchesReferenceForEveryCell) {
  Dice dice(4);
  const Trial trial{.of_scale = 1e-4};  // Each step magnifies the rounding of those before.
  for (const auto& [batch, units] : {std::pair{1, 1}, {3, 5}, {1, 16}, {7, 37}}) {
    for (const Cell cell : {Cell::kRelu, Cell::kTanh, Cell::kLstm, Cell::kGru}) {
      ExpectMatchesReference(RecurrenceStep(dice, cell, batch, units), trial);
    }
    ExpectMatchesReference(RecurrenceStep(dice, Cell::kLstm, batch, units, 6), trial);
  }
}

}  // namespace
}  // namespace shapewright
