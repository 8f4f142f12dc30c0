#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "core/infer/relations.h"
#include "core/infer/shape_store.h"
#include "core/infer/size_solver.h"

namespace shapewright {

// A claim, and the node that made it.
struct NodeClaim {
  NodeId node;
  Claim claim;
};

struct DefaultShape {
  NodeId node;
  Port port;
  Dims shape;
};

// All that has been stated of a graph's shapes.
struct Knowledge {
  explicit Knowledge(const Graph& graph) : shapes(graph.value_count()) {}

  DimPool pool;
  SizeSolver sizes{pool};
  ShapeStore shapes;
  std::vector<NodeClaim> claims;  // Of the clauses that wait, by their tag.
  std::vector<DefaultShape> defaults;
  std::unordered_map<ValueId, size_t> unapplied_defaults;  // The latest for each value.
};

// Thrown through a rule whose claim cannot hold.
struct Refutation {
  Claim claim;
};

// Relations that go straight into the Knowledge.
class SolvingRelations final : public Relations {
 public:
  SolvingRelations(Knowledge& knowledge, const Graph& graph, NodeId node)
      : Relations(graph.node(node), graph.shape_mode), known_(knowledge), node_(node) {}

  using Relations::Equal;
  std::optional<int> RankOf(Port port) override;
  void Rank(Port port, int rank) override;
  Dims Ranked(Port port, int rank) override;
  void Equal(Port port, const Dims& shape) override;
  void Equal(Port a, Port b) override;
  void Default(Port port, const Dims& shape) override;
  Dim Unknown() override;
  Dim Shortened(Dim dim) override;
  std::optional<bool> Decide(const Condition& condition) override;
  void Require(const Clause& clause, const Claim& claim) override;

  // States one dim of a port that has a rank.
  void EqualAt(Port port, int axis, Dim dim, const char* mismatch);
  // Gives the port those parts of a default that nothing has settled.
  void FallBackTo(Port port, const Dims& shape);
  // After the last statement: has the node run again when a rank that it asked for in vain is
  // known.
  void Finish();

 private:
  int64_t least_size() const { return shape_mode() == ShapeMode::kClassic ? 1 : 0; }
  bool IsOutput(Port port) const { return port.slot >= input_count(); }
  Dim Admit(Port port, int axis, Dim dim);

  Knowledge& known_;
  NodeId node_;
  SmallVector<ValueId, 4> open_ranks_;
  SmallVector<size_t, 2> defaults_;  // Those that it has stated.
};

}  // namespace shapewright
