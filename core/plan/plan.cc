#include "core/plan/plan.h"

#include <algorithm>

#include "core/plan/arena.h"
#include "core/plan/layout.h"
#include "core/plan/passes.h"

namespace shapewright {

bool Plan::Draws() const {
  return std::ranges::any_of(
      steps, [](const Step& step) { return Is<prim::Random, prim::Categorical>(step.primitive); });
}

Plan MakePlan(Program program, bool optimize) {
  WidenArithmetic(program);
  if (optimize) {
    FuseEpilogues(program);
    FuseMaps(program);
  }
  Plan plan = LayOut(program, /*joins_in_place=*/optimize);
  PlaceInArena(plan);
  return plan;
}

}  // namespace shapewright
