#pragma once

#include <vector>

#include "core/ops/lowerings.h"
#include "core/ops/registry.h"

namespace shapewright {

// The three parts of a family of operators, which link separately. The family's file instantiates
// this for its OperatorList (see family.h); a dialect's list needs only the list's name.
template <class List>
struct Family {
  static void AddRules(Registry& registry);
  static void AddLowerings(Lowerings& lowerings);
  static void AddDocs(std::vector<OperatorInfo>& docs);
};

}  // namespace shapewright
