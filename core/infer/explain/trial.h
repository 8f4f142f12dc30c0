#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/infer/explain/remedies.h"
#include "core/infer/premises.h"
#include "core/infer/shape_solver.h"

namespace shapewright {

// The premises, but with `shape` for the value. `shape` must outlive the result.
Premises WithShape(const Premises& premises, ValueId value, const ShapeSpec& shape);

// Sets the attribute on each of the nodes. False, part of the way, where one does not take it.
bool EditNodes(Graph& graph, std::span<const NodeId> nodes, std::string_view attribute,
               const std::string& value, const Remedies& remedies);

// What inference makes of a graph that was changed to get past one conflict.
struct Trial {
  std::vector<NodeId> failed;       // In graph order.
  std::optional<ShapeSpec> output;  // Of the node that had the conflict. What is no number is open.
};

// Nullopt where `node` still fails.
std::optional<Trial> RunTrial(const Graph& graph, const Premises& premises, NodeId node);

// Whether the failures also come about if the conflict is settled the other way, with its two sizes
// changing places in the node's output. Then they are no consequence of how it is settled. `graph`
// is left as it was.
bool FailEitherWay(Graph& graph, const Premises& premises, const Failure& conflict,
                   const Trial& trial);

}  // namespace shapewright
