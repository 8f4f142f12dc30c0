#pragma once

#include "core/graph/graph.h"
#include "core/infer/inference.h"
#include "core/ops/lowerings.h"
#include "core/plan/stages.h"
#include "core/primitives/program.h"

namespace shapewright {

// The unfused primitives that the graph's outputs depend on. Dims stay symbolic where inference
// left them so. Throws an Error that names the first node that cannot run.
// Where `stages` comes back with any, the program only tells what the graph reads.
Program Lower(const Graph& graph, const Inference& inference, const Lowerings& lowerings,
              bool training, Stages* stages = nullptr);

// One stage. What earlier ones give are variables to it.
Program LowerStage(const Graph& graph, const Inference& inference, const Lowerings& lowerings,
                   bool training, const Stages& stages, uint32_t stage);

}  // namespace shapewright
