#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "core/graph/diagnostic.h"
#include "core/graph/graph.h"
#include "core/infer/ports.h"
#include "core/infer/premises.h"

namespace shapewright {

// Finds every value's dtype. Values that must agree form one class of a union-find.
class TypeSolver {
 public:
  TypeSolver(const Graph& graph, std::span<const TypePremise> premises);

  std::optional<DType> TypeOf(ValueId value) { return dtypes_[RootOf(value)]; }
  // At most one for each node.
  std::vector<std::pair<NodeId, Diagnostic>>& conflicts() { return conflicts_; }

 private:
  friend class TypeRelations;

  // A relation that waits for the others: `port` takes `derive(from)`, or else a default.
  struct Deferred {
    NodeId node;
    Port port;
    std::optional<ValueId> from;
    DType (*derive)(DType);
    DType fallback;
    // In place of `derive`: `port` takes `combine(from, other)`.
    ValueId other = 0;
    DType (*combine)(DType, DType) = nullptr;
  };

  ValueId RootOf(ValueId value);
  void Assign(Port port, DType dtype);
  void Unite(Port a, Port b);
  // False while it has to wait.
  bool TryDeriving(const Deferred& step);
  void SettleDeferred();
  // The dtypes of `values` are at odds.
  void Fail(std::string_view message, std::initializer_list<ValueId> values);

  const Graph& graph_;
  NodeId node_ = 0;
  std::vector<ValueId> parents_;
  std::vector<std::optional<DType>> dtypes_;  // Of roots.
  std::vector<NodeId> origins_;               // Of roots with a dtype: the node that set it.
  std::vector<Deferred> deferred_;
  std::vector<std::pair<NodeId, Diagnostic>> conflicts_;
};

}  // namespace shapewright
