#include "core/runtime/later_stages.h"

#include <fmt/format.h>

#include <string>
#include <unordered_map>
#include <utility>

namespace shapewright {

std::shared_ptr<const Graph> WithDistinctNames(const Graph& graph, const Stages& stages) {
  std::unordered_map<std::string, int> counts;
  for (ValueId value = 0; value < graph.value_count(); ++value) ++counts[graph.NameOf(value)];
  std::vector<bool> is_renamed(graph.nodes().size());
  const auto pass_on = [&](ValueId value) {
    if (counts[graph.NameOf(value)] > 1) is_renamed[graph.ProducerOf(value)] = true;
  };
  for (const auto& [results, sizes] : std::span(stages.list).first(stages.list.size() - 1)) {
    for (const ValueId value : results) pass_on(value);
    for (const Stages::Size& size : sizes) pass_on(graph.node(size.node).first_output);
  }
  auto renamed = std::make_shared<Graph>();
  for (NodeId id = 0; Node node : graph.nodes()) {
    if (is_renamed[id]) node.name += fmt::format("#{}", id);
    id = renamed->Add(std::move(node)) + 1;
  }
  renamed->outputs = graph.outputs;
  renamed->shape_mode = graph.shape_mode;
  return renamed;
}

std::vector<Tensor> LaterStages::operator()(TensorMap tensors,
                                            std::span<const Tensor> first_results, uint64_t seed,
                                            uint32_t round) const {
  Given measured = given;
  bool is_empty = false;
  std::vector<Tensor> results(first_results.begin(), first_results.end());
  for (uint32_t stage = 1; stage < stages->list.size(); ++stage) {
    auto result = results.begin();
    for (const ValueId value : stages->list[stage - 1].results)
      tensors[graph->NameOf(value)] = *result++;
    for (const auto [node, axis, rank] : stages->list[stage - 1].sizes) {
      const int64_t size = result++->values<int64_t>()[0];
      is_empty = is_empty || size == 0;
      ShapeSpec shape(rank);
      shape[axis] = size;
      measured.shapes.emplace_back(graph->NameOf(graph->node(node).first_output), std::move(shape));
    }
    Executor executor = bind(stage, measured, is_empty);
    TensorMap inputs;
    for (const TensorInfo& input : executor.inputs()) inputs[input.name] = tensors[input.name];
    executor.Seed(seed + (uint64_t{stage} << 48), round);  // Each counts its draws from 0.
    const std::span<const Tensor> outputs = executor.Forward(inputs);
    results.assign(outputs.begin(), outputs.end());
  }
  return results;
}

}  // namespace shapewright
