#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/graph/graph.h"
#include "core/plan/plan.h"
#include "core/runtime/backend.h"
#include "core/runtime/constants.h"
#include "core/runtime/executor.h"
#include "core/runtime/stand_ins.h"

namespace shapewright {

// What a Network and all its bindings share.
struct BindContext {
  std::shared_ptr<const Graph> graph;
  std::shared_ptr<Backend> backend;
  std::optional<uint64_t> seed;
  ConstantCache cache{};
};

// The variables of one plan.
struct BoundVariables {
  enum class Use : uint8_t { kUnread, kInput, kWeight };

  std::map<std::string, Use, std::less<>> uses;  // Of every variable in the graph.
  Weights weights;
  TensorMap drawn_weights;
  std::vector<TensorInfo> inputs;  // Variables of the same name are one input.
  std::vector<StandIn> stand_ins;  // One for each input, if there is a seed.
};

struct PreparedStep {
  std::unique_ptr<Kernel> kernel;
  std::vector<SharedTensor> constants;  // By input: its buffer, or null if it is live or packed.
};

// A plan with its kernels: all of an executor but its memory, so executors can share it.
class Binding {
 public:
  Binding(std::shared_ptr<BindContext> context, Plan plan, BoundVariables variables);

  // Prepares the kernels again if a weight has been written since.
  void Refresh();

  const BindContext& context() const { return *context_; }
  const Plan& plan() const { return plan_; }
  const BoundVariables& variables() const { return variables_; }
  std::span<const PreparedStep> steps() const { return steps_; }
  size_t scratch_bytes() const { return scratch_bytes_; }

 private:
  uint64_t SumOfVersions() const;
  void Prepare();

  std::shared_ptr<BindContext> context_;
  Plan plan_;
  BoundVariables variables_;
  std::vector<PreparedStep> steps_;
  size_t scratch_bytes_ = 0;
  uint64_t prepared_versions_ = 0;
};

}  // namespace shapewright
