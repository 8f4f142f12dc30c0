#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/infer/explain/candidates.h"
#include "core/infer/explain/explain.h"
#include "core/infer/explain/trial.h"

namespace shapewright {

// A fix, and what it takes to go on as if it had been made.
struct Mend {
  Fix fix;
  double cost = 0;
  bool leaves_conflicts = false;
  std::vector<std::pair<NodeId, std::shared_ptr<const Operation>>> operations{};
  std::optional<ShapeSpec> shape{};  // Or else the variable's new shape.
};

// Turns candidates into fixes for one conflict, keeping only those after which inference gets past
// it and meets no conflict that the fix is to blame for.
class Mender {
 public:
  // Each inference that it runs is taken from `budget`.
  Mender(Tracer& tracer, std::span<const Failure> failures, const Failure& failure,
         const Given& given, const Rebuild& rebuild, int& budget);

  // Adds the fixes, the nearest input sizes that work, and the causes that the fixes point at.
  // Gives the best fix.
  std::optional<Mend> Run(ConflictWalk& walk, Diagnostic& error);

 private:
  std::optional<TrialResult> Try(const Graph& graph, const Premises& premises);
  // Also puts the edited operations in `mend`.
  std::optional<TrialResult> Try(const Candidate& candidate, std::span<const NodeId> nodes,
                                 Mend& mend);
  bool MeetsNothingNew(const TrialResult& trial) const;
  bool IsBlameless(const std::optional<TrialResult>& trial);
  bool HoldsInScript(const Fix& fix, const TrialResult& expected);
  std::optional<Mend> Verify(const Candidate& candidate);
  std::optional<Mend> BorrowExpression(const Candidate& candidate, Mend mend);
  Cause CauseFor(const Fix& fix, const ConflictWalk& walk) const;

  // These change what an input is said to be, and are in mender_inputs.cc.
  void OfferShapes(const ConflictWalk& walk, std::vector<Mend>& mends, Diagnostic& error);
  void OfferNearest(ValueId variable, std::span<const int> axes, std::vector<Mend>& mends,
                    Diagnostic& error);
  void OfferRearranged(ValueId variable, std::vector<Mend>& mends);
  void OfferWanted(std::vector<Mend>& mends);
  // False where the shape does not get past the conflict.
  bool OfferShape(ValueId variable, const ShapeSpec& shape, double cost, std::vector<Mend>& mends);
  const ShapeSpec* StatedShapeOf(ValueId value) const;

  Tracer& tracer_;
  const Graph& graph_;
  std::span<const Failure> failures_;
  const Failure& failure_;
  const Given& given_;
  const Rebuild& rebuild_;
  int& budget_;
  EditSites edit_sites_;
  Graph edited_;  // A copy to try candidates in.
  // For sets of conflicts that came to light behind this one: whether they stand on their own.
  std::map<std::vector<NodeId>, bool> are_independent_;
};

}  // namespace shapewright
