#include <algorithm>
#include <optional>
#include <variant>

#include "kernels/cpu/kernels.h"
#include "kernels/cpu/operands.h"
#include "kernels/cpu/panel_gemm.h"
#include "kernels/cpu/simd/elementwise.h"

namespace shapewright::cpu {
namespace {

enum Input : int { kShares, kWeight, kBias, kFirstHidden, kFirstCell, kProjection };

void Apply(ScalarOp op, const float* a, const float* b, float* result, size_t count) {
  ApplyToElements(op, {a, b, b}, result, count);
}

// Rows of a batch, times the transpose of one of the step's inputs.
class Product {
 public:
  Product(const Step& step, Input weight, Pixel row_step, Resources resources,
          ScratchLayout& scratch)
      : gemm_(Rows(DimOf(step.output, 1), row_step), Matrix(step.inputs[weight]), resources.pool,
              scratch),
        weights_(gemm_.PackWeights(step, weight, resources.packer, scratch)) {}

  const PanelGemm& gemm() const { return gemm_; }
  const float* Weights(const Arguments& arguments) const { return weights_.Get(arguments); }

 private:
  static WindowBoxes Rows(size_t batch, Pixel step) {
    PixelGrid rows;
    rows.AddAxis(batch, step);
    return WindowBoxes(rows);
  }
  static WeightMatrix Matrix(const Operand& weight) {
    return {.channels = DimOf(weight, 0),
            .depth = DimOf(weight, 1),
            .channel_stride = static_cast<ptrdiff_t>(weight.shape[1]),
            .depth_stride = 1};
  }

  PanelGemm gemm_;
  PackedInput weights_;
};

class Recurrence final : public Kernel {
 public:
  Recurrence(const Step& step, Resources resources)
      : cell_(std::get<prim::Recurrence>(step.primitive).cell),
        steps_(DimOf(step.output, 0)),
        batch_(DimOf(step.output, 1)),
        state_size_(DimOf(step.output, 2)),
        gate_size_(DimOf(step.inputs[kWeight], 0)),
        width_(DimOf(step.inputs[kWeight], 1)),
        units_(gate_size_ / GateCount(cell_)),
        gates_(scratch_.Reserve(uint64_t{batch_} * gate_size_)),
        first_state_(scratch_.Reserve(uint64_t{batch_} * state_size_)),
        recurrent_(step, kWeight, RowStep(state_size_, gate_size_), resources, scratch_) {
    if (step.inputs.size() > kProjection) {
      projection_.emplace(step, kProjection, RowStep(gate_size_, state_size_), resources, scratch_);
    }
  }

  size_t scratch_bytes() const override { return scratch_.bytes(); }

  void Run(const Arguments& arguments) const override {
    const float* const weights = recurrent_.Weights(arguments);
    const float* const projection = projection_ ? projection_->Weights(arguments) : nullptr;
    float* const gates = gates_.In(arguments);
    const float* before = JoinFirstState(arguments);
    for (size_t step = 0; step < steps_; ++step) {
      float* const after = OutputOf(arguments) + step * batch_ * state_size_;
      const float* const shares = InputOf(arguments, kShares) + step * batch_ * gate_size_;
      recurrent_.gemm().Run({before, weights, {.output = gates, .bias = InputOf(arguments, kBias)}},
                            arguments);
      for (size_t row = 0; row < batch_; ++row) {
        Advance(shares + row * gate_size_, gates + row * gate_size_, before + row * state_size_,
                after + row * state_size_);
      }
      if (projection_) projection_->gemm().Run({gates, projection, {.output = after}}, arguments);
      before = after;
    }
  }

 private:
  static Pixel RowStep(size_t input, size_t output) {
    return {static_cast<ptrdiff_t>(input), static_cast<ptrdiff_t>(output), 0};
  }

  // Lays the first state out as a step of the output is.
  const float* JoinFirstState(const Arguments& arguments) const {
    float* const state = first_state_.In(arguments);
    for (size_t row = 0; row < batch_; ++row) {
      float* const hidden = state + row * state_size_;
      std::copy_n(InputOf(arguments, kFirstHidden) + row * width_, width_, hidden);
      if (cell_ != Cell::kLstm) continue;
      std::copy_n(InputOf(arguments, kFirstCell) + row * units_, units_, hidden + width_);
    }
    return state;
  }

  // From the two shares of one row's gates to its next state. Overwrites `gates`.
  void Advance(const float* shares, float* gates, const float* before, float* after) const {
    using enum ScalarOp;
    if (cell_ == Cell::kGru) return AdvanceGru(shares, gates, before, after);
    Apply(kAdd, gates, shares, gates, gate_size_);
    if (cell_ == Cell::kLstm) return AdvanceLstm(gates, before + width_, after);
    if (cell_ == Cell::kTanh) return Apply(kTanh, gates, gates, after, units_);
    std::fill_n(after, units_, 0.0F);
    Apply(kMaximum, gates, after, after, units_);
  }

  // With a projection, the hidden state waits for it at the start of `gates`.
  void AdvanceLstm(float* gates, const float* cell_before, float* after) const {
    using enum ScalarOp;
    float* const in = gates;
    float* const forget = in + units_;
    float* const candidate = forget + units_;
    float* const out = candidate + units_;
    float* const cell = after + width_;
    Apply(kSigmoid, in, in, in, 2 * units_);
    Apply(kTanh, candidate, candidate, candidate, units_);
    Apply(kSigmoid, out, out, out, units_);
    Apply(kMultiply, in, candidate, in, units_);
    Apply(kMultiply, forget, cell_before, forget, units_);
    Apply(kAdd, in, forget, cell, units_);
    Apply(kTanh, cell, cell, in, units_);
    Apply(kMultiply, in, out, projection_ ? in : after, units_);
  }

  void AdvanceGru(const float* shares, float* gates, const float* before, float* after) const {
    using enum ScalarOp;
    float* const reset = gates;
    float* const update = reset + units_;
    float* const candidate = update + units_;
    Apply(kAdd, gates, shares, gates, 2 * units_);
    Apply(kSigmoid, gates, gates, gates, 2 * units_);
    Apply(kMultiply, candidate, reset, candidate, units_);
    Apply(kAdd, candidate, shares + 2 * units_, candidate, units_);
    Apply(kTanh, candidate, candidate, candidate, units_);
    Apply(kSubtract, before, candidate, after, units_);
    Apply(kMultiply, after, update, after, units_);
    Apply(kAdd, after, candidate, after, units_);
  }

  Cell cell_;
  size_t steps_;
  size_t batch_;
  size_t state_size_;  // The hidden state, and an LSTM's cell state after it.
  size_t gate_size_;
  size_t width_;
  size_t units_;
  ScratchLayout scratch_;
  ScratchSlots gates_;
  ScratchSlots first_state_;
  Product recurrent_;
  std::optional<Product> projection_;
};

}  // namespace

std::unique_ptr<Kernel> PrepareRecurrence(const Step& step, Resources resources) {
  return std::make_unique<Recurrence>(step, resources);
}

}  // namespace shapewright::cpu
