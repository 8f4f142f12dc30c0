#include "core/report/summary.h"

#include <stdexcept>

#include "core/runtime/stand_ins.h"

namespace shapewright {
namespace {

// A count past 64 bits is reported as not known.
std::optional<Dim> UnlessOverflow(auto count) {
  try {
    return count();
  } catch (const std::overflow_error&) {
    return std::nullopt;
  }
}

std::optional<Dim> ElementCount(const Inference& inference, ValueId value) {
  const auto shape = inference.ShapeOf(value);
  return shape ? UnlessOverflow([&] { return Product(*shape); }) : std::nullopt;
}

}  // namespace

std::string_view NameOf(TensorKind kind) {
  constexpr std::string_view kNames[] = {"input",     "label",    "parameter",
                                         "auxiliary", "internal", "output"};
  return kNames[static_cast<int>(kind)];
}

std::vector<TensorKind> ClassifyTensors(const Graph& graph, const TensorMap& weights) {
  std::vector<TensorKind> kinds(graph.value_count(), TensorKind::kInternal);
  for (const ValueId output : graph.outputs) kinds[output] = TensorKind::kOutput;
  const std::vector<bool> learned = FindLearnedValues(graph);
  for (const auto& [value, role, typical] : ListVariables(graph)) {
    if (role == Role::kState) {
      kinds[value] = TensorKind::kAuxiliary;
    } else if (role == Role::kLabel) {
      kinds[value] = TensorKind::kLabel;
    } else if (learned[value] || weights.contains(graph.NameOf(value))) {
      kinds[value] = TensorKind::kParameter;
    } else {
      kinds[value] = TensorKind::kInput;
    }
  }
  return kinds;
}

void Tally::Add(std::optional<Dim> term) {
  const std::optional<Dim> sum =
      term ? UnlessOverflow([&] { return known + *term; }) : std::nullopt;
  if (sum) {
    known = *sum;
  } else {
    ++unknown_terms;
  }
}

Summary Summarize(const Graph& graph, const Inference& inference, const TensorMap& weights) {
  Summary summary;
  summary.kinds = ClassifyTensors(graph, weights);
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
    LayerCost& layer = summary.layers.emplace_back(LayerCost{.node = id});
    for (const ValueId input : node.inputs) {
      if (summary.kinds[input] != TensorKind::kParameter) continue;
      if (counted[input]) {
        layer.shares_parameters = true;
      } else {
        layer.parameters.Add(ElementCount(inference, input));
        counted[input] = true;
      }
    }
    const auto multiply_adds = UnlessOverflow([&] { return inference.MultiplyAdds(graph, id); });
    layer.multiply_adds.Add(multiply_adds);
    summary.multiply_adds.Add(multiply_adds);
  }
  return summary;
}

}  // namespace shapewright
