#include <array>
#include <utility>

#include "core/primitives/functions.h"

namespace shapewright {
namespace {

Value AddConvolution(Value data, Value weight, prim::Convolution convolution) {
  const int rank = static_cast<int>(convolution.window.size()) + 2;
  CheckOperands(rank > 2 && data.rank() == rank && weight.rank() == rank,
                "data and a weight with two axes more than the window");
  CheckOperands(data.dtype() == weight.dtype(), "data and a weight of one dtype");
  const int64_t groups = convolution.groups;
  CheckOperands(groups > 0 && MayEqual(Mod(weight.dim(0), groups), 0), "groups of equal size");
  const std::array<Dim, 2> sides = {weight.dim(0), weight.dim(1) * groups};
  CheckOperands(MayEqual(data.dim(1), sides[convolution.transposed ? 0 : 1]),
                "a weight for the data's channels");

  Dims shape = {data.dim(0), sides[convolution.transposed ? 1 : 0]};
  for (int axis = 2; axis < rank; ++axis) {
    WindowAxis& window = convolution.window[axis - 2];
    CheckOperands(window.stride > 0 && window.dilation > 0, "a positive stride and dilation");
    window.size = weight.dim(axis);
    const Dim reach = (window.size - 1) * window.dilation + 1;
    const Dim padding = window.pad_before + window.pad_after;
    shape.push_back(convolution.transposed
                        ? (data.dim(axis) - 1) * window.stride + reach - padding
                        : FloorDiv(data.dim(axis) + padding - reach, window.stride) + 1);
  }
  return data.builder().Add(std::move(convolution), {data, weight}, shape, data.dtype());
}

Value WithRank(Value x, int rank) {
  Dims shape(rank - x.rank(), 1);
  shape.append(x.shape());
  return Reshape(x, shape);
}

Value DrawFor(Value parameter, Distribution distribution) {
  CheckOperands(IsFloat(parameter.dtype()), "a float dtype for a distribution's parameter");
  Builder& builder = parameter.builder();
  return builder.Add(prim::Random{distribution, builder.NextRandomStream()}, {parameter},
                     parameter.shape(), parameter.dtype());
}

// Checks the operands of a Recurrence, and puts them in its order.
Values RecurrenceInputs(const RecurrentLayer& layer, Value gates, const RecurrentState& first) {
  const bool is_lstm = layer.cell == Cell::kLstm;
  const Dim batch = gates.dim(1);
  const Dim units = FloorDiv(gates.dim(2), GateCount(layer.cell));
  const Dim width = is_lstm && layer.projection ? layer.projection.dim(0) : units;
  Values inputs = {gates};
  const auto add = [&](Value input, const Dims& shape) {
    CheckOperands(input && input.dtype() == gates.dtype() && IsFloat(input.dtype()),
                  "recurrent weights and states of one float dtype");
    inputs.push_back(Reshape(input, shape));
  };
  add(layer.recurrent_weight, {gates.dim(2), width});
  add(layer.recurrent_bias, {gates.dim(2)});
  add(first.hidden, {batch, width});
  if (is_lstm) add(first.cell, {batch, units});
  if (is_lstm && layer.projection) add(layer.projection, {width, units});
  return inputs;
}

Value StepsOf(Value sequence) {
  return AlongAxis(sequence.builder().Iota(sequence.dim(0), DType::kInt64), 0, sequence.rank());
}

}  // namespace

Value MatMul(Value a, Value b) {
  CheckOperands(a.dtype() == b.dtype(), "matrices of one dtype");
  CheckOperands(MayEqual(a.dim(-1), b.dim(-2)), "matrices whose inner dims agree");
  const Dim rows = a.dim(-2);
  const Dims batches = a.shape().slice(0, a.rank() - 2);
  Dims shape = BroadcastShapes(batches, b.shape().slice(0, b.rank() - 2));
  shape.append(Dims{rows, b.dim(-1)});
  // One tall product runs faster than many short ones by the same matrix.
  if (b.rank() == 2) a = Reshape(a, {Product(batches) * rows, a.dim(-1)});
  const int rank = b.rank() == 2 ? 2 : static_cast<int>(shape.size());
  const Dims product_shape = b.rank() == 2 ? Dims{a.dim(0), b.dim(1)} : shape;
  return Reshape(a.builder().Add(prim::MatMul{}, {WithRank(a, rank), WithRank(b, rank)},
                                 product_shape, a.dtype()),
                 shape);
}

Value Convolve(Value data, Value weight, Window window, int64_t groups) {
  return AddConvolution(data, weight, {std::move(window), groups, false});
}

Value ConvolveTransposed(Value data, Value weight, Window window, int64_t groups) {
  return AddConvolution(data, weight, {std::move(window), groups, true});
}

Value Pool(PoolOp op, Value data, const Window& window, const Dims& counts) {
  CheckOperands(!window.empty() && std::cmp_equal(data.rank(), window.size() + 2) &&
                    counts.size() == window.size(),
                "data with two axes more than the window");
  Dims shape = data.shape().slice(0, 2);
  shape.append(counts);
  return data.builder().Add(prim::Pool{window, op}, {data}, shape, data.dtype());
}

Value ReverseSteps(Value sequence, Value lengths) {
  if (!lengths) return Reverse(sequence, 0);
  const Value steps = StepsOf(sequence);
  const Value ends = AlongAxis(Cast(lengths, DType::kInt64), 1, sequence.rank());
  const Value source = Where(Apply(ScalarOp::kLess, steps, ends), ends - 1 - steps, steps);
  return TakeAlong(sequence, source, 0, IndexMode::kClip);
}

RecurrentResult Recur(const RecurrentLayer& layer, Value sequence, const RecurrentState& first,
                      Value lengths) {
  CheckOperands(sequence.rank() == 3, "a sequence of shape (steps, batch, features)");
  const Dim steps = sequence.dim(0);
  const Dim batch = sequence.dim(1);
  if (lengths) lengths = Minimum(Cast(lengths, DType::kInt64), steps);
  if (layer.backward) sequence = ReverseSteps(sequence, lengths);
  // The input's share of the gates does not depend on the state, so one product covers all steps.
  const Value rows = Reshape(sequence, {steps * batch, sequence.dim(2)});
  const Value sums = MatMul(rows, Transpose(layer.input_weight)) + layer.input_bias;
  const Values inputs = RecurrenceInputs(layer, Reshape(sums, {steps, batch, sums.dim(1)}), first);

  const Dim width = inputs[3].dim(1);
  const Dim cell_width = layer.cell == Cell::kLstm ? inputs[4].dim(1) : 0;
  const Value states = sequence.builder().Add(prim::Recurrence{layer.cell}, inputs,
                                              {steps, batch, width + cell_width}, sequence.dtype());
  const Value ends = lengths ? AlongAxis(lengths, 1, 3) : Value();
  Value hidden = Slice(states, 2, 0, width);
  if (ends) hidden = Where(Apply(ScalarOp::kLess, StepsOf(states), ends), hidden, 0);
  RecurrentResult result = {layer.backward ? ReverseSteps(hidden, lengths) : hidden, first};
  if (steps == 0) return result;
  const Value last =
      ends ? TakeAlong(states, ends - 1, 0, IndexMode::kClip) : Slice(states, 0, steps - 1, 1);
  const auto settle = [&](Value& state, Dim begin) {
    const Value reached = Reshape(Slice(last, 2, begin, state.dim(1)), state.shape());
    state = ends ? Where(ExpandDims(Maximum(lengths, 0), 1), reached, state) : reached;
  };
  settle(result.last.hidden, 0);
  if (layer.cell == Cell::kLstm) settle(result.last.cell, width);
  return result;
}

Value RandomGamma(Value shape_parameter) { return DrawFor(shape_parameter, Distribution::kGamma); }
Value RandomPoisson(Value rate) { return DrawFor(rate, Distribution::kPoisson); }

Value RandomCategorical(Value weights, Dim draws) {
  CheckOperands(weights.rank() == 2 && weights.dim(1) != 0 && IsFloat(weights.dtype()),
                "float weights of shape (rows, classes)");
  Builder& builder = weights.builder();
  return builder.Add(prim::Categorical{builder.NextRandomStream()}, {weights},
                     {weights.dim(0), draws}, DType::kInt64);
}

}  // namespace shapewright
