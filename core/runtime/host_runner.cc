#include "core/runtime/host_runner.h"

#include <algorithm>
#include <functional>
#include <vector>

#include "core/runtime/binding.h"

namespace shapewright {
namespace {

bool Overlap(std::span<const std::byte> a, std::span<const std::byte> b) {
  const std::less<> before;
  return before(a.data(), b.data() + b.size()) && before(b.data(), a.data() + a.size());
}

class HostRunner final : public Runner {
 public:
  explicit HostRunner(Binding& binding)
      : binding_(binding),
        arena_(AllocateBytes(binding.plan().arena_bytes)),
        scratch_(AllocateBytes(static_cast<int64_t>(binding.scratch_bytes()))),
        staged_inputs_(binding.variables().inputs.size()),
        writable_(binding.plan().buffers.size()) {
    const Plan& plan = binding.plan();
    for (BufferId id = 0; id < plan.buffers.size(); ++id) {
      if (plan.buffers[id].kind != Buffer::Kind::kArena) continue;
      writable_[id] = arena_.mutable_bytes().data() + plan.buffers[id].arena_offset;
    }
    for (const Operand& output : plan.outputs) {
      outputs.push_back(Tensor::Uninitialized(output.dtype, output.shape));
      writable_[output.buffer] = outputs.back().mutable_bytes().data();
    }
    readable_.assign(writable_.begin(), writable_.end());
    for (const Step& step : plan.steps) {
      arguments_.resize(std::max(arguments_.size(), step.inputs.size()));
    }
  }

  void Start(std::span<const Tensor> inputs) override {
    for (size_t input = 0; input < inputs.size(); ++input) {
      const std::byte* const elements = ApartFromOutputs(input, inputs[input]).bytes().data();
      for (const BufferId buffer : binding_.buffers_of_input(input)) readable_[buffer] = elements;
    }
    binding_.Refresh();
  }

  void RunStep(size_t step) override {
    binding_.RunStep(step, {readable_, writable_, arguments_, scratch_.mutable_bytes().data()},
                     random);
  }

  void Finish(size_t first_step) override {
    for (size_t step = first_step; step < binding_.steps().size(); ++step) RunStep(step);
  }

 private:
  const Tensor& ApartFromOutputs(size_t input, const Tensor& tensor) {
    const auto holds_it = [&](const Tensor& output) {
      return Overlap(output.bytes(), tensor.bytes());
    };
    if (std::ranges::none_of(outputs, holds_it)) return tensor;
    Tensor& staged = staged_inputs_[input];
    if (!staged) staged = Tensor::Uninitialized(tensor.dtype(), tensor.shape());
    std::ranges::copy(tensor.bytes(), staged.mutable_bytes().begin());
    return staged;
  }

  Binding& binding_;
  Tensor arena_;
  Tensor scratch_;
  std::vector<Tensor> staged_inputs_;       // Copies of inputs that are also outputs.
  std::vector<const std::byte*> readable_;  // By buffer, as is the next.
  std::vector<std::byte*> writable_;
  std::vector<const void*> arguments_;
};

}  // namespace

std::unique_ptr<Runner> MakeHostRunner(Binding& binding) {
  return std::make_unique<HostRunner>(binding);
}

}  // namespace shapewright
