#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "core/graph/graph.h"
#include "core/plan/stages.h"
#include "core/runtime/executor.h"

namespace shapewright {

// Stages pass tensors and sizes by name, and a saved graph may use a name twice.
std::shared_ptr<const Graph> WithDistinctNames(const Graph& graph, const Stages& stages);

// A Sequel's `run`: it binds each stage to the sizes that those before it have measured.
struct LaterStages {
  std::vector<Tensor> operator()(TensorMap tensors, std::span<const Tensor> first_results,
                                 uint64_t seed, uint32_t round) const;

  std::shared_ptr<const Graph> graph;
  std::shared_ptr<const Stages> stages;
  Given given;
  // `is_empty` says that a measured size is 0, which classic MXNet would read as open.
  std::function<Executor(uint32_t stage, const Given& given, bool is_empty)> bind;
};

}  // namespace shapewright
