#include "core/plan/lower.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <stdexcept>
#include <unordered_map>
#include <utility>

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

// A failure counts only once an output needs it: the nodes that prepare a label need not run.
class GraphLowering {
 public:
  GraphLowering(const Graph& graph, const Inference& inference, const Lowerings& lowerings,
                bool training)
      : lowering(program, graph, inference, training),
        graph_(graph),
        inference_(inference),
        lowerings_(lowerings) {
    program.instructions.reserve(3 * graph.nodes().size());
  }

  void Add(NodeId id) {
    const Node& node = graph_.node(id);
    if (node.is_variable()) return;
    lowering.node = id;
    try {
      LowerNode(node, inference_.RuleOf(graph_, id), lowerings_, lowering);
    } catch (const Lowering::NotLowered& input) {
      failures_.emplace(id, failures_.at(input.node));
    } catch (const Error& error) {
      failures_.emplace(id, AtNode(error, node.name, node.location()));
    }
  }

  void AddAsVariables(NodeId id) {
    const Node& node = graph_.node(id);
    if (node.is_variable()) return;
    lowering.node = id;
    std::vector<Value> outputs;
    try {
      for (int i = 0; i < lowering.output_count(); ++i) {
        outputs.push_back(lowering.Variable(node.first_output + i, lowering.OutputShape(i),
                                            lowering.OutputType(i)));
      }
      lowering.SetOutputs(outputs);
    } catch (const Error& error) {
      failures_.emplace(id, AtNode(error, node.name, node.location()));
    }
  }

  void Need(NodeId id) {
    lowering.node = id;
    if (failures_.contains(id)) throw Error(failures_.at(id));
  }

  void Give(std::span<const ValueId> values) {
    for (const ValueId value : values) {
      Need(graph_.ProducerOf(value));
      program.outputs.push_back(lowering.ValueOf(value).id());
    }
  }

  Program Finish(std::span<const Stages::Size> sizes) && {
    for (const Stages::Size& size : sizes) {
      Need(size.node);
      const auto found =
          std::ranges::find(lowering.measurements(), size.node, &Lowering::Measurement::node);
      program.outputs.push_back(found->size.id());
    }
    RemoveDeadCode(program);
    return std::move(program);
  }

  Program program;
  Lowering lowering;

 private:
  const Graph& graph_;
  const Inference& inference_;
  const Lowerings& lowerings_;
  std::unordered_map<NodeId, Error> failures_;
};

}  // namespace

Program Lower(const Graph& graph, const Inference& inference, const Lowerings& lowerings,
              bool training, Stages* stages) {
  GraphLowering whole(graph, inference, lowerings, training);
  for (NodeId id = 0; id < graph.nodes().size(); ++id) whole.Add(id);
  whole.Give(graph.outputs);
  std::vector<Stages::Size> sizes;
  if (stages != nullptr) {
    *stages = Stages::Of(graph, whole.lowering, whole.program);
    for (const Stages::Stage& stage : stages->list)
      sizes.insert(sizes.end(), stage.sizes.begin(), stage.sizes.end());
  }
  return std::move(whole).Finish(sizes);
}

Program LowerStage(const Graph& graph, const Inference& inference, const Lowerings& lowerings,
                   bool training, const Stages& stages, uint32_t stage) {
  GraphLowering part(graph, inference, lowerings, training);
  const auto& [results, sizes] = stages.list[stage];
  for (NodeId id = 0; id < graph.nodes().size(); ++id) {
    if (stages.stage_of[id] < stage) part.AddAsVariables(id);
    if (stages.stage_of[id] == stage) part.Add(id);
  }
  for (const Stages::Size& size : sizes) part.Add(size.node);
  part.Give(results);
  return std::move(part).Finish(sizes);
}

}  // namespace shapewright
