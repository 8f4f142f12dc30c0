#include "core/infer/explain/trial.h"

#include <algorithm>
#include <memory>
#include <stdexcept>

#include "core/infer/size_names.h"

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

std::optional<ShapeSpec> ShapeWantedOf(const Graph& graph, Premises premises, ValueId variable) {
  std::erase_if(premises.shapes,
                [&](const ShapePremise& premise) { return premise.value == variable; });
  ShapeSolver solver(graph, premises);
  solver.Solve();
  Knowledge& known = solver.knowledge();
  if (!known.shapes.RankOf(variable)) return std::nullopt;
  solver.FillBlanks();
  SizeNames names(graph, known);
  ShapeSpec shape;
  for (const Dim dim : known.shapes.DimsOf(variable)) {
    const Dim shown = names.Show(dim);
    if (!names.FactsOf(shown).is_settled) return std::nullopt;
    shape.push_back(shown.is_constant() ? DimSpec(shown.value()) : DimSpec(ToString(shown)));
  }
  return shape;
}

std::optional<TrialResult> RunTrial(const Graph& graph, const Premises& premises, NodeId node) {
  ShapeSolver solver(graph, premises);
  try {
    solver.Solve();
  } catch (const std::runtime_error&) {  // The change makes a size overflow.
    return std::nullopt;
  }
  TrialResult trial;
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
                   const TrialResult& trial) {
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
  const std::optional<TrialResult> swapped =
      RunTrial(graph, WithShape(premises, node.first_output, other), conflict.node);
  graph.SetOperation(conflict.node, original);
  return swapped && std::ranges::includes(swapped->failed, trial.failed);
}

}  // namespace shapewright
