#include "core/runtime/binding.h"

#include <algorithm>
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
    : context_(std::move(context)), plan_(std::move(plan)), variables_(std::move(variables)) {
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

void Binding::Prepare() {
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
