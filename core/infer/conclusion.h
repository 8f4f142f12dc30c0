#pragma once

#include <functional>
#include <span>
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
};

// `errors` has the diagnostic for each of the failures.
using Inspect = std::function<void(const Solution& solution, std::span<Diagnostic* const> errors)>;

// Runs the solvers and turns what they find into an Inference.
Inference Conclude(const Graph& graph, const Given& given, const Inspect& inspect);

}  // namespace shapewright
