#pragma once

#include <cstddef>
#include <cstdint>

#include "core/plan/plan.h"

namespace shapewright {

struct ArenaRules {
  int64_t alignment = 64;
  size_t lag = 0;  // For how many steps after its last use a buffer keeps its memory.
};

// Sets each arena buffer's offset, and the arena's size. Two buffers share memory only if the last
// step that touches one comes before the first that touches the other.
void PlaceInArena(Plan& plan, ArenaRules rules = {});

}  // namespace shapewright
