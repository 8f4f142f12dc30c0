#pragma once

#include <cstdint>
#include <optional>

#include "core/dims/dim.h"

namespace shapewright {

// A position on an axis of `size`, where a negative one counts from the end. Nothing is clamped.
Dim FromFront(Dim position, Dim size);

struct SliceExtent {
  Dim first;
  Dim count;  // Zero or less where the slice is empty.
};

// What Python's `[begin:end:step]` takes from an axis of `size`. `step` is not zero.
SliceExtent ClampSlice(Dim size, std::optional<Dim> begin, std::optional<Dim> end, int64_t step);

}  // namespace shapewright
