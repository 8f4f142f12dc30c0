#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <unordered_map>
#include <vector>

#include "core/graph/tensor.h"
#include "core/plan/plan.h"
#include "core/runtime/backend.h"
#include "core/runtime/fingerprint.h"

namespace shapewright {

using SharedTensor = std::shared_ptr<const Tensor>;

// Finds the folded and packed constants that some binding still holds. It holds none itself.
class ConstantCache {
 public:
  SharedTensor Find(const Fingerprint& print) const;
  SharedTensor Add(const Fingerprint& print, Tensor tensor);

 private:
  std::map<Fingerprint, std::weak_ptr<const Tensor>> entries_;
  size_t size_at_next_sweep_ = 0;
};

struct Weight {
  Tensor tensor;
  uint64_t serial = 0;  // Tells it from the other weights that share a ConstantCache.
};
using Weights = std::unordered_map<ValueId, Weight>;

// The constant buffers of a plan, while its kernels are prepared. Each is computed only if it is
// asked for and not in the cache, and let go after its last reader, so that a folded weight lasts
// only until it has been packed.
class Constants {
 public:
  Constants(const Plan& plan, const Weights& weights, Backend& backend, ConstantCache& cache);

  const Fingerprint& PrintOf(BufferId buffer) const { return buffers_[buffer].print; }
  SharedTensor Get(BufferId buffer);
  // Says that the step has what it needs.
  void Done(const Step& step);

 private:
  struct Entry {
    Fingerprint print;
    const Tensor* source = nullptr;  // Of a weight or a literal, in host memory.
    SharedTensor tensor;
    SmallVector<const Step*, 1> writers;
    size_t readers_left = 0;
  };

  void Compute(BufferId buffer);

  const Plan& plan_;
  Backend& backend_;
  ConstantCache& cache_;
  std::vector<Entry> buffers_;
};

// Where the first element of a view is, given the start of its buffer.
template <class Byte>
Byte* AddressOf(const Operand& view, Byte* buffer) {
  return buffer + view.offset * static_cast<int64_t>(SizeOf(view.dtype));
}

// Memory to be written, aligned to 64 bytes. Throws Error where there is not enough.
Tensor AllocateBytes(int64_t count);

}  // namespace shapewright
