#pragma once

#include <string>
#include <string_view>

#include "core/graph/graph.h"

namespace shapewright {

// An input or an output of the node that a rule is speaking of.
struct Port {
  ValueId value;
  int slot;  // Inputs come first, then outputs.
};

class Ports {
 public:
  explicit Ports(const Node& node) : node_(node) {}

  int input_count() const { return static_cast<int>(node_.inputs.size()); }
  int output_count() const { return static_cast<int>(node_.output_count()); }
  Port Input(int index = 0) const { return {node_.inputs[index], index}; }
  Port At(int slot) const {
    return slot < input_count() ? Input(slot) : Output(slot - input_count());
  }
  // The operator must have declared this input, and with these attributes.
  Port Input(std::string_view name) const;
  Port Output(int index = 0) const { return {node_.first_output + index, input_count() + index}; }

 private:
  const Node& node_;
};

// "its weight `fc_weight`", as a message would call the port.
std::string DescribePort(const Graph& graph, const Node& node, Port port);

// An error at the node. `message` continues "`conv1` ...".
Diagnostic DiagnosticAt(const Node& node, std::string code, std::string_view message);

}  // namespace shapewright
