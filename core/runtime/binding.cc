#include "core/runtime/binding.h"

#include <algorithm>
#include <string_view>
#include <utility>

namespace shapewright {
namespace {

class SharingPacker final : public Packer {
 public:
  SharingPacker(const Step& step, Constants& constants, ConstantCache& cache)
      : step_(step), constants_(constants), cache_(cache), packed_(step.inputs.size(), false) {}

  SharedTensor Packed(int input, const Ints& format, const Pack& pack) override {
    const Operand& view = step_.inputs[input];
    packed_[input] = true;
    Fingerprint print = constants_.PrintOf(view.buffer);
    print.Add(view).Add(std::span(format));
    if (SharedTensor known = cache_.Find(print)) return known;
    return cache_.Add(print, pack(AddressOf(view, constants_.Get(view.buffer)->bytes().data())));
  }

  bool packed(size_t input) const { return packed_[input]; }

 private:
  const Step& step_;
  Constants& constants_;
  ConstantCache& cache_;
  SmallVector<bool, kMaxMapInputs> packed_;
};

}  // namespace

Binding::Binding(std::shared_ptr<BindContext> context, Plan plan, BoundVariables variables)
    : context_(std::move(context)),
      plan_(std::move(plan)),
      variables_(std::move(variables)),
      input_buffers_(variables_.inputs.size()) {
  context_->backend->Adapt(plan_);
  std::map<std::string_view, size_t> positions;
  for (const TensorInfo& input : variables_.inputs) positions.emplace(input.name, positions.size());
  for (BufferId id = 0; id < plan_.buffers.size(); ++id) {
    const Buffer& buffer = plan_.buffers[id];
    if (buffer.kind != Buffer::Kind::kInput) continue;
    input_buffers_[positions.at(context_->graph->NameOf(buffer.variable))].push_back(id);
  }
  Prepare();
}

void Binding::Refresh() {
  if (SumOfVersions() != prepared_versions_) Prepare();
}

// Versions only grow, so any write changes their sum.
uint64_t Binding::SumOfVersions() const {
  uint64_t sum = 0;
  for (const auto& [variable, weight] : variables_.weights) sum += weight.tensor.version();
  return sum;
}

void Binding::RunStep(size_t index, const Memory& memory, RandomState random) const {
  const Step& step = plan_.steps[index];
  const PreparedStep& prepared = steps_[index];
  for (size_t position = 0; position < step.inputs.size(); ++position) {
    const Operand& input = step.inputs[position];
    const SharedTensor& constant = prepared.constants[position];
    const std::byte* const buffer =
        constant ? constant->bytes().data() : memory.readable[input.buffer];
    memory.arguments[position] = buffer != nullptr ? AddressOf(input, buffer) : nullptr;
  }
  prepared.kernel->Run({.inputs = memory.arguments.first(step.inputs.size()),
                        .output = AddressOf(step.output, memory.writable[step.output.buffer]),
                        .scratch = memory.scratch,
                        .random = random});
}

void Binding::Prepare() {
  ++version_;
  Constants constants(plan_, variables_.weights, *context_->backend, context_->cache);
  steps_.resize(plan_.steps.size());
  for (size_t index = 0; index < steps_.size(); ++index) {
    const Step& step = plan_.steps[index];
    SharingPacker packer(step, constants, context_->cache);
    PreparedStep prepared = {context_->backend->Prepare(step, packer),
                             std::vector<SharedTensor>(step.inputs.size())};
    for (size_t input = 0; input < step.inputs.size(); ++input) {
      if (step.inputs[input].is_constant && !packer.packed(input)) {
        prepared.constants[input] = constants.Get(step.inputs[input].buffer);
      }
    }
    constants.Done(step);
    scratch_bytes_ = std::max(scratch_bytes_, prepared.kernel->scratch_bytes());
    // Only now does the old kernel go, so that what it packed could still be found.
    steps_[index] = std::move(prepared);
  }
  prepared_versions_ = SumOfVersions();
}

}  // namespace shapewright
