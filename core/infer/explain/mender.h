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
  std::vector<NodeId> nodes{};  // Those that take `value` for the fix's attribute.
  std::string value{};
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
  std::optional<Trial> Try(const Graph& graph, const Premises& premises);
  std::optional<Trial> Try(const Candidate& candidate, std::span<const NodeId> nodes);
  bool MeetsNothingNew(const Trial& trial) const;
  bool IsBlameless(const std::optional<Trial>& trial);
  bool HoldsInScript(const Fix& fix, const Trial& expected);
  std::optional<Mend> Verify(const Candidate& candidate);
  void OfferShapes(const ConflictWalk& walk, std::vector<Mend>& mends, Diagnostic& error);
  Mend ShapeMend(ValueId variable, const ShapeSpec& shape, const Trial& trial);
  Cause CauseFor(const Fix& fix, const ConflictWalk& walk) const;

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
