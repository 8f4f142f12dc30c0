#include <fmt/format.h>

#include <string>

#include "core/report/report.h"
#include "core/report/text.h"

namespace shapewright {

std::string DebugString(const Graph& graph, const Inference& inference) {
  std::string text = "Symbol Outputs:\n";
  const auto add_entry = [&](std::string_view list, size_t position, ValueId value) {
    const Node& producer = graph.node(graph.ProducerOf(value));
    text += fmt::format("\t{}[{}]={}({}) shape={}\n", list, position, Printable(producer.name),
                        value - producer.first_output, DescribeValue(inference, value));
  };
  for (size_t i = 0; i < graph.outputs.size(); ++i) add_entry("output", i, graph.outputs[i]);
  for (const Node& node : graph.nodes()) {
    if (node.is_variable()) {
      text += fmt::format("Variable:{} shape={}\n", Printable(node.name),
                          DescribeValue(inference, node.first_output));
      continue;
    }
    text += fmt::format("--------------------\nOp:{}, Name={}\nInputs:\n",
                        Printable(node.operation->op), Printable(node.name));
    for (size_t i = 0; i < node.inputs.size(); ++i) add_entry("arg", i, node.inputs[i]);
    if (!node.operation->attributes.empty()) text += "Attrs:\n";
    for (const auto& [name, value] : node.operation->attributes) {
      text += fmt::format("\t{}={}\n", Printable(name), Printable(value));
    }
    text += "Outputs:\n";
    for (uint32_t i = 0; i < node.output_count(); ++i) add_entry("out", i, node.first_output + i);
  }
  return text;
}

}  // namespace shapewright
