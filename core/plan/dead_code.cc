#include <utility>
#include <vector>

#include "core/plan/passes.h"

namespace shapewright {

std::vector<bool> FindNeeded(const Program& program, std::span<const InstructionId> results) {
  std::vector<bool> needed(program.instructions.size());
  for (const InstructionId result : results) needed[result] = true;
  for (size_t id = needed.size(); id-- > 0;) {
    if (!needed[id]) continue;
    for (const InstructionId input : program.instructions[id].inputs) needed[input] = true;
  }
  return needed;
}

void RemoveDeadCode(Program& program) {
  std::vector<Instruction>& instructions = program.instructions;
  const std::vector<bool> needed = FindNeeded(program, program.outputs);
  std::vector<InstructionId> new_ids(instructions.size());
  InstructionId kept = 0;
  for (InstructionId id = 0; id < instructions.size(); ++id) {
    if (!needed[id]) continue;
    for (InstructionId& input : instructions[id].inputs) input = new_ids[input];
    if (kept != id) instructions[kept] = std::move(instructions[id]);
    new_ids[id] = kept++;
  }
  instructions.erase(instructions.begin() + kept, instructions.end());
  for (InstructionId& output : program.outputs) output = new_ids[output];
}

}  // namespace shapewright
