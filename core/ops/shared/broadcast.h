#pragma once

#include <cstddef>

#include "core/dims/dim.h"
#include "core/infer/relations.h"

namespace shapewright {

// States that `result` is `a` and `b` broadcast as NumPy does, with their last axes lined up.
void RelateBroadcast(Relations& r, Port a, Port b, Port result);

// States that two shapes broadcast, and gives the result.
Dims BroadcastDims(Relations& r, const Dims& left, const Dims& right);

// States that a dim broadcasts to another, which lies on `axis`.
void RequireStretch(Relations& r, Dim from, Dim to, int axis);

// Filled up to at least `rank` axes.
Dims WithLeadingOnes(const Dims& dims, size_t rank);

}  // namespace shapewright
