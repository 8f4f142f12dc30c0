#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "core/dims/dim.h"
#include "core/dims/range.h"
#include "core/infer/inference.h"

namespace shapewright {

// The values that the symbol can take, as far as a requirement on it alone bounds them.
Range StatedRange(const Inference& inference, SymbolId symbol);

using LeastSize = std::function<int64_t(SymbolId)>;

// A number that Product(a) / Product(b) never exceeds while each symbol is at least `least` of it,
// or infinity where none is found. Interval arithmetic cannot tell that H // 4 <= H // 2; this can.
double BoundRatio(std::span<const Dim> a, std::span<const Dim> b, const LeastSize& least);

}  // namespace shapewright
