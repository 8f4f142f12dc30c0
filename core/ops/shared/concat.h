#pragma once

#include <cstdint>

#include "core/infer/relations.h"

namespace shapewright {

// States that the output is the inputs laid end to end along `axis`.
void RelateConcat(Relations& r, int64_t axis);

}  // namespace shapewright
