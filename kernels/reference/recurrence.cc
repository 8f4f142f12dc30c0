#include <cmath>

#include "kernels/reference/loops.h"
#include "kernels/reference/walk.h"
#include "kernels/scalar/maths.h"

namespace shapewright::reference {
namespace {

// The inputs, in the order that prim::Recurrence gives.
enum Slot : size_t { kGates, kWeight, kBias, kHidden, kCell, kProjection };

// One step of one sequence.
template <class T>
struct Transition {
  const T* gates;
  const T* hidden;
  const T* cell;
  T* next;  // The hidden state, then an LSTM's cell state.
};

template <class T>
void Advance(Cell kind, const Call& call, const Transition<T>& state) {
  using scalar::Sigmoid;
  const int64_t width = call.step.inputs[kHidden].shape[1];
  const int64_t units = call.step.inputs[kGates].shape[2] / GateCount(kind);
  const bool projects = call.step.inputs.size() > kProjection;
  T* const hidden = projects ? call.Scratch<T>() : state.next;
  for (int64_t unit = 0; unit < units; ++unit) {
    const auto from_input = [&](int gate) { return state.gates[gate * units + unit]; };
    const auto from_state = [&](int gate) {
      const int64_t row = gate * units + unit;
      return static_cast<T>(Dot(call.Input<T>(kWeight) + row * width, 1, state.hidden, 1, width) +
                            call.Input<T>(kBias)[row]);
    };
    const auto sum = [&](int gate) { return from_input(gate) + from_state(gate); };
    if (kind == Cell::kLstm) {
      T& cell = state.next[width + unit];
      cell = Sigmoid(sum(1)) * state.cell[unit] + Sigmoid(sum(0)) * std::tanh(sum(2));
      hidden[unit] = Sigmoid(sum(3)) * std::tanh(cell);
    } else if (kind == Cell::kGru) {
      const T update = Sigmoid(sum(1));
      const T candidate = std::tanh(from_input(2) + Sigmoid(sum(0)) * from_state(2));
      hidden[unit] = (1 - update) * candidate + update * state.hidden[unit];
    } else {
      hidden[unit] = kind == Cell::kTanh ? std::tanh(sum(0)) : scalar::Maximum<T>(sum(0), 0);
    }
  }
  for (int64_t i = 0; projects && i < width; ++i) {
    state.next[i] =
        static_cast<T>(Dot(call.Input<T>(kProjection) + i * units, 1, hidden, 1, units));
  }
}

template <class T>
void RunSequences(Cell kind, const Call& call) {
  const Operand& output = call.step.output;
  const int64_t width = call.step.inputs[kHidden].shape[1];
  for (Position at(LeadingDims(output, 1)); at; at.Advance()) {
    Transition<T> state = {};
    state.gates = call.Input<T>(kGates) + at.OffsetIn(call.step.inputs[kGates].strides);
    state.next = call.Output<T>() + at.OffsetIn(output.strides);
    if (at[0] > 0) {
      state.hidden = state.next - output.strides[0];
      state.cell = state.hidden + width;
    } else {
      state.hidden = call.Input<T>(kHidden) + at[1] * width;
      if (kind == Cell::kLstm)
        state.cell = call.Input<T>(kCell) + at[1] * (output.shape[2] - width);
    }
    Advance(kind, call, state);
  }
}

}  // namespace

size_t ScratchBytes(const prim::Recurrence&, const Step& step) {
  return ByteSize(step.output.dtype, step.output.shape.slice(2));
}

void Run(const prim::Recurrence& recurrence, const Call& call) {
  WithFloatType(call.step.output.dtype,
                [&]<class T>(T) { RunSequences<T>(recurrence.cell, call); });
}

}  // namespace shapewright::reference
