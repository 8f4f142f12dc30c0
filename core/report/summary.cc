#include "core/report/summary.h"

#include <optional>
#include <utility>

namespace shapewright {
namespace {

// A formula in sizes that nobody chose would tell nothing.
std::optional<Dim> IfSettled(const Inference& inference, auto count) {
  const std::optional<Dim> dim = UnlessOverflow(count);
  return dim && inference.IsSettled(*dim) ? dim : std::nullopt;
}

std::optional<Dim> ElementCount(const Inference& inference, ValueId value) {
  const auto shape = inference.ShapeOf(value);
  return shape ? IfSettled(inference, [&] { return Product(*shape); }) : std::nullopt;
}

}  // namespace

Summary Summarize(const Graph& graph, const Inference& inference, const TensorMap& weights) {
  Summary summary;
  summary.kinds = ClassifyTensors(graph, weights);
  summary.peak_bytes = FindPeakActivations(graph, inference, summary.kinds);
  std::vector<ReceptiveField> fields = FindReceptiveFields(graph, inference, summary.kinds);
  std::vector<bool> counted(graph.value_count());
  for (NodeId id = 0; id < graph.nodes().size(); ++id) {
    const Node& node = graph.node(id);
    if (node.is_variable()) {
      const TensorKind kind = summary.kinds[node.first_output];
      if (!IsWeight(kind)) continue;
      Tally& total = kind == TensorKind::kParameter ? summary.parameters : summary.auxiliary;
      total.Add(ElementCount(inference, node.first_output));
      continue;
    }
    LayerCost& layer =
        summary.layers.emplace_back(LayerCost{.node = id, .field = std::move(fields[id])});
    for (const ValueId input : node.inputs) {
      if (summary.kinds[input] != TensorKind::kParameter) continue;
      if (counted[input]) {
        layer.shares_parameters = true;
      } else {
        layer.parameters.Add(ElementCount(inference, input));
        counted[input] = true;
      }
    }
    const auto multiply_adds =
        IfSettled(inference, [&] { return inference.MultiplyAdds(graph, id); });
    layer.multiply_adds.Add(multiply_adds);
    summary.multiply_adds.Add(multiply_adds);
  }
  return summary;
}

}  // namespace shapewright
