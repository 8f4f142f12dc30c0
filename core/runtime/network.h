#pragma once

#include <cstddef>
#include <memory>

#include "core/graph/graph.h"
#include "core/infer/inference.h"
#include "core/ops/lowerings.h"
#include "core/runtime/backend.h"
#include "core/runtime/executor.h"

namespace shapewright {

// A graph with its weights and a back end, ready to bind at any input shapes. Its executors share
// folded and packed weights, so binding at another size is cheap, and binding again at one of the
// last kCachedPlans costs only the memory. It and its executors are for one thread at a time.
class Network {
 public:
  static constexpr size_t kCachedPlans = 16;

  // `lowerings` must outlive the network.
  Network(std::shared_ptr<const Graph> graph, const Lowerings& lowerings,
          std::shared_ptr<Backend> backend, BindOptions options);
  Network(Network&&) noexcept;
  Network& operator=(Network&&) noexcept;
  ~Network();

  // Infers from `given`, in place of the options' own, and from the weights. Throws Conflict where
  // shapes do not fit, and Error for an operator that cannot run, a missing weight or an open dim.
  Executor Bind(const Given& given);
  Executor Bind();

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace shapewright
