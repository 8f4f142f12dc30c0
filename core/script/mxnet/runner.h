#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

#include "core/graph/tensor.h"
#include "core/symbol/symbol.h"

namespace shapewright {

struct BoundNetwork {
  // Runs on the arrays as they are now. The outputs are good until the next call.
  std::function<std::span<const Tensor>(uint64_t seed, uint32_t round)> forward;
  size_t bytes = 0;
};

// All that scripts know of the executor.
class ScriptRunner {
 public:
  virtual ~ScriptRunner() = default;
  // `arrays` are the symbol's variables, whose elements the network shares.
  virtual BoundNetwork Bind(const Symbol& symbol, const TensorMap& arrays, bool training) const = 0;
};

}  // namespace shapewright
