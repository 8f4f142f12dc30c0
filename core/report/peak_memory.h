#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/graph/graph.h"
#include "core/infer/inference.h"
#include "core/report/tally.h"
#include "core/report/tensor_kind.h"

namespace shapewright {

// The most bytes of activations that are alive at once when layers run in graph order, none fused
// or in place. Inputs live from the start and outputs to the end; weights and labels are left out.
struct PeakActivations {
  // It is the greatest of these. Where it is not known there is one, with an unknown term.
  std::vector<Tally> candidates;
  // Deep layers can be the peak only at tiny sizes. These fewer are left where `usual_when` holds,
  // if that is not empty: "H >= 32 and W >= 32".
  std::vector<Tally> usual{};
  std::string usual_when{};
};

PeakActivations FindPeakActivations(const Graph& graph, const Inference& inference,
                                    std::span<const TensorKind> kinds);

}  // namespace shapewright
