#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>

#include "core/plan/step.h"
#include "core/runtime/backend.h"
#include "kernels/cpu/simd/tile.h"

// How the tuned kernels get at their inputs and their scratch memory.
namespace shapewright::cpu {

inline size_t DimOf(const Operand& operand, size_t axis) {
  return static_cast<size_t>(operand.shape[axis]);
}
inline ptrdiff_t StrideOf(const Operand& operand, size_t axis) {
  return static_cast<ptrdiff_t>(operand.strides[axis]);
}
inline const float* InputOf(const Arguments& arguments, size_t input) {
  return static_cast<const float*>(arguments.inputs[input]);
}
inline float* OutputOf(const Arguments& arguments) { return static_cast<float*>(arguments.output); }

TileEpilogue BindEpilogue(const Epilogue& epilogue, const Arguments& arguments);

// Equal slots of floats in a kernel's scratch, such as one for each thread.
struct ScratchSlots {
  size_t offset = 0;  // In bytes, as is the stride.
  size_t stride = 0;

  float* In(const Arguments& arguments, size_t slot = 0) const {
    return reinterpret_cast<float*>(arguments.scratch + offset + slot * stride);
  }
};

class ScratchLayout {
 public:
  // Each slot starts a cache line. Throws Error where the size overflows.
  ScratchSlots Reserve(uint64_t floats, size_t slots = 1);
  size_t bytes() const { return bytes_; }

 private:
  size_t bytes_ = 0;
};

// An input in a layout of the kernel's own. A constant is packed once and shared between binds, and
// any other into the scratch on every run.
class PackedInput {
 public:
  using Pack = std::function<void(const float* elements, float* packed)>;
  // Heads a Packer's format, which keeps the layouts of one constant apart.
  enum Layout : int64_t { kPanels, kWinograd, kDepthwise };

  PackedInput() = default;
  PackedInput(const Step& step, int input, Packer& packer, ScratchLayout& scratch,
              const Ints& format, uint64_t floats, Pack pack);

  const float* Get(const Arguments& arguments) const;

 private:
  std::shared_ptr<const Tensor> constant_;
  const float* constant_floats_ = nullptr;
  Pack pack_;
  ScratchSlots scratch_;
  size_t input_ = 0;
};

}  // namespace shapewright::cpu
