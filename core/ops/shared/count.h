#pragma once

#include "core/dims/dim.h"
#include "core/infer/relations.h"

// Element counts. Symbolic factors that both sides share are cancelled first, so that an open batch
// does not hide what the other dims say.
namespace shapewright {

// States that the products of `a` and of `b` are equal.
void EqualCounts(Relations& r, Dims a, Dims b, Reason reason);

// States that the product of `part` divides that of `whole`, and gives the quotient.
Dim RemainingCount(Relations& r, Dims whole, Dims part, Reason reason);

}  // namespace shapewright
