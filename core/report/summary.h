#pragma once

#include <vector>

#include "core/graph/graph.h"
#include "core/graph/tensor.h"
#include "core/infer/inference.h"
#include "core/report/peak_memory.h"
#include "core/report/receptive_field.h"
#include "core/report/tally.h"
#include "core/report/tensor_kind.h"

// What each tensor is for and what each layer costs: the facts that the reports share.
namespace shapewright {

struct LayerCost {
  NodeId node = 0;
  Tally parameters{};  // Those that no earlier layer reads, so that the layers sum to the total.
  bool shares_parameters = false;
  Tally multiply_adds{};
  ReceptiveField field{};
};

struct Summary {
  std::vector<TensorKind> kinds;
  std::vector<LayerCost> layers;  // One for each operator node, in order.
  Tally parameters;
  Tally auxiliary;
  Tally multiply_adds;
  PeakActivations peak_bytes;
};

Summary Summarize(const Graph& graph, const Inference& inference, const TensorMap& weights);

}  // namespace shapewright
