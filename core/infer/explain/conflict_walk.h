#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "core/infer/explain/derivation.h"
#include "core/infer/explain/trace.h"
#include "core/infer/shape_solver.h"

namespace shapewright {

// Clauses that must all hold for the conflict to go away.
using Goal = std::vector<Clause>;

// Follows the dims that disagree back through the graph, to where they parted or began. On the way
// it rewrites the conflict in terms of ever earlier dims, so that each layer can be asked what it
// would have to give.
class ConflictWalk {
 public:
  struct Suspect {
    NodeId node;
    Goal goal;  // Over the sites of the node's outputs and of earlier values. Empty for a rank.
    std::optional<Site> site;  // Its output dim on the way.
  };

  // `derivation` is made here if it is needed.
  ConflictWalk(Tracer& tracer, const Failure& failure, std::optional<Derivation>& derivation);

  // The links of the failed node's trace that do not hold.
  const std::vector<size_t>& broken() const { return broken_; }
  bool IsBroken(const Link& link) const;
  // With a number for every symbol of the node's but the knobs. A named size takes a typical value.
  std::optional<Dim> WithNumbers(NodeId node, Dim formula) const;
  // The goal where `suspect` behaves as `trace` says, with numbers as above.
  std::optional<Goal> GoalWith(const Suspect& suspect, const Trace& trace) const;

  std::multimap<NodeId, Cause> causes;
  std::vector<Suspect> suspects;  // Nearest first.
  std::vector<Site> input_sites;  // The given sizes that the conflict depends on.
  bool is_cut_short = false;

 private:
  // Which of the two dims that disagree a site leads to. Sites with neither are only carried along.
  enum Sides : uint8_t { kNeither = 0, kFirst = 1, kSecond = 2, kBoth = 3 };

  std::optional<int64_t> NumberFor(Site site) const;
  void FindBroken();
  void WalkRank(Port port);
  void WalkLowerRank();
  void Start();
  Dim OverSites(NodeId node, Dim formula, uint8_t sides);
  void Walk();
  bool HaveParted() const;
  bool OtherSizeWouldDo() const;
  void PassVariable(Site site, uint8_t sides);
  void PassOperator(NodeId node, const std::map<Site, uint8_t>& sites);
  void AddDerivation(Site site);

  Tracer& tracer_;
  const Graph& graph_;
  const Failure& failure_;
  std::optional<Derivation>& derivation_;
  std::vector<size_t> broken_;
  Goal goal_;
  std::map<Site, uint8_t> frontier_;
};

}  // namespace shapewright
