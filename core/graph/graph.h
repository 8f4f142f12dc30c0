#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/dims/small_vector.h"
#include "core/graph/diagnostic.h"
#include "core/graph/operation.h"
#include "core/graph/source.h"

namespace shapewright {

// Positions in a Graph. A value is a variable or one visible output of an operator.
using NodeId = uint32_t;
using ValueId = uint32_t;

struct Node {
  std::string name{};  // Not unique.
  std::shared_ptr<const Operation> operation{};
  SmallVector<ValueId, 4> inputs{};
  std::shared_ptr<const CallSite> origin{};  // Null unless a script made the node.
  ValueId first_output = 0;                  // Set by Graph::Add.

  bool is_variable() const { return operation->is_variable(); }
  uint32_t output_count() const { return static_cast<uint32_t>(operation->output_suffixes.size()); }
  Location location() const { return origin ? origin->location : Location(); }
};

// How a dialect reads a 0 and an empty tuple in a shape.
enum class ShapeMode : uint8_t {
  kClassic,  // Both mean "unknown": every dim is at least 1, and so is every rank.
  kNumpy,    // An empty axis and a scalar.
};

// Nodes in an order in which each comes after its inputs. Readers and the Symbol API give MXNet's
// order (depth-first post-order from the outputs), so the values are `get_internals()`.
class Graph {
 public:
  // The node's inputs must be in the graph already.
  NodeId Add(Node node);
  void Reserve(size_t node_count);
  // The operation must have as many inputs and outputs as the one that it replaces.
  void SetOperation(NodeId id, std::shared_ptr<const Operation> operation);

  std::span<const Node> nodes() const { return nodes_; }
  const Node& node(NodeId id) const { return nodes_[id]; }
  size_t value_count() const { return producers_.size(); }
  NodeId ProducerOf(ValueId value) const { return producers_[value]; }
  // "conv1_output", or a variable's own name.
  std::string NameOf(ValueId value) const;

  std::vector<ValueId> outputs;
  ShapeMode shape_mode = ShapeMode::kClassic;
  std::vector<Diagnostic> warnings;  // From building it. Inference passes them on.

 private:
  std::vector<Node> nodes_;
  std::vector<NodeId> producers_;
};

struct VariableUse {
  ValueId value;
  Role role;        // The greatest among its readers; kData for an output or one that none reads.
  Typical typical;  // That of the first reader with this role.
};

// Every variable, in graph order. A label that reaches its loss through other nodes is kData.
std::vector<VariableUse> ListVariables(const Graph& graph);

// For each of `names`, the values called so ("conv1_output"); failing that, the output of the
// one-output nodes called so ("conv1"). Several where a name repeats, none where it is unknown.
std::vector<std::vector<ValueId>> FindValues(const Graph& graph,
                                             std::span<const std::string_view> names);
// The one value called `name`, as above. Throws Error where there is none or more than one.
ValueId FindValue(const Graph& graph, std::string_view name);
// The Error for a name that the graph lacks, with the nearest that it has.
[[noreturn]] void ThrowUnknownTensor(const Graph& graph, std::string_view name);

}  // namespace shapewright
