#include "core/model/weight_checks.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "core/report/text.h"

namespace shapewright {
namespace {

// "`a`, `b`, `c` and 7 more"
std::string ListSome(const std::vector<std::string>& names) {
  constexpr size_t kMostListed = 3;
  std::string list;
  for (size_t i = 0; i < std::min(names.size(), kMostListed); ++i) {
    list += fmt::format("{}`{}`", i == 0 ? "" : ", ", names[i]);
  }
  if (names.size() > kMostListed) list += fmt::format(" and {} more", names.size() - kMostListed);
  return list;
}

bool CanBe(std::span<const Dim> needed, const Ints& stored) {
  return std::ranges::equal(needed, stored, [](Dim dim, int64_t size) {
    return !dim.is_constant() || dim.value() == size;
  });
}

}  // namespace

TensorMap WithoutInputs(TensorMap weights, const Given& given) {
  for (const auto& [name, shape] : given.shapes) weights.erase(name);
  return weights;
}

std::optional<Diagnostic> CheckWeightNames(const Graph& graph, const Given& given,
                                           std::string_view file_name) {
  std::set<std::string_view> inputs;
  for (const auto& [name, shape] : given.shapes) inputs.insert(name);
  std::vector<std::string> missing;
  size_t found = 0;
  for (const VariableUse& variable : ListVariables(graph)) {
    std::string name = graph.NameOf(variable.value);
    if (given.params->contains(name)) {
      ++found;
    } else if (variable.role >= Role::kLearned && !inputs.contains(name)) {
      missing.push_back(std::move(name));
    }
  }
  if (missing.empty()) return std::nullopt;
  if (found > 0) {
    return Diagnostic{
        .severity = Severity::kWarning,
        .code = "missing-weights",
        .message = fmt::format("{} lacks {} of the network's {} weights: {}", file_name,
                               missing.size(), missing.size() + found, ListSome(missing))};
  }
  std::vector<std::string> stored;
  for (const auto& [name, tensor] : *given.params) stored.push_back(name);
  const bool is_by_path =
      !stored.empty() && (stored[0].ends_with(".weight") || stored[0].ends_with(".bias") ||
                          stored[0].ends_with(".beta"));
  throw Error(
      "weights-mismatch",
      fmt::format("{} has none of the network's weights: it holds {}, but the network needs "
                  "{}{}",
                  file_name, stored.empty() ? "nothing" : ListSome(stored), ListSome(missing),
                  is_by_path ? "; save a Gluon model with `export`, not `save_parameters`" : ""));
}

void CheckWeightShapes(const Graph& graph, const Given& given, std::string_view file_name) {
  const Inference with_weights = Infer(graph, {.params = given.params});
  if (with_weights.errors.empty()) return;
  const Inference alone = Infer(graph);
  if (!alone.errors.empty()) return;
  for (const VariableUse& variable : ListVariables(graph)) {
    const auto stored = given.params->find(graph.NameOf(variable.value));
    const auto needed = alone.ShapeOf(variable.value);
    if (stored == given.params->end() || !needed || CanBe(*needed, stored->second.shape()))
      continue;
    throw Error(
        "weights-mismatch",
        fmt::format("{}: `{}` has the shape {}, but the network needs {}", file_name, stored->first,
                    ToString(std::span<const int64_t>(stored->second.shape())),
                    DescribeShape(*needed, &Dim::is_constant)));
  }
  throw Error("weights-mismatch", fmt::format("{} does not fit the network: {}", file_name,
                                              with_weights.errors.front().message));
}

}  // namespace shapewright
