#pragma once

#include <cstdint>

#include "core/primitives/functions.h"

namespace shapewright {

// NumPy's put_along_axis, as a new value. Indices, of any dtype, and updates have the data's rank
// and broadcast to it on the other axes. See prim::Scatter.
Value PutAlong(Value data, Value indices, Value updates, int64_t axis, ScatterOp op);

}  // namespace shapewright
