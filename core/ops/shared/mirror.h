#pragma once

#include <cstdint>

#include "core/dims/dim.h"
#include "core/primitives/builder.h"

namespace shapewright {

// Pads an axis that is not empty with mirror images of it, as many as the widths call for.
// `repeats_edge` tells NumPy's "symmetric" from its "reflect".
Value PadMirrored(Value x, int64_t axis, Dim before, Dim after, bool repeats_edge);

}  // namespace shapewright
