#pragma once

#include <optional>

#include <vector>

#include "core/infer/premises.h"
#include "core/infer/shape_solver.h"

namespace shapewright {

// The premises, but with `shape` for the value. `shape` must outlive the result.
Premises WithShape(const Premises& premises, ValueId value, const ShapeSpec& shape);

// The shape that the rest of the graph settles for a variable, were its own not given.
std::optional<ShapeSpec> ShapeWantedOf(const Graph& graph, Premises premises, ValueId variable);

// What inference makes of a graph that was changed to get past one conflict.
struct TrialResult {
  std::vector<NodeId> failed;       // In graph order.
  std::optional<ShapeSpec> output;  // Of the node that had the conflict. What is no number is open.
};

// Nullopt where `node` still fails.
std::optional<TrialResult> RunTrial(const Graph& graph, const Premises& premises, NodeId node);

// Whether the failures also come about if the conflict is settled the other way, with its two sizes
// changing places in the node's output. Then they are no consequence of how it is settled. `graph`
// is left as it was.
bool FailEitherWay(Graph& graph, const Premises& premises, const Failure& conflict,
                   const TrialResult& trial);

}  // namespace shapewright
