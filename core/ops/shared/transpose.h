#pragma once

#include <optional>

#include "core/dims/dim.h"
#include "core/infer/relations.h"

namespace shapewright {

// `order` if there is one, else all the axes from last to first.
Ints OrderOrReversed(const std::optional<Ints>& order, int rank);

// States that the output has the first input's axes in this order.
void RelateTranspose(Relations& r, const std::optional<Ints>& order);

}  // namespace shapewright
