#include "core/plan/lower.h"

#include <fmt/format.h>

#include <stdexcept>
#include <unordered_map>

#include "core/graph/diagnostic.h"
#include "core/ops/lowering.h"
#include "core/ops/registry.h"
#include "core/plan/passes.h"

namespace shapewright {
namespace {

void LowerNode(const Node& node, const Rule* rule, const Lowerings& lowerings, Lowering& lowering) {
  const auto lower = lowerings.find(node.operation->op);
  if (lower == lowerings.end() || rule == nullptr) {
    throw Error("cannot-run", fmt::format("uses the operator {}, which cannot be run{}",
                                          node.operation->op, node.operation->LeftOutNote()));
  }
  try {
    lower->second(*rule, lowering);
  } catch (const std::overflow_error&) {
    throw Error("size-overflow", "has a size past 64 bits");
  }
}

}  // namespace

Program Lower(const Graph& graph, const Inference& inference, const Lowerings& lowerings,
              bool training) {
  Program program;
  program.instructions.reserve(3 * graph.nodes().size());
  Lowering lowering(program, graph, inference, training);
  // A failure counts only once an output needs it: the nodes that prepare a label need not run.
  std::unordered_map<NodeId, Error> failures;
  for (NodeId id = 0; id < graph.nodes().size(); ++id) {
    const Node& node = graph.node(id);
    if (node.is_variable()) continue;
    lowering.node = id;
    try {
      LowerNode(node, inference.RuleOf(graph, id), lowerings, lowering);
    } catch (const Lowering::NotLowered& input) {
      failures.emplace(id, failures.at(input.node));
    } catch (const Error& error) {
      failures.emplace(id, AtNode(error, node.name, node.location()));
    }
  }
  for (const ValueId output : graph.outputs) {
    lowering.node = graph.ProducerOf(output);
    if (failures.contains(lowering.node)) throw Error(failures.at(lowering.node));
    program.outputs.push_back(lowering.ValueOf(output).id());
  }
  RemoveDeadCode(program);
  return program;
}

}  // namespace shapewright
