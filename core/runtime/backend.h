#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "core/graph/tensor.h"
#include "core/plan/step.h"

namespace shapewright {

class Binding;
struct Plan;

// Together with a primitive's stream and an element's position, this fixes a random draw.
struct RandomState {
  uint64_t seed = 0;
  uint32_t round = 0;  // Counts forwards.
};

// Where a step's operands are, this time.
struct Arguments {
  std::span<const void* const> inputs;  // Null for one that was packed.
  void* output = nullptr;
  std::byte* scratch = nullptr;  // Aligned to 64 bytes, and overwritten by other steps.
  RandomState random{};
};

// One step, ready to run. Executors may share it, so it keeps nothing from one run to the next.
class Kernel {
 public:
  virtual ~Kernel() = default;

  // Allocates nothing. It reads and writes only the elements of its operands, and the scratch.
  virtual void Run(const Arguments& arguments) const = 0;
  // Depends on the step alone, not on the elements of its constants.
  virtual size_t scratch_bytes() const { return 0; }
};

// Lets a kernel keep a constant input in a form of its own.
class Packer {
 public:
  // Gets the address of the input's first element, which lasts only for the call.
  using Pack = std::function<Tensor(const void* elements)>;

  virtual ~Packer() = default;

  // Calls `pack` unless a kernel that is still alive, from any bind, packed the same elements under
  // the same strides and `format`. So `format` must list all else that `pack` depends on, and
  // should leave out the batch and image sizes. The plain form of the input is then not kept.
  virtual std::shared_ptr<const Tensor> Packed(int input, const Ints& format, const Pack& pack) = 0;
};

// The memory of one executor, and the way that a forward runs in it.
class Runner {
 public:
  virtual ~Runner() = default;

  // The inputs are checked, in the binding's order, and stay as they are until Finish. One may be
  // among `outputs`. It also sees to weights that have been written.
  virtual void Start(std::span<const Tensor> inputs) = 0;
  // Returns when the step is done.
  virtual void RunStep(size_t step) = 0;
  // Runs the steps from this one on, and fills `outputs`.
  virtual void Finish(size_t first_step) = 0;
  virtual void Tune() {}

  std::vector<Tensor> outputs;  // In host memory.
  RandomState random;
};

// Clang gives a vtable's function no signature while its result type is not instantiated, and
// WebAssembly's linker then takes it for another function.
static_assert(sizeof(std::unique_ptr<Runner>) > 0);

class Backend {
 public:
  virtual ~Backend() = default;

  virtual std::string_view name() const = 0;
  // Accepts every step. The step and the back end outlive the kernel; the packer does not.
  virtual std::unique_ptr<Kernel> Prepare(const Step& step, Packer& packer) = 0;

  // The rest are for a back end with memory of its own. Its kernels get addresses in that memory,
  // and the core holds it as Tensors whose elements it never touches.

  // May add steps and buffers, and change the dtype and place of those in the arena.
  virtual void Adapt(Plan&) {}
  // As AllocateBytes.
  virtual Tensor Allocate(int64_t bytes);
  virtual Tensor Upload(const Tensor& constant) { return constant; }
  // The binding outlives the runner.
  virtual std::unique_ptr<Runner> MakeRunner(Binding& binding);
};

}  // namespace shapewright
