#pragma once

#include <optional>

#include "core/dims/dim.h"
#include "core/infer/relations.h"

namespace shapewright::mxnet {

// States that all the inputs broadcast together, and gives the shape that they do so to, once every
// rank is known. With no inputs that is ().
inline std::optional<Dims> BroadcastInputs(Relations& r) {
  Dims whole;
  for (int i = 0; i < r.input_count(); ++i) {
    const std::optional<Dims> shape = r.ShapeOf(r.Input(i));
    if (!shape) return std::nullopt;
    while (whole.size() < shape->size()) whole.insert(whole.begin(), 1);
    const size_t lead = whole.size() - shape->size();
    for (size_t axis = lead; axis < whole.size(); ++axis) {
      whole[axis] = r.Broadcast(
          whole[axis], (*shape)[axis - lead],
          {"cannot broadcast {0} against {1} on axis {2}: they must be equal, or one of them 1",
           static_cast<int>(axis)});
    }
  }
  return whole;
}

}  // namespace shapewright::mxnet
