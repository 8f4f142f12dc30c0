#include "core/plan/rewriter.h"

#include <utility>

namespace shapewright {

Rewriter::Rewriter(const Program& old) : old_(old), values_(old.instructions.size()) {
  new_.instructions.reserve(2 * old.instructions.size());
}

Values Rewriter::InputsOf(InstructionId id) const {
  Values inputs;
  for (const InstructionId input : old_.instructions[id].inputs) inputs.push_back(values_[input]);
  return inputs;
}

Builder& Rewriter::BuilderFor(InstructionId id) {
  builder_.node = old_.instructions[id].node;
  return builder_;
}

void Rewriter::Keep(InstructionId id) {
  const Instruction& old = old_.instructions[id];
  values_[id] = BuilderFor(id).Add(old.primitive, InputsOf(id), old.shape, old.dtype);
}

Program Rewriter::Finish() {
  for (const InstructionId output : old_.outputs) new_.outputs.push_back(values_[output].id());
  return std::move(new_);
}

}  // namespace shapewright
