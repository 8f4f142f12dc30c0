#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/dims/dim.h"
#include "core/graph/graph.h"

namespace shapewright {

// The ranks and dims known so far, and which nodes wait for a rank.
class ShapeStore {
 public:
  // A dim that nothing has spoken of yet. It spares a symbol for each dim that is written before it
  // is read, which is nearly all of them.
  static constexpr Dim kBlank = -1;

  explicit ShapeStore(size_t value_count) : values_(value_count) { dims_.reserve(2 * value_count); }

  std::optional<int> RankOf(ValueId value) const {
    return values_[value].rank < 0 ? std::nullopt : std::optional<int>(values_[value].rank);
  }
  // Empty without a rank. Valid until the next `SetRank`.
  std::span<Dim> DimsOf(ValueId value) {
    return {dims_.data() + values_[value].first_dim,
            static_cast<size_t>(RankOf(value).value_or(0))};
  }
  uint32_t FirstDimOf(ValueId value) const { return values_[value].first_dim; }
  std::vector<Dim>& all_dims() { return dims_; }

  // For a value with no rank yet: gives it blank dims, or the very dims of `other`.
  void SetRank(ValueId value, int rank) {
    const auto first_dim = static_cast<uint32_t>(dims_.size());
    for (int axis = 0; axis < rank; ++axis) dims_.push_back(kBlank);
    Place(value, first_dim, rank);
  }
  void Share(ValueId value, ValueId other) {
    Place(value, values_[other].first_dim, values_[other].rank);
  }
  void Forget(ValueId value) { values_[value].rank = -1; }

  // `node` joins `woken` once the value has a rank.
  void WatchRank(ValueId value, NodeId node) {
    if (RankOf(value)) return woken.push_back(node);
    watchers_.push_back({node, values_[value].last_watcher});
    values_[value].last_watcher = static_cast<uint32_t>(watchers_.size());
  }

  std::vector<NodeId> woken;

 private:
  struct Value {
    uint32_t first_dim = 0;
    uint32_t last_watcher = 0;  // Counts from 1.
    int32_t rank = -1;
  };
  struct Watcher {
    NodeId node;
    uint32_t previous;
  };

  void Place(ValueId value, uint32_t first_dim, int rank) {
    for (uint32_t i = values_[value].last_watcher; i != 0; i = watchers_[i - 1].previous) {
      woken.push_back(watchers_[i - 1].node);
    }
    values_[value] = {first_dim, 0, rank};
  }

  std::vector<Value> values_;
  std::vector<Dim> dims_;
  std::vector<Watcher> watchers_;
};

}  // namespace shapewright
