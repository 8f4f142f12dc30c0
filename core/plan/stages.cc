#include "core/plan/stages.h"

#include <algorithm>

#include "core/plan/passes.h"

namespace shapewright {
namespace {

std::vector<bool> FindAncestorsOfOutputs(const Graph& graph) {
  std::vector<bool> is_ancestor(graph.nodes().size());
  for (const ValueId output : graph.outputs) is_ancestor[graph.ProducerOf(output)] = true;
  for (size_t id = is_ancestor.size(); id-- > 0;) {
    if (!is_ancestor[id]) continue;
    for (const ValueId input : graph.nodes()[id].inputs)
      is_ancestor[graph.ProducerOf(input)] = true;
  }
  return is_ancestor;
}

}  // namespace

Stages Stages::Of(const Graph& graph, const Lowering& lowering, const Program& program) {
  if (lowering.measurements().empty()) return {};
  const std::vector<bool> is_ancestor = FindAncestorsOfOutputs(graph);
  std::vector<const Lowering::Measurement*> measurements(graph.nodes().size());
  std::vector<InstructionId> roots = program.outputs;
  for (const Lowering::Measurement& measurement : lowering.measurements()) {
    const ValueId output = graph.node(measurement.node).first_output;
    if (!is_ancestor[measurement.node] || !lowering.Find(output)) continue;
    measurements[measurement.node] = &measurement;
    roots.push_back(measurement.size.id());
  }
  if (roots.size() == program.outputs.size()) return {};

  Stages stages = {{Stage()}, std::vector<uint32_t>(graph.nodes().size(), UINT32_MAX)};
  const std::vector<bool> is_needed = FindNeeded(program, roots);
  std::vector<bool> is_passed_on(graph.value_count());
  const auto read = [&](ValueId value, uint32_t reader) {
    const NodeId producer = graph.ProducerOf(value);
    const Value lowered = lowering.Find(value);
    if (graph.node(producer).is_variable() || stages.stage_of[producer] == reader) return;
    if (!lowered || !is_needed[lowered.id()] || is_passed_on[value]) return;
    is_passed_on[value] = true;
    stages.list[stages.stage_of[producer]].results.push_back(value);
  };
  for (NodeId id = 0; id < graph.nodes().size(); ++id) {
    if (!is_ancestor[id]) continue;
    const Node& node = graph.node(id);
    uint32_t stage = 0;
    for (const ValueId input : node.inputs)
      stage = std::max(stage, stages.stage_of[graph.ProducerOf(input)]);
    if (const Lowering::Measurement* const measurement = measurements[id]) {
      const int rank = lowering.Find(node.first_output).rank();
      stages.list[stage].sizes.push_back({id, measurement->axis, rank});
      if (++stage == stages.list.size()) stages.list.emplace_back();
    }
    stages.stage_of[id] = stage;
    for (const ValueId input : node.inputs) read(input, stage);
  }
  for (const ValueId output : graph.outputs)
    read(output, static_cast<uint32_t>(stages.list.size() - 1));
  stages.list.back().results = graph.outputs;
  return stages;
}

}  // namespace shapewright
