#pragma once

#include <vector>

#include "core/graph/shape_spec.h"
#include "core/infer/shape_solver.h"

namespace shapewright {

struct RearrangedShape {
  ShapeSpec shape;
  const char* how;  // "with its channels first"
};

// What an input's shape would be if it had only been laid out in another way than the network
// reads, as far as that could explain the failure. Likeliest first, and not verified.
std::vector<RearrangedShape> RearrangeShape(const ShapeSpec& given, const Failure& failure);

}  // namespace shapewright
