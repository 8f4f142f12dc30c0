#pragma once

#include <vector>

#include "core/graph/graph.h"
#include "core/infer/inference.h"

namespace shapewright {

// The symbols that mean something to a reader: the settled ones, and the dims of inputs. Behind a
// conflict or an unknown operator there are others, named after tensors, as `join_output_2` is.
class ToldSizes {
 public:
  ToldSizes(const Graph& graph, const Inference& inference);

  bool Tells(Dim dim) const;

 private:
  std::vector<bool> is_told_;
};

}  // namespace shapewright
