#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "core/infer/explain/trace.h"

namespace shapewright {

// One reason for every dim of a solved graph, each resting only on earlier ones. A dim follows
// from its node's inputs wherever it can, else from what its readers need, else from a default.
class Derivation {
 public:
  explicit Derivation(Tracer& tracer);

  struct Step {
    NodeId node;
    Cause cause;
  };
  // From where the dim starts to the dim itself, without the layers that only pass it on. Of more
  // than `most`, the last ones.
  std::vector<Step> StepsTo(Site site, size_t most) const;

 private:
  // In order of preference.
  enum class Ground : uint8_t { kNone, kPremise, kForward, kBackward, kJointly, kDefault, kOpen };
  struct Reason {
    Ground ground = Ground::kNone;
    uint32_t link = 0;
    NodeId node = 0;
    uint32_t order = 0;
  };

  Reason& ReasonFor(Site site) { return reasons_[first_site_[site.value] + site.axis]; }
  const Reason& ReasonFor(Site site) const { return reasons_[first_site_[site.value] + site.axis]; }
  std::vector<Site> SitesOf(NodeId node, const Link& link) const;
  bool IsSettled(Site site) const;
  void IndexReaders();
  void Explain(Site site, Ground ground, NodeId node = 0, size_t link = 0);
  void Visit(NodeId node, Ground ground);
  // Looks at one node, for the best ground that has any waiting. False where none has.
  bool Advance();
  std::optional<Cause> StepAt(Site site) const;

  Tracer& tracer_;
  const Graph& graph_;
  std::vector<uint32_t> first_site_;  // By value, and one past the last.
  std::vector<Reason> reasons_;
  std::vector<uint32_t> first_reader_;  // By value, into `readers_`.
  std::vector<NodeId> readers_;
  // The nodes to look at for each ground from kForward to kDefault, and in which each already is.
  std::array<std::deque<NodeId>, 4> queues_;
  std::vector<uint8_t> queued_;
  uint32_t explained_ = 0;
};

}  // namespace shapewright
