#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/graph/graph.h"
#include "core/infer/inference.h"
#include "core/report/tensor_kind.h"

namespace shapewright {

// In order of which one prevails where branches merge.
enum class Reach : uint8_t {
  kNoInput,   // It is computed from weights alone.
  kNoWindow,  // No window has slid over it yet.
  kWindow,
  kLost,        // Its axes were rearranged, or its shape is open.
  kEverything,  // Behind a dense layer or a global pool.
};

// How much of the network's input one element of a layer's output depends on, padding included.
struct ReceptiveField {
  Reach reach = Reach::kNoInput;
  std::vector<Dim> sizes{};  // With kWindow, one for each spatial axis.
};

// By node. Only windows widen a field: statistics over a whole map, as in a softmax, do not.
std::vector<ReceptiveField> FindReceptiveFields(const Graph& graph, const Inference& inference,
                                                std::span<const TensorKind> kinds);

}  // namespace shapewright
