#include <fmt/format.h>

#include <set>
#include <string>
#include <vector>

#include "core/report/report.h"
#include "core/report/tensor_kind.h"
#include "core/report/text.h"

namespace shapewright {
namespace {

// For inside a quoted label, where Graphviz also expands HTML entities.
std::string Escaped(std::string_view printable) {
  std::string escaped;
  for (const char byte : printable) {
    if (byte == '"' || byte == '\\') escaped += '\\';
    escaped += byte;
    if (byte == '&') escaped += "amp;";
  }
  return escaped;
}

std::string NodeLine(NodeId id, const Node& node, bool at_fault) {
  const std::string name = Escaped(Printable(node.name));
  if (node.is_variable()) return fmt::format("  n{} [label=\"{}\", shape=ellipse];\n", id, name);
  return fmt::format("  n{} [label=\"{}\\n{}\"{}];\n", id, name,
                     Escaped(Printable(node.operation->op)),
                     at_fault ? ", color=red, fontcolor=red" : "");
}

}  // namespace

std::string DotReport(const Graph& graph, const Inference& inference,
                      const ReportContext& context) {
  const std::vector<TensorKind> kinds = ClassifyTensors(graph, context.weights);
  std::set<std::string_view> nodes_at_fault;
  for (const Diagnostic& error : inference.errors) nodes_at_fault.insert(error.node);
  std::string dot =
      "digraph network {\n"
      "  node [shape=box, style=rounded, fontname=\"Helvetica\"];\n"
      "  edge [fontname=\"Helvetica\", fontsize=10];\n";
  const auto add_edge = [&](ValueId value, char target_kind, size_t target) {
    if (IsWeight(kinds[value])) return;
    dot += fmt::format("  n{} -> {}{} [label=\" {}\"];\n", graph.ProducerOf(value), target_kind,
                       target, Escaped(DescribeValue(inference, value)));
  };
  for (NodeId id = 0; id < graph.nodes().size(); ++id) {
    const Node& node = graph.node(id);
    if (node.is_variable() && IsWeight(kinds[node.first_output])) continue;
    dot += NodeLine(id, node, nodes_at_fault.contains(node.name));
    for (const ValueId input : node.inputs) add_edge(input, 'n', id);
  }
  for (size_t i = 0; i < graph.outputs.size(); ++i) {
    dot += fmt::format("  o{} [label=\"{}\", shape=plain];\n", i,
                       Escaped(Printable(graph.NameOf(graph.outputs[i]))));
    add_edge(graph.outputs[i], 'o', i);
  }
  return dot + "}\n";
}

}  // namespace shapewright
