#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/infer/explain/conflict_walk.h"
#include "core/infer/explain/edit_sites.h"

namespace shapewright {

// An edit that would end the conflict, as far as its neighbourhood tells.
struct Candidate {
  NodeId node;
  std::string_view attribute;
  std::string value;
  double cost = 0;  // The lower, the likelier it is what the author meant.
};

// Solves for each attribute of the failed node and of the suspects. The likeliest comes first.
std::vector<Candidate> FindCandidates(Tracer& tracer, const Failure& failure,
                                      const ConflictWalk& walk, EditSites& edit_sites);

}  // namespace shapewright
