#include "core/symbol/symbol_node.h"

#include <algorithm>
#include <array>
#include <utility>

namespace shapewright {

// A chain of a million nodes must not unwind a million frames.
SymbolNode::~SymbolNode() {
  std::vector<SymbolOutput> orphans = std::move(inputs);
  while (!orphans.empty()) {
    const std::shared_ptr<SymbolNode> node = std::move(orphans.back().node);
    orphans.pop_back();
    if (node.use_count() > 1) continue;
    for (SymbolOutput& input : node->inputs) orphans.push_back(std::move(input));
    node->inputs.clear();
  }
}

NodeOrder::NodeOrder(std::span<const SymbolOutput> outputs) : slots_(256) {
  struct Visit {
    const std::shared_ptr<SymbolNode>* node;
    size_t next_input;
  };
  std::vector<Visit> stack;
  const auto visit = [&](const SymbolOutput& output) {
    if (slots_[SlotOf(output.node.get())].node == nullptr) stack.push_back({&output.node, 0});
  };
  for (const SymbolOutput& output : outputs) {
    visit(output);
    while (!stack.empty()) {
      const std::shared_ptr<SymbolNode>& node = *stack.back().node;
      if (stack.back().next_input < node->inputs.size()) {
        visit(node->inputs[stack.back().next_input++]);
      } else {
        Append(node);
        stack.pop_back();
      }
    }
  }
}

size_t NodeOrder::SlotOf(const SymbolNode* node) const {
  const uint64_t hash = uint64_t{reinterpret_cast<uintptr_t>(node)} * 0x9E3779B97F4A7C15;
  size_t index = (hash >> 32) & (slots_.size() - 1);
  while (slots_[index].node != nullptr && slots_[index].node != node) {
    index = (index + 1) & (slots_.size() - 1);
  }
  return index;
}

void NodeOrder::Append(const std::shared_ptr<SymbolNode>& node) {
  if (2 * nodes_.size() >= slots_.size()) {
    for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(4 * slots_.size()))) {
      if (slot.node != nullptr) slots_[SlotOf(slot.node)] = slot;
    }
  }
  slots_[SlotOf(node.get())] = {node.get(), static_cast<NodeId>(nodes_.size())};
  nodes_.push_back(&node);
}

std::string StoredKey(std::string_view key) {
  constexpr std::array<std::string_view, 5> kHidden = {"ctx_group", "lr_mult", "wd_mult",
                                                       "force_mirroring", "mirror_stage"};
  if (std::ranges::find(kHidden, key) == kHidden.end()) return std::string(key);
  return "__" + std::string(key) + "__";
}

}  // namespace shapewright
