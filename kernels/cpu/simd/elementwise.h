#pragma once

#include <array>
#include <cstddef>

#include "core/primitives/scalar_op.h"

namespace shapewright::cpu {

// Applies `op` to `count` adjacent elements. All three operands must be readable, even those that
// the operation ignores. `result` may be one of them.
void ApplyToElements(ScalarOp op, const std::array<const float*, 3>& operands, float* result,
                     size_t count);

}  // namespace shapewright::cpu
