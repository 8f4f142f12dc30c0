#pragma once

#include "core/plan/plan.h"
#include "core/primitives/program.h"

namespace shapewright {

// Gives each value a strided view of a buffer, and each computation a step whose operands are as
// step.h promises. Rearrangements become strides, results follow their inputs' order in memory, and
// a copy is added only where a step cannot take a view as it is. With `joins_in_place`, the parts
// of a Concat are written straight into it.
Plan LayOut(const Program& program, bool joins_in_place);

}  // namespace shapewright
