#pragma once

#include <cstdint>
#include <vector>

#include "core/graph/graph.h"
#include "core/ops/lowering.h"
#include "core/primitives/program.h"

namespace shapewright {

// A graph in which some sizes depend on values runs in stages. Each can be planned once those
// before it have measured its sizes.
struct Stages {
  struct Size {
    NodeId node;
    int axis;  // Of the node's first output, as is the rank.
    int rank;
  };
  // Its program gives the results, and then the sizes.
  struct Stage {
    std::vector<ValueId> results;  // What later stages read; for the last, the graph's outputs.
    std::vector<Size> sizes;
  };

  // From the lowering of the whole graph, before its dead code is removed.
  static Stages Of(const Graph& graph, const Lowering& lowering, const Program& program);

  std::vector<Stage> list;         // Empty where no size depends on values.
  std::vector<uint32_t> stage_of;  // By node.
};

}  // namespace shapewright
