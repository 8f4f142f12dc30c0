#include "core/infer/ports.h"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>
#include <utility>

namespace shapewright {

Port Ports::Input(std::string_view name) const {
  const auto& slots = node_.operation->inputs;
  const auto found = std::ranges::find(slots, name, &InputSlot::name);
  assert(found != slots.end());
  return Input(static_cast<int>(found - slots.begin()));
}

std::string DescribePort(const Graph& graph, const Node& node, Port port) {
  const auto slot = static_cast<size_t>(port.slot);
  std::string_view role = "output";
  if (slot < node.inputs.size()) role = node.operation->inputs[slot].name;
  if (role.starts_with("arg") || role == "lhs" || role == "rhs" || role == "data") role = "input";
  return fmt::format("its {} `{}`", role, graph.NameOf(port.value));
}

Diagnostic DiagnosticAt(const Node& node, std::string code, std::string_view message) {
  return {.code = std::move(code),
          .message = fmt::format("`{}` {}", node.name, message),
          .node = node.name,
          .location = node.location(),
          .calls = CallersOf(node.origin.get())};
}

}  // namespace shapewright
