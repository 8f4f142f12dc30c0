#include "core/infer/explain/trial.h"

#include <algorithm>
#include <memory>
#include <stdexcept>

namespace shapewright {

Premises WithShape(const Premises& premises, ValueId value, const ShapeSpec& shape) {
  Premises changed = premises;
  auto place = std::ranges::lower_bound(changed.shapes, value, {}, &ShapePremise::value);
  if (place == changed.shapes.end() || place->value != value) {
    place = changed.shapes.insert(place, {value, Witness::kCaller, nullptr, {}});
  }
  place->spec = &shape;
  return changed;
}

bool EditNodes(Graph& graph, std::span<const NodeId> nodes, std::string_view attribute,
               const std::string& value, const Remedies& remedies) {
  return std::ranges::all_of(nodes, [&](NodeId id) {
    const auto operation = remedies.Edit(*graph.node(id).operation, attribute, value);
    if (operation) graph.SetOperation(id, operation);
    return operation != nullptr;
  });
}

std::optional<Trial> RunTrial(const Graph& graph, const Premises& premises, NodeId node) {
  ShapeSolver solver(graph, premises);
  try {
    solver.Solve();
  } catch (const std::runtime_error&) {  // The change makes a size overflow.
    return std::nullopt;
  }
  Trial trial;
  for (const Failure& failure : solver.failures()) {
    if (failure.node == node) return std::nullopt;
    trial.failed.push_back(failure.node);
  }
  if (trial.failed.empty() || node >= graph.nodes().size()) return trial;
  Knowledge& known = solver.knowledge();
  if (const ValueId output = graph.node(node).first_output; known.shapes.RankOf(output)) {
    trial.output.emplace();
    for (const Dim dim : known.shapes.DimsOf(output)) {
      trial.output->push_back(dim.is_constant() ? DimSpec(dim.value()) : DimSpec());
    }
  }
  return trial;
}

bool FailEitherWay(Graph& graph, const Premises& premises, const Failure& conflict,
                   const Trial& trial) {
  const Node& node = graph.node(conflict.node);
  if (!conflict.claim || !trial.output || node.output_count() != 1) return false;
  const Dim a = conflict.claim->a;
  const Dim b = conflict.claim->b;
  if (!a.is_constant() || !b.is_constant()) return false;
  ShapeSpec other = *trial.output;
  for (size_t axis = std::max(conflict.claim->reason.axis, 0); axis < other.size(); ++axis) {
    const int64_t size = other[axis].size();
    other[axis] = size == a.value() ? b.value() : size == b.value() ? a.value() : size;
  }
  const std::shared_ptr<const Operation> original = node.operation;
  auto opaque = std::make_shared<Operation>(*original);
  opaque->rule = nullptr;
  graph.SetOperation(conflict.node, opaque);
  const std::optional<Trial> swapped =
      RunTrial(graph, WithShape(premises, node.first_output, other), conflict.node);
  graph.SetOperation(conflict.node, original);
  return swapped && std::ranges::includes(swapped->failed, trial.failed);
}

}  // namespace shapewright
