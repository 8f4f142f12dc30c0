#include "core/infer/inference.h"

#include <algorithm>
#include <stdexcept>

#include "core/infer/conclusion.h"

namespace shapewright {

std::optional<std::span<const Dim>> Inference::ShapeOf(ValueId value) const {
  const Value& entry = values_[value];
  if (entry.rank < 0) return std::nullopt;
  return std::span(dims_.data() + entry.first_dim, static_cast<size_t>(entry.rank));
}

bool Inference::IsSettled(Dim dim) const {
  return std::ranges::all_of(SymbolsOf(dim),
                             [&](SymbolId symbol) { return is_symbol_settled_[symbol]; });
}

bool Inference::IsSettled(ValueId value) const {
  const auto shape = ShapeOf(value);
  return shape && std::ranges::all_of(*shape, [&](Dim dim) { return IsSettled(dim); });
}

const Rule* Inference::RuleOf(const Graph& graph, NodeId node) const {
  const auto found = std::ranges::lower_bound(named_size_rules_, node, {},
                                              [](const auto& entry) { return entry.first; });
  if (found != named_size_rules_.end() && found->first == node) return found->second.get();
  const Rule* const rule = graph.node(node).operation->rule.get();
  return rule != nullptr && rule->has_named_sizes ? nullptr : rule;
}

std::optional<Dim> Inference::MultiplyAdds(const Graph& graph, NodeId node) const {
  const Rule* const rule = RuleOf(graph, node);
  if (rule == nullptr || !rule->has_multiply_adds) return Dim(0);
  const Ports ports(graph.node(node));
  std::vector<Dims> shapes;
  for (int slot = 0; slot < ports.input_count() + ports.output_count(); ++slot) {
    const auto shape = ShapeOf(ports.At(slot).value);
    if (!shape) return std::nullopt;
    shapes.emplace_back(*shape);
  }
  const std::span<const Dims> all = shapes;
  try {
    return rule->MultiplyAdds({all.first(ports.input_count()), all.subspan(ports.input_count())});
  } catch (const std::overflow_error&) {
    return std::nullopt;
  }
}

Inference Infer(const Graph& graph, const Given& given) { return Conclude(graph, given, nullptr); }

void ThrowIfConflict(const Inference& inference) {
  if (!inference.errors.empty()) throw Conflict(inference.errors.front());
}

}  // namespace shapewright
