#pragma once

#include "core/plan/plan.h"

namespace shapewright {

// Sets each arena buffer's offset, a multiple of 64, and the arena's size. Two buffers share memory
// only if the last step that touches one comes before the first that touches the other.
void PlaceInArena(Plan& plan);

}  // namespace shapewright
