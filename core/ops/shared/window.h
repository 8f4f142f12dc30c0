#pragma once

#include <cstdint>

#include "core/dims/dim.h"
#include "core/infer/relations.h"

namespace shapewright {

// How a convolution's or a pooling's window moves along one axis.
struct SlidingAxis {
  Dim kernel = 1;
  Dim stride = 1;
  Dim dilation = 1;
  Dim pad_before = 0;
  Dim pad_after = 0;

  // From the first element that the window reads to the last.
  Dim Span() const { return dilation * (kernel - 1) + 1; }
};

// What becomes of a last window that reaches past the padding.
enum class Overhang : uint8_t { kDrop, kKeep };

// States that the window fits in `size` and its padding, and gives the number of its positions.
Dim CountWindows(Relations& r, Dim size, const SlidingAxis& window, int axis,
                 Overhang overhang = Overhang::kDrop);

// The smallest size in which the window has `count` positions.
Dim SizeForWindows(Dim count, const SlidingAxis& window);

}  // namespace shapewright
