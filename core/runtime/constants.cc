#include "core/runtime/constants.h"

#include <utility>

namespace shapewright {
namespace {

// For a kernel that runs once: there is nothing to share.
class OneOffPacker final : public Packer {
 public:
  explicit OneOffPacker(const std::vector<const void*>& inputs) : inputs_(inputs) {}

  SharedTensor Packed(int input, const Ints&, const Pack& pack) override {
    return std::make_shared<const Tensor>(pack(inputs_[input]));
  }

 private:
  const std::vector<const void*>& inputs_;
};

}  // namespace

Tensor AllocateBytes(int64_t count) { return Tensor::Uninitialized(DType::kUint8, {count}); }

SharedTensor ConstantCache::Find(const Fingerprint& print) const {
  const auto entry = entries_.find(print);
  return entry == entries_.end() ? nullptr : entry->second.lock();
}

SharedTensor ConstantCache::Add(const Fingerprint& print, Tensor tensor) {
  if (entries_.size() >= size_at_next_sweep_) {
    std::erase_if(entries_, [](const auto& entry) { return entry.second.expired(); });
    size_at_next_sweep_ = 2 * entries_.size() + 64;
  }
  auto shared = std::make_shared<const Tensor>(std::move(tensor));
  entries_[print] = shared;
  return shared;
}

Constants::Constants(const Plan& plan, const Weights& weights, Backend& backend,
                     ConstantCache& cache)
    : plan_(plan), backend_(backend), cache_(cache), buffers_(plan.buffers.size()) {
  for (BufferId id = 0; id < buffers_.size(); ++id) {
    const Buffer& buffer = plan.buffers[id];
    Entry& entry = buffers_[id];
    entry.print.Add(static_cast<uint64_t>(buffer.kind)).Add(buffer.bytes);
    if (buffer.kind == Buffer::Kind::kWeight) {
      const Weight& weight = weights.at(buffer.variable);
      entry.print.Add(weight.serial).Add(weight.tensor.version());
      entry.source = &weight.tensor;
    } else if (buffer.kind == Buffer::Kind::kLiteral) {
      entry.print.Add(buffer.literal.bytes());
      entry.source = &buffer.literal;
    }
  }
  for (const Step& step : plan.constant_steps) {
    Entry& written = buffers_[step.output.buffer];
    written.writers.push_back(&step);
    written.print.Add(step.primitive).Add(step.output);
    for (const Operand& input : step.inputs) written.print.Add(PrintOf(input.buffer)).Add(input);
  }
  for (const std::vector<Step>* steps : {&plan.constant_steps, &plan.steps}) {
    for (const Step& step : *steps) {
      for (const Operand& input : step.inputs) ++buffers_[input.buffer].readers_left;
    }
  }
}

SharedTensor Constants::Get(BufferId buffer) {
  struct Visit {
    BufferId buffer;
    bool has_inputs;
  };
  SmallVector<Visit, 16> stack = {{buffer, false}};
  while (!stack.empty()) {
    const auto [id, has_inputs] = stack.back();
    stack.pop_back();
    Entry& entry = buffers_[id];
    if (!entry.tensor) entry.tensor = cache_.Find(entry.print);
    if (!entry.tensor && entry.source != nullptr) {
      entry.tensor = cache_.Add(entry.print, backend_.Upload(*entry.source));
    }
    if (entry.tensor) continue;
    if (has_inputs) {
      Compute(id);
      continue;
    }
    stack.push_back({id, true});
    for (const Step* writer : entry.writers) {
      for (const Operand& input : writer->inputs) stack.push_back({input.buffer, false});
    }
  }
  return buffers_[buffer].tensor;
}

void Constants::Done(const Step& step) {
  for (const Operand& input : step.inputs) {
    Entry& entry = buffers_[input.buffer];
    if (--entry.readers_left == 0) entry.tensor = nullptr;
  }
}

void Constants::Compute(BufferId buffer) {
  Tensor result = backend_.Allocate(static_cast<int64_t>(plan_.buffers[buffer].bytes));
  for (const Step* step : buffers_[buffer].writers) {
    std::vector<const void*> inputs;
    inputs.reserve(step->inputs.size());
    for (const Operand& input : step->inputs) {
      inputs.push_back(AddressOf(input, buffers_[input.buffer].tensor->bytes().data()));
    }
    OneOffPacker packer(inputs);
    const std::unique_ptr<Kernel> kernel = backend_.Prepare(*step, packer);
    Tensor scratch = backend_.Allocate(static_cast<int64_t>(kernel->scratch_bytes()));
    kernel->Run({.inputs = inputs,
                 .output = AddressOf(step->output, result.mutable_bytes().data()),
                 .scratch = scratch.mutable_bytes().data()});
    Done(*step);
  }
  buffers_[buffer].tensor = cache_.Add(buffers_[buffer].print, std::move(result));
}

}  // namespace shapewright
