#pragma once

#include <optional>
#include <span>

#include "core/infer/premises.h"
#include "core/infer/shape_solver.h"

namespace shapewright {

struct NearestShapes {
  std::optional<ShapeSpec> below;
  std::optional<ShapeSpec> above;
};

// Leaves some axes of a variable open, infers what the graph requires of them, and finds the
// nearest shapes on either side of `given` that meet it. They differ from it on those axes only.
NearestShapes FindNearestShapes(const Graph& graph, const Premises& premises, ValueId variable,
                                const ShapeSpec& given, std::span<const int> axes);

}  // namespace shapewright
