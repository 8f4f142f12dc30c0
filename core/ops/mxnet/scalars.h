#pragma once

#include <optional>

#include "core/dims/dim.h"
#include "core/infer/relations.h"

// Where NumPy would give the shape (), MXNet's operators give (1,).
namespace shapewright::mxnet {

// `shape`, or (1,) in place of ().
Dims AsMxnetShape(Dims shape);

// The shape of `input`, of which `output` lacks `dropped` axes. An output of (1,) may stand for (),
// and so leaves the input's rank open.
std::optional<Dims> ShapeBeforeDropping(Relations& r, Port input, Port output, int dropped);

}  // namespace shapewright::mxnet
