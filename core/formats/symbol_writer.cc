#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "core/formats/json_writer.h"
#include "core/formats/saved_symbol.h"
#include "core/formats/symbol_json.h"
#include "core/ops/mxnet/dialect.h"

namespace shapewright {
namespace {

using Layout = JsonWriter::Layout;
using SortedAttributes = std::map<std::string, std::string>;

void SpellVariable(const Operation& variable, ShapeMode mode, SortedAttributes& attributes) {
  if (variable.declared_dtype) {
    attributes["__dtype__"] = std::to_string(static_cast<int>(*variable.declared_dtype));
  }
  if (!variable.declared_shape) return;
  for (auto& [name, value] : ShapeAttributes(*variable.declared_shape, mode))
    attributes[name] = value;
}

void SpellOperator(const Node& node, SortedAttributes& attributes) {
  const Operation& operation = *node.operation;
  const auto refuse = [&](std::string_view why) {
    throw Error("cannot-save", fmt::format("`{}` {}", node.name, why), node.location());
  };
  if (FindAttribute(operation.attributes, kSubgraphsAttribute) != nullptr) {
    refuse("holds subgraphs, which are not read and so cannot be saved");
  }
  if (operation.rule && operation.rule->has_named_sizes) {
    refuse("has a named size in an attribute, where MXNet needs a number; give the input's sizes");
  }
  const Registry::Entry* const entry = mxnet::FindOperator(operation.op);
  if (entry == nullptr || entry->info.attributes.empty()) return;
  // MXNet refuses an attribute that the operator lacks, unless it is spelled like this.
  for (const std::string& name : UndeclaredAttributes(entry->info, operation.attributes)) {
    attributes.emplace("__" + name + "__", attributes[name]);
    attributes.erase(name);
  }
}

void WriteAttributes(JsonWriter& json, const Node& node, ShapeMode mode) {
  SortedAttributes attributes;
  for (const auto& [name, value] : node.operation->attributes) attributes[name] = value;
  if (node.is_variable()) {
    SpellVariable(*node.operation, mode, attributes);
  } else {
    SpellOperator(node, attributes);
  }
  if (attributes.empty()) return;
  json.Key("attrs").BeginObject(attributes.size() > 1 ? Layout::kLinePerItem : Layout::kOneLine);
  for (const auto& [name, value] : attributes) json.Key(name).String(value);
  json.End();
}

// `version` counts the writes to an auxiliary state.
void WriteEntry(JsonWriter& json, const Graph& graph, ValueId value, int version) {
  const NodeId producer = graph.ProducerOf(value);
  json.BeginArray().Integer(producer).Integer(value - graph.node(producer).first_output);
  json.Integer(version).End();
}

void WriteNodes(JsonWriter& json, const Graph& graph) {
  std::vector<int> writes(graph.value_count());
  json.Key("nodes").BeginArray(Layout::kLinePerItem);
  for (const Node& node : graph.nodes()) {
    json.BeginObject(Layout::kLinePerItem);
    json.Key("op").String(node.is_variable() ? "null" : node.operation->op);
    json.Key("name").String(node.name);
    WriteAttributes(json, node, graph.shape_mode);
    json.Key("inputs").BeginArray();
    for (size_t i = 0; i < node.inputs.size(); ++i) {
      const bool written = node.operation->inputs[i].role == Role::kState;
      WriteEntry(json, graph, node.inputs[i], written ? ++writes[node.inputs[i]] : 0);
    }
    json.End().End();
  }
  json.End();
}

}  // namespace

Attributes ShapeAttributes(const ShapeSpec& shape, ShapeMode mode) {
  const int64_t open = mode == ShapeMode::kClassic ? 0 : -1;
  std::vector<int64_t> sizes;
  bool has_names = false;
  for (const DimSpec& dim : shape) {
    sizes.push_back(dim.is_constant() ? dim.size() : open);
    has_names |= !dim.expression().empty();
  }
  Attributes attributes = {{"__shape__", ToString(std::span<const int64_t>(sizes))}};
  if (has_names) attributes.push_back({std::string(kNamedShapeAttribute), ToString(shape)});
  return attributes;
}

std::string WriteSymbolJson(const Graph& graph) {
  JsonWriter json;
  json.BeginObject(Layout::kLinePerItem);
  WriteNodes(json, graph);
  json.Key("arg_nodes").BeginArray();
  for (NodeId id = 0; id < graph.nodes().size(); ++id) {
    if (graph.node(id).is_variable()) json.Integer(id);
  }
  json.End().Key("node_row_ptr").BeginArray().Integer(0);
  int64_t outputs = 0;
  for (const Node& node : graph.nodes()) {
    outputs += node.output_count() + node.operation->hidden_outputs;
    json.Integer(outputs);
  }
  json.End().Key("heads").BeginArray();
  for (const ValueId output : graph.outputs) WriteEntry(json, graph, output, 0);
  json.End().Key("attrs").BeginObject();
  json.Key("mxnet_version").BeginArray().String("int").Integer(kMxnetVersion).End();
  if (graph.shape_mode == ShapeMode::kNumpy) {
    json.Key("is_np_shape").BeginArray().String("int").Integer(1).End();
  }
  return json.End().End().Finish();
}

}  // namespace shapewright
