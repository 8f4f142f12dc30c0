#pragma once

#include <cmath>
#include <cstdint>

#include "core/primitives/modes.h"
#include "kernels/cuda/bodies/grid.h"
#include "kernels/cuda/bodies/lines.h"
#include "kernels/cuda/bodies/numbers.h"
#include "kernels/cuda/problems.h"
#include "kernels/scalar/maths.h"

// The bodies of matrix products and recurrent layers.
namespace shapewright::cuda {

// What cuBLASLt is documented to compute for the same problem, with a group for each result.
template <class In, class Out>
struct Multiply {
  static constexpr int kMostLanes = kBlock;
  using T = Wide<Out>;

  template <class Group>
  SHAPEWRIGHT_HOST_DEVICE void operator()(int64_t batch, Group& group) const {
    const GemmProblem& p = problem;
    const int64_t i = rows.Peel(batch);
    const int64_t j = columns.Peel(batch);
    const In* const row = a + batch * p.a.batch_stride + i * (p.a.transposed ? p.a.leading : 1);
    const In* const column = b + batch * p.b.batch_stride + j * (p.b.transposed ? 1 : p.b.leading);
    const int64_t row_step = p.a.transposed ? 1 : p.a.leading;
    const int64_t column_step = p.b.transposed ? p.b.leading : 1;
    const auto term = [=](int64_t k) {
      return scalar::Multiply(Convert<T>(row[k * row_step]), Convert<T>(column[k * column_step]));
    };
    T y = group.Reduce(p.k, T{0}, term, Sum<T>{});
    if (p.adds_bias) y += Convert<T>(bias[i]);
    if (p.adds_c) y += Convert<T>(c[batch * p.c.batch_stride + j * p.c.leading + i]);
    if (p.relu) y = scalar::Maximum<T>(y, 0);
    StoreOnce(group, d + batch * p.d.batch_stride + j * p.d.leading + i, Convert<Out>(y));
  }

  GemmProblem problem;
  const In* a;
  const In* b;
  const Out* c;
  const Out* bias;
  Out* d;
  Divisor rows;
  Divisor columns;
};

// One step of a Recurrence. An item is one unit of one sequence. Unless `sums` has the products of
// the hidden state with the weight, its group takes them, which saves small batches a launch.
template <class Weight>
struct Advance {
  static constexpr int kMostLanes = kBlock;
  static constexpr int kMostGates = 4;
  using T = Wide<Weight>;

  struct Gates {
    T at[kMostGates];
  };

  template <class Group>
  SHAPEWRIGHT_HOST_DEVICE Gates FromState(int64_t sequence, int64_t unit, Group& group) const {
    const auto for_each_gate = [&](auto value_of) {
      Gates all;
      SHAPEWRIGHT_UNROLL
      for (int gate = 0; gate < kMostGates; ++gate) {
        all.at[gate] = gate < gate_count ? value_of(gate, gate * units.count + unit) : 0;
      }
      return all;
    };
    const auto terms = [&](int64_t k) {
      const T state = hidden[sequence * hidden_spacing + k];
      return for_each_gate(
          [&](int, int64_t row) { return Convert<T>(weight[row * weight_spacing + k]) * state; });
    };
    const auto add = [&](Gates x, Gates y) {
      return for_each_gate([&](int gate, int64_t) { return x.at[gate] + y.at[gate]; });
    };
    const Gates own = sums == nullptr ? group.Reduce(width, Gates{}, terms, add) : Gates{};
    return for_each_gate([&](int gate, int64_t row) {
      return bias[row] +
             (sums == nullptr ? own.at[gate] : sums[sequence * gate_count * units.count + row]);
    });
  }

  template <class Group>
  SHAPEWRIGHT_HOST_DEVICE void operator()(int64_t item, Group& group) const {
    using scalar::Sigmoid;
    int64_t sequence = item;
    const int64_t unit = units.Peel(sequence);
    const Gates from_state = FromState(sequence, unit, group);
    const T* const from_input = gates + sequence * gate_count * units.count + unit;
    const auto sum = [&](int gate) { return from_input[gate * units.count] + from_state.at[gate]; };
    group.ForEach(1, [&](int64_t) {
      T y;
      if (kind == Cell::kLstm) {
        const T kept = Sigmoid(sum(1)) * cell[sequence * cell_spacing + unit];
        const T memory = kept + Sigmoid(sum(0)) * std::tanh(sum(2));
        next_cell[sequence * next_cell_spacing + unit] = memory;
        y = Sigmoid(sum(3)) * std::tanh(memory);
      } else if (kind == Cell::kGru) {
        const T update = Sigmoid(sum(1));
        const T fresh = std::tanh(from_input[2 * units.count] + Sigmoid(sum(0)) * from_state.at[2]);
        y = (1 - update) * fresh + update * hidden[sequence * hidden_spacing + unit];
      } else {
        y = kind == Cell::kTanh ? std::tanh(sum(0)) : scalar::Maximum<T>(sum(0), 0);
      }
      next_hidden[sequence * next_hidden_spacing + unit] = y;
      if (staged != nullptr) staged[sequence * staged_spacing + unit] = Convert<Weight>(y);
    });
  }

  Cell kind;
  int gate_count;
  Divisor units;
  int64_t width;
  int64_t weight_spacing;
  int64_t hidden_spacing;
  int64_t cell_spacing;
  int64_t next_hidden_spacing;
  int64_t next_cell_spacing;
  int64_t staged_spacing;
  const T* gates;
  const Weight* weight;
  const T* bias;
  const T* sums;
  const T* hidden;
  const T* cell;
  T* next_hidden;
  T* next_cell;
  Weight* staged;  // A copy of `next_hidden` for the next product, or null.
};

}  // namespace shapewright::cuda
