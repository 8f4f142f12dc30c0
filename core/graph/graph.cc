#include "core/graph/graph.h"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>
#include <optional>
#include <unordered_map>
#include <utility>

namespace shapewright {

NodeId Graph::Add(Node node) {
  assert(std::ranges::all_of(node.inputs, [&](ValueId input) { return input < value_count(); }));
  const auto id = static_cast<NodeId>(nodes_.size());
  node.first_output = static_cast<ValueId>(producers_.size());
  producers_.insert(producers_.end(), node.output_count(), id);
  nodes_.push_back(std::move(node));
  return id;
}

void Graph::Reserve(size_t node_count) {
  nodes_.reserve(node_count);
  producers_.reserve(node_count);
}

void Graph::SetOperation(NodeId id, std::shared_ptr<const Operation> operation) {
  assert(operation->inputs.size() == nodes_[id].inputs.size());
  assert(operation->output_suffixes.size() == nodes_[id].output_count());
  nodes_[id].operation = std::move(operation);
}

std::string Graph::NameOf(ValueId value) const {
  const Node& producer = nodes_[producers_[value]];
  return producer.name + producer.operation->output_suffixes[value - producer.first_output];
}

std::vector<VariableUse> ListVariables(const Graph& graph) {
  std::vector<std::optional<VariableUse>> uses(graph.value_count());
  const auto read_as = [&](ValueId value, Role role, Typical typical) {
    if (!uses[value] || uses[value]->role < role) uses[value] = {value, role, typical};
  };
  for (const Node& node : graph.nodes()) {
    for (size_t i = 0; i < node.inputs.size(); ++i) {
      const InputSlot& slot = node.operation->inputs[i];
      read_as(node.inputs[i], slot.role, slot.typical);
    }
  }
  for (const ValueId output : graph.outputs) read_as(output, Role::kData, Typical::kSignal);
  std::vector<VariableUse> variables;
  for (const Node& node : graph.nodes()) {
    if (!node.is_variable()) continue;
    const VariableUse unread = {node.first_output, Role::kData, Typical::kSignal};
    variables.push_back(uses[node.first_output].value_or(unread));
  }
  return variables;
}

std::vector<std::vector<ValueId>> FindValues(const Graph& graph,
                                             std::span<const std::string_view> names) {
  struct Matches {
    std::vector<ValueId> by_value_name;
    std::vector<ValueId> by_node_name;
  };
  std::unordered_map<std::string_view, Matches> wanted;
  uint64_t wanted_lengths = 0;  // Spares most names from being built and hashed.
  const auto bit_of = [](size_t length) { return uint64_t{1} << (length % 64); };
  for (const std::string_view name : names) {
    wanted.try_emplace(name);
    wanted_lengths |= bit_of(name.size());
  }
  std::string value_name;
  for (const Node& node : graph.nodes()) {
    for (uint32_t i = 0; i < node.output_count(); ++i) {
      const std::string& suffix = node.operation->output_suffixes[i];
      if ((wanted_lengths & bit_of(node.name.size() + suffix.size())) == 0) continue;
      const auto found = wanted.find(value_name.assign(node.name).append(suffix));
      if (found != wanted.end()) found->second.by_value_name.push_back(node.first_output + i);
    }
    if (node.is_variable() || node.output_count() != 1) continue;
    if ((wanted_lengths & bit_of(node.name.size())) == 0) continue;
    const auto found = wanted.find(node.name);
    if (found != wanted.end()) found->second.by_node_name.push_back(node.first_output);
  }
  std::vector<std::vector<ValueId>> values;
  values.reserve(names.size());
  for (const std::string_view name : names) {
    const Matches& matches = wanted[name];
    values.push_back(matches.by_value_name.empty() ? matches.by_node_name : matches.by_value_name);
  }
  return values;
}

ValueId FindValue(const Graph& graph, std::string_view name) {
  const std::vector<ValueId> values = FindValues(graph, {&name, 1}).front();
  if (values.empty()) ThrowUnknownTensor(graph, name);
  if (values.size() > 1) {
    throw Error("ambiguous-name", fmt::format("{} tensors are called `{}`", values.size(), name));
  }
  return values.front();
}

void ThrowUnknownTensor(const Graph& graph, std::string_view name) {
  std::vector<std::string> known;
  known.reserve(graph.value_count());
  for (ValueId value = 0; value < graph.value_count(); ++value) {
    known.push_back(graph.NameOf(value));
  }
  std::string hint = DidYouMean(name, known);
  if (hint.empty()) {
    constexpr int kMostListed = 10;
    int listed = 0;
    for (const VariableUse& variable : ListVariables(graph)) {
      if (variable.role > Role::kData || listed == kMostListed) continue;
      hint +=
          fmt::format("{}`{}`", listed++ == 0 ? "; its inputs are " : ", ", known[variable.value]);
    }
  }
  throw Error("unknown-tensor", fmt::format("the network has no tensor called `{}`{}", name, hint));
}

}  // namespace shapewright
