#pragma once

#include <functional>
#include <map>
#include <vector>

#include "core/infer/inference.h"
#include "core/infer/shape_solver.h"
#include "core/infer/size_names.h"

namespace shapewright {

// The solver's state, for those that look into a result while it is still there.
struct Solution {
  const Premises& premises;
  Knowledge& knowledge;
  SizeNames& names;
  const std::vector<Failure>& failures;  // In graph order.
  std::map<NodeId, Diagnostic>&
      errors;  // One for each failure. The result takes what is left here.
};

using Inspect = std::function<void(const Solution& solution)>;

// Runs the solvers and turns what they find into an Inference.
Inference Conclude(const Graph& graph, const Given& given, const Inspect& inspect);

}  // namespace shapewright
