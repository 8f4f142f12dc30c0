#include "core/report/tensor_kind.h"

#include "core/runtime/stand_ins.h"

namespace shapewright {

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

}  // namespace shapewright
