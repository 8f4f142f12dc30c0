#pragma once

#include "core/infer/relations.h"

namespace shapewright {

// States that `result` is `a` and `b` broadcast as NumPy does, with their last axes lined up.
void RelateBroadcast(Relations& r, Port a, Port b, Port result);

}  // namespace shapewright
