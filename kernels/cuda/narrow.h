#pragma once

#include "core/plan/plan.h"

namespace shapewright::cuda {

// Makes the float32 convolutions and matrix products of a plan take factors of `dtype`, a 16-bit
// float. What passes between them is stored so too, and Copy steps convert the rest. Elementwise
// steps still compute in float32, and all other steps see only float32. The arena is not placed.
void NarrowProducts(Plan& plan, DType dtype);

}  // namespace shapewright::cuda
