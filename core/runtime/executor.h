#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/dims/dim.h"
#include "core/graph/dtype.h"
#include "core/graph/tensor.h"
#include "core/infer/inference.h"

namespace shapewright {

class Binding;
class Runner;

struct BindOptions {
  // The shapes and dtypes of inputs. Its `params` is not read.
  Given given{};
  // The variables that stay the same from one forward to the next. Those that the graph lacks are
  // passed over. The elements are shared, and a write through Tensor::mutable_* is seen by the next
  // forward. A parameter that is not here but has a shape in `given` is an input.
  TensorMap weights{};
  // With a seed, missing weights and inputs are drawn from it. It also starts the sequence of the
  // random operators, as 0 does without one.
  std::optional<uint64_t> seed{};
  bool training = false;
  bool optimize = true;  // Without, nothing is fused: for telling a pass's fault from a kernel's.
  // Any tensors or one-output layers, to be given in place of the graph's outputs.
  std::vector<std::string> outputs{};
};

struct TensorInfo {
  std::string name;
  Ints shape;
  DType dtype = DType::kFloat32;
};

// For profiles: what one step of a forward does.
struct StepInfo {
  std::string node;
  std::string primitive;
  Ints shape;  // Of its output.
};

// What comes after a binding's plan: the outputs, and where sizes depend on values, later stages.
struct Sequel {
  std::vector<TensorInfo> outputs;
  // From the network's inputs, the first stage's results, and what that drew from.
  std::function<std::vector<Tensor>(TensorMap inputs, std::span<const Tensor> results,
                                    uint64_t seed, uint32_t round)>
      run{};
};

// A network bound to its input shapes, with all the memory that it needs to run. Network::Bind and
// Symbol::Bind make one. It keeps alive whatever it uses.
class Executor {
 public:
  Executor(std::shared_ptr<Binding> binding, Sequel sequel);
  Executor(Executor&&) noexcept;
  Executor& operator=(Executor&&) noexcept;
  ~Executor();

  // Those that are read: a label that only a loss needs is not among them.
  std::span<const TensorInfo> inputs() const;
  // A size that depends on values is -1, and then what the latest forward found.
  std::span<const TensorInfo> outputs() const;
  // Whether there are such sizes anywhere. Steps and the arena are then those of the first stage,
  // and each forward binds the others and allocates.
  bool has_stages() const;

  // Returns the outputs, in the order of `outputs()`. The next forward overwrites them. Throws
  // Error, before any work, for an input that is unknown, missing, or of another shape or dtype; a
  // variable that is not read is passed over. Allocates nothing, but after a write to a weight, or
  // the first time that it draws an input or is given one of its own outputs.
  std::span<const Tensor> Forward(const TensorMap& inputs = {});
  // The same, calling `after_step` with a position in `Steps()`, so that the caller can time each.
  std::span<const Tensor> Forward(const TensorMap& inputs,
                                  const std::function<void(size_t step)>& after_step);
  std::vector<StepInfo> Steps() const;

  // A forward in pieces, for a caller that shows progress or may give up. Start checks the inputs
  // as Forward does, and drops any forward that was under way. They must not change until Finish.
  void Start(const TensorMap& inputs = {});
  // How many of `Steps()` the forward under way has yet to run.
  size_t steps_left() const;
  // Runs the next one. Some must be left.
  void RunStep();
  // Runs the rest, and returns the outputs. Only a finished forward moves the random operators on.
  std::span<const Tensor> Finish();

  // Times the back end's ways to run each step and keeps the fastest, as it would by itself once
  // these shapes recur. Only the CUDA back end has such a choice. It drops a forward under way.
  void Tune();

  // Makes the random operators' next draws those of forward number `round`, from 0, under `seed`.
  void Seed(uint64_t seed, uint32_t round = 0);
  bool Draws() const;
  // What came from the seed: weights at bind, and inputs at the first forward that left them out.
  const TensorMap& drawn_weights() const;
  const TensorMap& drawn_inputs() const;
  // Of the block that holds all the values between the inputs and the outputs.
  size_t arena_bytes() const;
  // For a back end's own interface, such as OnDevice.
  Runner& runner();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace shapewright
