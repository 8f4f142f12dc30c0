#pragma once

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
  // The operator must have declared this input, and with these attributes.
  Port Input(std::string_view name) const;
  Port Output(int index = 0) const { return {node_.first_output + index, input_count() + index}; }

 private:
  const Node& node_;
};

// "weight" or "output", as a message would call the port.
std::string_view NameOf(const Node& node, Port port);

}  // namespace shapewright
