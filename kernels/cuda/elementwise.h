#pragma once

#include <vector>

#include "kernels/cuda/recipe.h"

// Kernels that are generated. Their source depends on no size, stride or number.
namespace shapewright::cuda {

// The views have one shape. It converts as prim::Copy does.
void AddCopy(Recipe& recipe, const View& from, const View& to);
void AddFill(Recipe& recipe, Scalar number, const View& to);

// A copy of an input, of the shape of `from`, a view of that input, and laid out as `to`.
View Rearranged(Recipe& recipe, const View& from, View to);

}  // namespace shapewright::cuda
