#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "core/graph/tensor.h"
#include "core/plan/step.h"
#include "core/runtime/backend.h"
#include "kernels/cuda/ways.h"

namespace shapewright::cuda {

// One step on its own, with device memory for its operands.
class Rehearsal {
 public:
  // The step and the target outlive this.
  Rehearsal(const Step& step, const Target& target);

  // From an operand's lowest element to its highest. The output follows the inputs.
  std::span<std::byte> MemoryOf(size_t operand) const { return operands_[operand].memory; }

  // False where the way does not apply. The inputs must be there, since it packs the constants.
  bool Prepare(const Way& way);
  // Queues the way that was last prepared.
  void Run();

 private:
  struct Held {
    Tensor owner;
    std::span<std::byte> memory;
    void* first;
  };
  class Packings;

  Held Allocate(const Operand& operand) const;

  const Step& step_;
  const Target& target_;
  std::vector<Held> operands_;
  std::vector<const void*> inputs_;
  std::vector<std::pair<Ints, std::shared_ptr<const Tensor>>> packed_;  // By input and format.
  std::unique_ptr<Kernel> kernel_;
  Tensor scratch_;
};

}  // namespace shapewright::cuda
