#include "core/plan/analysis.h"

#include <algorithm>
#include <variant>

namespace shapewright {

std::vector<bool> FindConstants(const Program& program) {
  std::vector<bool> constant(program.instructions.size());
  for (InstructionId id = 0; id < constant.size(); ++id) {
    const Instruction& instruction = program.instructions[id];
    if (const auto* variable = std::get_if<prim::Variable>(&instruction.primitive)) {
      constant[id] = variable->is_constant;
    } else if (!Is<prim::Random, prim::Categorical>(instruction.primitive)) {
      constant[id] = std::ranges::all_of(
          instruction.inputs, [&](InstructionId input) -> bool { return constant[input]; });
    }
  }
  return constant;
}

std::vector<InstructionId> FindSoleReaders(const Program& program) {
  std::vector<InstructionId> readers(program.instructions.size(), kNoInstruction);
  std::vector<bool> is_read(readers.size());
  for (InstructionId id = 0; id < readers.size(); ++id) {
    for (const InstructionId input : program.instructions[id].inputs) {
      readers[input] = !is_read[input] || readers[input] == id ? id : kNoInstruction;
      is_read[input] = true;
    }
  }
  for (const InstructionId output : program.outputs) readers[output] = kNoInstruction;
  return readers;
}

InstructionId BeforeBroadcast(const Program& program, InstructionId id) {
  const Instruction& instruction = program.instructions[id];
  return Is<prim::Broadcast>(instruction.primitive) ? instruction.inputs[0] : id;
}

std::optional<Scalar> NumberOf(const Program& program, InstructionId id) {
  const Instruction& instruction = program.instructions[BeforeBroadcast(program, id)];
  const auto* map = std::get_if<prim::Map>(&instruction.primitive);
  if (map == nullptr || map->terms.back().kind != MapTerm::Kind::kNumber) return std::nullopt;
  return map->terms.back().number;
}

std::optional<ScalarOp> SoleOperation(const Instruction& instruction) {
  const auto* map = std::get_if<prim::Map>(&instruction.primitive);
  if (map == nullptr || map->terms.size() != instruction.inputs.size() + 1) return std::nullopt;
  const MapTerm& last = map->terms.back();
  if (last.kind != MapTerm::Kind::kApply) return std::nullopt;
  for (int i = 0; i < ArityOf(last.op); ++i) {
    const MapTerm& operand = map->terms[last.operands[i]];
    if (operand.kind != MapTerm::Kind::kInput || operand.operands[0] != i) return std::nullopt;
  }
  return last.op;
}

}  // namespace shapewright
