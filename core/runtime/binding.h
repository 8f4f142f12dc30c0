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

// An executor's memory, as its steps see it.
struct Memory {
  std::span<const std::byte* const> readable;  // By buffer, as is the next. Null for a constant.
  std::span<std::byte* const> writable;
  std::span<const void*> arguments;  // Room for the addresses of any step's inputs.
  std::byte* scratch;
};

// A plan with its kernels: all of an executor but its memory, so executors can share it.
class Binding {
 public:
  Binding(std::shared_ptr<BindContext> context, Plan plan, BoundVariables variables);

  // Prepares the kernels again if a weight has been written since.
  void Refresh();
  // Prepares them again in any case.
  void Prepare();
  void RunStep(size_t step, const Memory& memory, RandomState random) const;

  const BindContext& context() const { return *context_; }
  const Plan& plan() const { return plan_; }
  const BoundVariables& variables() const { return variables_; }
  std::span<const PreparedStep> steps() const { return steps_; }
  size_t scratch_bytes() const { return scratch_bytes_; }
  std::span<const BufferId> buffers_of_input(size_t input) const { return input_buffers_[input]; }
  // Changes whenever the kernels are prepared again.
  uint64_t version() const { return version_; }

  // For a back end that tunes itself to shapes that recur.
  struct {
    uint64_t forwards = 0;
    bool is_tuned = false;
  } usage;

 private:
  uint64_t SumOfVersions() const;

  std::shared_ptr<BindContext> context_;
  Plan plan_;
  BoundVariables variables_;
  std::vector<std::vector<BufferId>> input_buffers_;
  std::vector<PreparedStep> steps_;
  size_t scratch_bytes_ = 0;
  uint64_t prepared_versions_ = 0;
  uint64_t version_ = 0;
};

}  // namespace shapewright
