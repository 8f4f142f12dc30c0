#pragma once

#include <span>
#include <vector>

#include "core/dims/dim.h"
#include "core/primitives/builder.h"

namespace shapewright {

// A product of tensors whose axes carry labels. Axes of one label go in step, or broadcast from a
// size of 1, and the labels that the output lacks are summed over.
struct Contraction {
  // Of the matrix products that `Apply` makes of operands of these shapes.
  Dim MultiplyAdds(std::span<const Dims> shapes) const;
  // Multiplies the operands two at a time, always those whose product is smallest.
  Value Apply(std::span<const Value> values) const;

  std::vector<Ints> operands;  // A label for each axis. One that repeats selects a diagonal.
  Ints output;
};

}  // namespace shapewright
