#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "core/graph/graph.h"
#include "core/graph/tensor.h"
#include "core/infer/inference.h"
#include "core/ops/lowerings.h"
#include "core/primitives/program.h"
#include "core/runtime/executor.h"

namespace shapewright {

// How to draw the elements of a variable that nobody gave: evenly from [low, high).
struct StandIn {
  double low = 0;
  double high = 0;
  bool is_whole = false;
};

// By value: whether it is a parameter, or reaches the outputs only as one, as do the pieces that
// are joined into an RNN's weights.
std::vector<bool> FindLearnedValues(const Graph& graph);

// For each variable that the program reads. The mean and variance of every value are estimated on
// the way, and each weight is scaled to give its layer's output a variance of about one. So a
// network of any depth neither overflows nor fades, whatever its activations and shortcuts.
std::unordered_map<ValueId, StandIn> ChooseStandIns(const Graph& graph,
                                                    const std::vector<bool>& learned,
                                                    const Program& program);

// The elements depend on the seed, the name and the range alone, and are the same on every target.
Tensor Draw(const StandIn& stand_in, const TensorInfo& info, uint64_t seed);

// Every learned variable, as a bind with this seed draws it. The batch may be open, and the graph
// need not be able to run. Throws Error for a weight whose shape is open.
TensorMap DrawWeights(const Graph& graph, const Inference& inference, const Lowerings& lowerings,
                      uint64_t seed);

}  // namespace shapewright
