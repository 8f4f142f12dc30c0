#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "core/graph/graph.h"

namespace shapewright {

// Where in a script an attribute is decided. A helper that only hands its parameter on is passed
// through, so that the call at fault is edited and not the helper.
class EditSites {
 public:
  explicit EditSites(const Graph& graph) : graph_(graph) {}

  bool IsInScript(NodeId node) const { return graph_.node(node).origin != nullptr; }
  // The call that configures the node: that of its helper, where the helper is told how.
  static Location LocationOf(const Node& node);
  // The nodes, `node` among them, that take the attribute from the same text.
  std::vector<NodeId> NodesEditedWith(NodeId node, std::string_view attribute);
  // Sets the attribute to a Python expression. Empty where the node is not from a script.
  std::vector<TextEdit> SetAttribute(NodeId node, std::string_view attribute,
                                     const std::string& literal) const;
  // The text with which a layer nearby, in the same function, gives an attribute this value: the
  // `stride` of `stride=stride`. Unlike a literal, it may suit every layer that the line makes.
  std::optional<std::string> ExpressionFor(NodeId node, std::string_view attribute,
                                           std::string_view value) const;
  // Calls another operator, whose full name is `prefix + op`.
  std::vector<TextEdit> SetOperator(NodeId node, std::string_view prefix,
                                    const std::string& op) const;

 private:
  struct Place {
    const CallSite* call;
    std::string_view parameter;
    const ArgumentSite* argument;  // Null where the call leaves it out.

    auto key() const {
      return std::tuple(call->location.span.begin, call->location.span.end, parameter);
    }
  };
  using Key = std::tuple<uint32_t, uint32_t, std::string_view>;

  // Goes no further out than the function that `within` calls.
  static Place PlaceOf(const Node& node, std::string_view attribute,
                       const CallSite* within = nullptr);

  const Graph& graph_;
  std::map<std::string_view, std::map<Key, std::vector<NodeId>>> sharers_;  // By attribute.
};

}  // namespace shapewright
