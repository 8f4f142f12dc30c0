#include "native/cuda/rehearsal.h"

#include <algorithm>
#include <cstdlib>

namespace shapewright::cuda {

class Rehearsal::Packings final : public Packer {
 public:
  explicit Packings(Rehearsal& rehearsal) : rehearsal_(rehearsal) {}

  std::shared_ptr<const Tensor> Packed(int input, const Ints& format, const Pack& pack) override {
    rehearsal_.inputs_[input] = nullptr;
    Ints key = format;
    key.push_back(input);
    auto& packed = rehearsal_.packed_;
    const auto known =
        std::ranges::find(packed, key, [](const auto& entry) { return entry.first; });
    if (known != packed.end()) return known->second;
    return packed
        .emplace_back(key, std::make_shared<const Tensor>(pack(rehearsal_.operands_[input].first)))
        .second;
  }

 private:
  Rehearsal& rehearsal_;
};

Rehearsal::Rehearsal(const Step& step, const Target& target)
    : step_(step), target_(target), inputs_(step.inputs.size()) {
  for (const Operand& input : step.inputs) operands_.push_back(Allocate(input));
  operands_.push_back(Allocate(step.output));
}

// The first element is as aligned as it is in its buffer.
Rehearsal::Held Rehearsal::Allocate(const Operand& operand) const {
  const auto size = static_cast<int64_t>(SizeOf(operand.dtype));
  int64_t below = 0;
  int64_t from_first = operand.size() > 0 ? size : 0;
  for (size_t axis = 0; operand.size() > 0 && axis < operand.shape.size(); ++axis) {
    const int64_t reach = (operand.shape[axis] - 1) * operand.strides[axis] * size;
    (reach < 0 ? below : from_first) += std::abs(reach);
  }
  const int64_t lead = RoundUp(below, kAlignment) + operand.offset * size % kAlignment;
  Tensor owner = AllocateOn(*target_.device, lead + from_first);
  std::byte* const first = owner.mutable_bytes().data() + lead;
  return {std::move(owner), {first - below, first + from_first}, first};
}

bool Rehearsal::Prepare(const Way& way) {
  for (size_t i = 0; i < inputs_.size(); ++i) inputs_[i] = operands_[i].first;
  Packings packings(*this);
  kernel_ = MakeKernel(way, step_, target_, packings);
  if (kernel_ && (!scratch_ || scratch_.size() < kernel_->scratch_bytes())) {
    scratch_ = {};
    scratch_ = AllocateOn(*target_.device, static_cast<int64_t>(kernel_->scratch_bytes()));
  }
  return kernel_ != nullptr;
}

void Rehearsal::Run() {
  kernel_->Run({inputs_, operands_.back().first, scratch_.mutable_bytes().data()});
}

}  // namespace shapewright::cuda
