#include "core/symbol/symbol.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "core/infer/ports.h"
#include "core/ops/mxnet/dialect.h"
#include "core/symbol/symbol_node.h"

namespace shapewright {
namespace {

std::string OutputName(const SymbolOutput& output) {
  return output.node->name + output.node->operation->output_suffixes[output.index];
}

std::vector<std::string> VariableNames(const Graph& graph, bool (*is_wanted)(Role)) {
  std::vector<std::string> names;
  for (const VariableUse& variable : ListVariables(graph)) {
    if (is_wanted(variable.role)) names.push_back(graph.NameOf(variable.value));
  }
  return names;
}

// Null where the outputs come from several.
SymbolNode* OnlyNode(std::span<const SymbolOutput> outputs) {
  const auto is_of_first = [&](const SymbolOutput& output) {
    return output.node == outputs[0].node;
  };
  return std::ranges::all_of(outputs, is_of_first) ? outputs[0].node.get() : nullptr;
}

// As MXNet lists them: `__lr_mult__` is followed by `lr_mult`.
Attributes WithPlainKeys(const Attributes& stored) {
  Attributes listed;
  for (const auto& [key, value] : stored) {
    listed.push_back({key, value});
    if (key.size() <= 4) continue;
    const std::string plain = key.substr(2, key.size() - 4);
    if (StoredKey(plain) == key) listed.push_back({plain, value});
  }
  return listed;
}

void WarnOfIgnoredAttributes(const Node& node, std::vector<Diagnostic>& warnings) {
  const Operation& operation = *node.operation;
  const OperatorInfo& info = mxnet::FindOperator(operation.op)->info;
  for (const std::string& name : UndeclaredAttributes(info, operation.attributes)) {
    warnings.push_back(
        DiagnosticAt(node, "ignored-attribute",
                     fmt::format("ignores `{}`: {} has no attributes", name, info.name)));
    warnings.back().severity = Severity::kWarning;
  }
}

}  // namespace

Symbol::Symbol(std::shared_ptr<ScopeState> scope, std::vector<SymbolOutput> outputs)
    : scope_(std::move(scope)), outputs_(std::move(outputs)) {}

Symbol Symbol::Group(std::span<const Symbol> symbols) {
  if (symbols.empty()) throw Error("bad-inputs", "a group needs at least one symbol");
  std::vector<SymbolOutput> outputs;
  for (const Symbol& symbol : symbols) {
    outputs.insert(outputs.end(), symbol.outputs_.begin(), symbol.outputs_.end());
  }
  return {symbols[0].scope_, std::move(outputs)};
}

std::optional<std::string> Symbol::name() const {
  const SymbolNode* const node = OnlyNode(outputs_);
  return node == nullptr ? std::nullopt : std::optional(node->name);
}

Symbol Symbol::operator[](size_t index) const {
  if (index >= outputs_.size()) {
    throw Error("bad-index",
                fmt::format("there is no output {}: the symbol has {}", index, outputs_.size()));
  }
  return {scope_, {outputs_[index]}};
}

Symbol Symbol::operator[](std::string_view output_name) const {
  const std::vector<std::string> names = ListOutputs();
  const auto count = std::ranges::count(names, output_name);
  if (count > 1) {
    throw Error("ambiguous-name", fmt::format("{} outputs are called `{}`", count, output_name));
  }
  if (count == 1) return (*this)[std::ranges::find(names, output_name) - names.begin()];
  const std::string completed = std::string(output_name) + "_output";
  const bool lacks_suffix = std::ranges::find(names, completed) != names.end();
  throw Error("unknown-tensor",
              fmt::format("the symbol has no output called `{}`{}", output_name,
                          DidYouMean(lacks_suffix ? completed : output_name, names)));
}

std::vector<std::string> Symbol::ListArguments() const {
  return VariableNames(ToGraph(), [](Role role) { return role != Role::kState; });
}

std::vector<std::string> Symbol::ListAuxiliaryStates() const {
  return VariableNames(ToGraph(), [](Role role) { return role == Role::kState; });
}

std::vector<std::string> Symbol::ListInputs() const {
  return VariableNames(ToGraph(), [](Role /*role*/) { return true; });
}

std::vector<std::string> Symbol::ListOutputs() const {
  std::vector<std::string> names;
  names.reserve(outputs_.size());
  for (const SymbolOutput& output : outputs_) names.push_back(OutputName(output));
  return names;
}

Symbol Symbol::GetInternals() const {
  const NodeOrder order(outputs_);
  std::vector<SymbolOutput> outputs;
  for (const auto* node : order.nodes()) {
    for (uint32_t i = 0; i < (*node)->operation->output_suffixes.size(); ++i) {
      outputs.push_back({*node, i});
    }
  }
  return {scope_, std::move(outputs)};
}

std::optional<Symbol> Symbol::GetChildren() const {
  std::vector<SymbolOutput> children;
  std::unordered_set<const SymbolNode*> seen;
  for (const SymbolOutput& output : outputs_) {
    if (!seen.insert(output.node.get()).second) continue;
    children.insert(children.end(), output.node->inputs.begin(), output.node->inputs.end());
  }
  if (children.empty()) return std::nullopt;
  return Symbol(scope_, std::move(children));
}

std::optional<std::string> Symbol::Attr(std::string_view key) const {
  const SymbolNode* const node = OnlyNode(outputs_);
  if (node == nullptr) return std::nullopt;
  const std::string* const value = FindAttribute(node->operation->attributes, StoredKey(key));
  return value == nullptr ? std::nullopt : std::optional(*value);
}

Attributes Symbol::ListAttr() const {
  return WithPlainKeys(outputs_[0].node->operation->attributes);
}

std::vector<std::pair<std::string, Attributes>> Symbol::AttrDict() const {
  const NodeOrder order(outputs_);
  std::vector<std::pair<std::string, Attributes>> by_node;
  for (const auto* node : order.nodes()) {
    const Attributes& attributes = (*node)->operation->attributes;
    if (!attributes.empty()) by_node.emplace_back((*node)->name, WithPlainKeys(attributes));
  }
  return by_node;
}

void Symbol::SetAttr(std::string_view key, std::string value) {
  SymbolNode* const node = OnlyNode(outputs_);
  if (node == nullptr) throw Error("bad-attribute", "an attribute cannot be set on a group");
  if (key == "name") {
    node->name = std::move(value);
    return;
  }
  const Operation& old = *node->operation;
  Attributes attributes = old.attributes;
  SetAttribute(attributes, StoredKey(key), std::move(value));
  std::shared_ptr<const Operation> changed;
  try {
    if (old.is_variable()) {
      changed = mxnet::VariableOperation(std::move(attributes), node->shape_mode);
    } else if (old.rule && old.op == "Custom") {
      if (!StoredKey(key).starts_with("__")) {
        throw Error("bad-attribute", fmt::format("cannot pass `{}` to its class any more", key));
      }
      auto noted = std::make_shared<Operation>(old);
      noted->attributes = std::move(attributes);
      changed = std::move(noted);
    } else if (old.rule) {
      changed = Instantiate(*mxnet::FindOperator(old.op), std::move(attributes), old.inputs.size());
    } else {
      changed = UnknownOperation(old.op, std::move(attributes), old.inputs.size(),
                                 old.output_suffixes.size());
    }
    if (changed->inputs.size() != old.inputs.size() ||
        changed->output_suffixes != old.output_suffixes) {
      throw Error("bad-attribute",
                  fmt::format("would have other inputs or outputs with that `{}`", key));
    }
  } catch (const Error& error) {
    throw AtNode(error, node->name);
  }
  node->operation = std::move(changed);
}

Symbol Symbol::Compose(std::span<const std::pair<std::string, Symbol>> replacements,
                       std::string_view name) const {
  std::unordered_map<std::string_view, const Symbol*> by_name;
  const std::vector<std::string> inputs = ListInputs();
  for (const auto& [variable, symbol] : replacements) {
    if (std::ranges::find(inputs, variable) == inputs.end()) {
      throw Error("unknown-tensor", fmt::format("the symbol has no variable called `{}`{}",
                                                variable, DidYouMean(variable, inputs)));
    }
    if (symbol.output_count() != 1) {
      throw Error("bad-inputs", fmt::format("`{}` cannot be replaced by a symbol with {} outputs",
                                            variable, symbol.output_count()));
    }
    by_name[variable] = &symbol;
  }
  const NodeOrder order(outputs_);
  std::vector<SymbolOutput> copies;  // Output 0 of each node's copy, or what replaces a variable.
  const auto copy_of = [&](const SymbolOutput& output) {
    const SymbolOutput& copy = copies[order.IdOf(output)];
    return SymbolOutput{copy.node, copy.index + output.index};
  };
  for (const auto* node : order.nodes()) {
    const auto found =
        (*node)->operation->is_variable() ? by_name.find((*node)->name) : by_name.end();
    if (found != by_name.end()) {
      copies.push_back(found->second->outputs_[0]);
    } else if ((*node)->operation->is_variable()) {
      copies.push_back({*node, 0});  // Shared, so that two copies have one set of weights.
    } else {
      copies.push_back({std::make_shared<SymbolNode>(**node), 0});
      for (SymbolOutput& input : copies.back().node->inputs) input = copy_of(input);
      ++scope_->node_count;
    }
  }
  std::vector<SymbolOutput> outputs;
  outputs.reserve(outputs_.size());
  for (const SymbolOutput& output : outputs_) outputs.push_back(copy_of(output));
  const SymbolNode* const head = OnlyNode(outputs_);
  if (!name.empty() && head != nullptr && !head->operation->is_variable())
    outputs[0].node->name = name;
  return {scope_, std::move(outputs)};
}

Graph Symbol::ToGraph() const {
  const NodeOrder order(outputs_);
  Graph graph;
  graph.shape_mode = scope_->shape_mode;
  graph.Reserve(order.nodes().size());
  const auto value_of = [&](const SymbolOutput& output) {
    return graph.node(order.IdOf(output)).first_output + output.index;
  };
  for (const auto* entry : order.nodes()) {
    const SymbolNode& source = **entry;
    Node node = {.name = source.name, .operation = source.operation, .origin = source.origin};
    for (const SymbolOutput& input : source.inputs) node.inputs.push_back(value_of(input));
    if (source.ignores_attributes) WarnOfIgnoredAttributes(node, graph.warnings);
    if (source.shape_mode == ShapeMode::kNumpy) graph.shape_mode = ShapeMode::kNumpy;
    graph.Add(std::move(node));
  }
  for (const SymbolOutput& output : outputs_) graph.outputs.push_back(value_of(output));
  return graph;
}

}  // namespace shapewright
