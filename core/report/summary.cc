#include "core/report/summary.h"

#include <map>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "core/dims/expression.h"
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

// A formula in sizes that nobody chose would tell nothing.
std::optional<Dim> IfSettled(const Inference& inference, auto count) {
  const std::optional<Dim> dim = UnlessOverflow(count);
  return dim && inference.IsSettled(*dim) ? dim : std::nullopt;
}

std::optional<Dim> ElementCount(const Inference& inference, ValueId value) {
  const auto shape = inference.ShapeOf(value);
  return shape ? IfSettled(inference, [&] { return Product(*shape); }) : std::nullopt;
}

// Adds up the terms that are multiples of one another. Each sum is still a product, as a layer's
// cost is, and so reads well. The last is what `total` holds besides, if anything.
std::vector<Dim> GroupMultiples(const std::vector<Dim>& terms, Dim total) {
  std::vector<Dim> groups;
  std::map<std::pair<uint32_t, int64_t>, size_t> group_of_unit;
  for (const Dim term : terms) {
    const Dim unit = FloorDiv(term, std::gcd(ContentOf(term), term.offset()));
    const auto [entry, is_new] =
        group_of_unit.try_emplace({unit.sum()->id, unit.offset()}, groups.size());
    (is_new ? groups.emplace_back() : groups[entry->second]) += term;
    total -= term;
  }
  if (total != Dim(0)) groups.push_back(total);
  return groups;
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
  if (!sum) {
    ++unknown_terms;
    return;
  }
  known = *sum;
  if (!term->is_constant()) symbolic_terms.push_back(*term);
}

std::vector<std::string> Tally::Addends() const {
  const std::string whole = ToString(known);
  if (symbolic_terms.empty()) return {whole};
  std::vector<std::string> addends;
  size_t length = 0;
  try {
    for (const Dim group : GroupMultiples(symbolic_terms, known)) {
      length += addends.emplace_back(ToString(group)).size() + std::string_view(" + ").size();
      if (length > 2 * whole.size()) return {whole};
    }
  } catch (const std::overflow_error&) {
    return {whole};
  }
  return addends;
}

std::string Tally::Formula() const {
  std::string formula;
  for (const std::string& addend : Addends()) formula += (formula.empty() ? "" : " + ") + addend;
  return formula;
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
    const auto multiply_adds =
        IfSettled(inference, [&] { return inference.MultiplyAdds(graph, id); });
    layer.multiply_adds.Add(multiply_adds);
    summary.multiply_adds.Add(multiply_adds);
  }
  return summary;
}

}  // namespace shapewright
