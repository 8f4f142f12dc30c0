#pragma once

#include "core/graph/graph.h"
#include "core/infer/inference.h"
#include "core/ops/lowerings.h"
#include "core/primitives/program.h"

namespace shapewright {

// The unfused primitives that the graph's outputs depend on. Dims stay symbolic where inference
// left them so. Throws an Error that names the first node that cannot run.
Program Lower(const Graph& graph, const Inference& inference, const Lowerings& lowerings,
              bool training);

}  // namespace shapewright
