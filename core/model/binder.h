#pragma once

#include <memory>
#include <optional>

#include "core/model/model.h"
#include "core/runtime/backend.h"
#include "core/runtime/executor.h"
#include "core/runtime/network.h"

namespace shapewright {

// Binds a model at any input shapes. The executors share folded and packed weights, unless the
// shapes make a script build another graph.
class Binder {
 public:
  // The model's weights are added to those of `options`, whose `given` is not read.
  Binder(Model model, std::shared_ptr<Backend> backend, BindOptions options = {});

  // Throws Conflict where shapes do not fit, and Error for bad input.
  Executor Bind(const Given& given) { return Bind(model_.Build(given)); }
  Executor Bind(const Built& built);

 private:
  void UseGraph(const Built& built);

  Model model_;
  std::shared_ptr<Backend> backend_;
  BindOptions options_;
  std::shared_ptr<const Graph> graph_;  // That of `network_`.
  std::optional<Network> network_;
};

}  // namespace shapewright
