#include <utility>
#include <vector>

#include "core/plan/passes.h"

namespace shapewright {

void RemoveDeadCode(Program& program) {
  std::vector<Instruction>& instructions = program.instructions;
  std::vector<bool> needed(instructions.size());
  for (const InstructionId output : program.outputs) needed[output] = true;
  for (size_t id = instructions.size(); id-- > 0;) {
    if (!needed[id]) continue;
    for (const InstructionId input : instructions[id].inputs) needed[input] = true;
  }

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
