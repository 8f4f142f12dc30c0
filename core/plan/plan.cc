#include "core/plan/plan.h"

#include "core/plan/arena.h"
#include "core/plan/layout.h"
#include "core/plan/passes.h"

namespace shapewright {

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
