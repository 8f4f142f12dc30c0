#pragma once

#include <cstdint>

#include "core/infer/relations.h"

namespace shapewright {

// States that the output is the inputs laid end to end along `axis`.
void RelateConcat(Relations& r, int64_t axis);

// Lengthens `whole` by a part of the same rank, and states that they agree on the other axes.
void AppendPart(Relations& r, Dims& whole, const Dims& part, int along);

}  // namespace shapewright
