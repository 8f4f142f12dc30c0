#pragma once

#include <optional>

#include "core/dims/dim.h"
#include "core/infer/relations.h"

namespace shapewright::mxnet {

// States the `shape` attribute of an operator with no inputs. What it leaves open (None, -1, and in
// classic mode 0 and ()) is for the output's readers to settle.
inline void RelateDeclaredShape(Relations& r, std::optional<Dims> shape) {
  const bool classic = r.shape_mode() == ShapeMode::kClassic;
  if (!shape || (classic && shape->empty())) return;
  for (Dim& dim : *shape) {
    if (dim == -1 || (classic && dim == 0)) dim = r.Unknown();
  }
  r.Equal(r.Output(), *shape);
}

}  // namespace shapewright::mxnet
