#include <algorithm>

#include "core/plan/passes.h"
#include "core/plan/rewriter.h"
#include "core/primitives/functions.h"

namespace shapewright {
namespace {

bool IsNarrow(const Instruction& instruction) {
  return WidenedType(instruction.dtype) != instruction.dtype;
}

bool DoesArithmetic(const Primitive& primitive) {
  return !IsSource(primitive) && !IsRearrangement(primitive) &&
         !Is<prim::Copy, prim::Gather>(primitive);
}

}  // namespace

void WidenArithmetic(Program& program) {
  if (std::ranges::none_of(program.instructions, IsNarrow)) return;
  Rewriter rewriter(program);
  for (InstructionId id = 0; id < program.instructions.size(); ++id) {
    const Instruction& old = program.instructions[id];
    if (!DoesArithmetic(old.primitive)) {
      rewriter.Keep(id);
      continue;
    }
    Builder& builder = rewriter.BuilderFor(id);
    Values inputs = rewriter.InputsOf(id);
    for (Value& input : inputs) input = Cast(input, WidenedType(input.dtype()));
    const Value wide = builder.Add(old.primitive, inputs, old.shape, WidenedType(old.dtype));
    rewriter.Replace(id, Cast(wide, old.dtype));
  }
  program = rewriter.Finish();
}

}  // namespace shapewright
