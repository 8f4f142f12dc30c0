#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/graph/graph.h"
#include "core/symbol/scope.h"

// What lies behind Symbol and Scope.
namespace shapewright {

struct SymbolNode {
  SymbolNode() = default;
  SymbolNode(const SymbolNode&) = default;
  SymbolNode& operator=(const SymbolNode&) = delete;
  ~SymbolNode();

  std::string name;
  std::shared_ptr<const Operation> operation;
  std::vector<SymbolOutput> inputs;
  std::shared_ptr<const CallSite> origin;
  ShapeMode shape_mode = ShapeMode::kClassic;
  bool ignores_attributes = false;  // It was given some, and its operator has none.
};

// The nodes that some outputs depend on, depth first and each after its inputs.
class NodeOrder {
 public:
  explicit NodeOrder(std::span<const SymbolOutput> outputs);

  // They point into `outputs` and into the nodes.
  const std::vector<const std::shared_ptr<SymbolNode>*>& nodes() const { return nodes_; }
  NodeId IdOf(const SymbolOutput& output) const { return slots_[SlotOf(output.node.get())].id; }

 private:
  struct Slot {
    const SymbolNode* node = nullptr;
    NodeId id = 0;
  };

  size_t SlotOf(const SymbolNode* node) const;
  void Append(const std::shared_ptr<SymbolNode>& node);

  std::vector<const std::shared_ptr<SymbolNode>*> nodes_;
  std::vector<Slot> slots_;  // Open addressing: a map's allocations would double `InferShape`.
};

struct ScopeState {
  // An operator with its attributes, and the variables that stand in for its missing inputs.
  struct Configured {
    std::shared_ptr<const Operation> operation;
    std::vector<std::shared_ptr<const Operation>> variables;
  };

  std::vector<std::shared_ptr<Names>> names = {std::make_shared<Names>()};
  std::vector<Attributes> attributes = {{}};
  std::shared_ptr<const CallSite> origin;
  std::unordered_map<std::string, Configured> configured;  // Layers repeat, so each is parsed once.
  size_t node_count = 0;
  ShapeMode shape_mode = ShapeMode::kClassic;
};

// MXNet keeps `lr_mult` and its like as `__lr_mult__`. Other keys are returned as they are.
std::string StoredKey(std::string_view key);

}  // namespace shapewright
