#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "core/infer/explain/candidates.h"
#include "core/infer/explain/explain.h"

namespace shapewright {

// Turns candidates into fixes, keeping only those after which inference gets past the conflict and
// meets none that it did not meet before.
class Mender {
 public:
  Mender(Tracer& tracer, std::span<const Failure> failures, const Given& given,
         const Rebuild& rebuild);

  // Adds the fixes, the nearest input sizes that work, and the causes that the fixes point at.
  void Mend(const Failure& failure, ConflictWalk& walk, Diagnostic& error);

 private:
  struct Ranked {
    double cost;
    Fix fix;
  };

  bool GetsPast(const Graph& graph, const Premises& premises, NodeId failed);
  bool GetsPastWith(const Candidate& candidate, std::span<const NodeId> nodes, NodeId failed);
  bool HoldsInScript(const Fix& fix, NodeId failed);
  std::optional<Ranked> Verify(const Candidate& candidate, NodeId failed);
  void OfferShapes(const ConflictWalk& walk, NodeId failed, std::vector<Ranked>& fixes,
                   Diagnostic& error);
  Fix ShapeFix(ValueId variable, const ShapeSpec& shape, NodeId failed);

  Tracer& tracer_;
  const Graph& graph_;
  std::span<const Failure> failures_;
  const Given& given_;
  const Rebuild& rebuild_;
  EditSites edit_sites_;
  std::optional<Graph> edited_;  // A copy to try candidates in.
  int inferences_left_;
};

}  // namespace shapewright
