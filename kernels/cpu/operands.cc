#include "kernels/cpu/operands.h"

#include <cmath>
#include <limits>
#include <span>
#include <utility>

#include "core/dims/checked.h"
#include "core/graph/tensor.h"
#include "kernels/cpu/partition.h"

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace shapewright::cpu {
namespace {

// Huge pages save most of the page faults of packing, and the TLB misses of streaming the weights.
void AskForHugePages([[maybe_unused]] std::span<float> untouched) {
#if defined(__linux__) && defined(MADV_HUGEPAGE)
  constexpr size_t kHugePage = size_t{2} << 20;
  void* start = untouched.data();
  size_t bytes = untouched.size_bytes();
  if (std::align(kHugePage, kHugePage, start, bytes) != nullptr) {
    madvise(start, bytes - bytes % kHugePage, MADV_HUGEPAGE);
  }
#endif
}

// WASM has no mode that does this; see DenormalsAsZero.
void ZeroDenormals([[maybe_unused]] std::span<float> weights) {
#ifdef __wasm__
  for (float& weight : weights) {
    weight = std::abs(weight) < std::numeric_limits<float>::min() ? 0.0F : weight;
  }
#endif
}

}  // namespace

TileEpilogue BindEpilogue(const Epilogue& epilogue, const Arguments& arguments) {
  const auto optional = [&](size_t input) { return input ? InputOf(arguments, input) : nullptr; };
  return {.output = OutputOf(arguments),
          .residual = optional(epilogue.residual),
          .bias = optional(epilogue.bias),
          .slopes = optional(epilogue.slopes),
          .clips = epilogue.activation == Epilogue::Activation::kClip,
          .low = static_cast<float>(epilogue.low),
          .high = static_cast<float>(epilogue.high)};
}

ScratchSlots ScratchLayout::Reserve(uint64_t floats, size_t slots) {
  constexpr int64_t kLineFloats = kCacheLineFloats;
  constexpr int64_t kLineBytes = kCacheLineFloats * sizeof(float);
  const int64_t lines = CheckedAdd(static_cast<int64_t>(floats), kLineFloats - 1) / kLineFloats;
  const int64_t all_lines = CheckedAdd(static_cast<int64_t>(bytes_ / kLineBytes),
                                       CheckedMul(lines, static_cast<int64_t>(slots)));
  const size_t offset = std::exchange(bytes_, ByteSize(DType::kUint8, Ints{all_lines, kLineBytes}));
  return {offset, static_cast<size_t>(lines * kLineBytes)};
}

PackedInput::PackedInput(const Step& step, int input, Packer& packer, ScratchLayout& scratch,
                         const Ints& format, uint64_t floats, Pack pack)
    : input_(input) {
  if (!step.inputs[input].is_constant) {
    pack_ = std::move(pack);
    scratch_ = scratch.Reserve(floats);
    return;
  }
  constant_ = packer.Packed(input, format, [&](const void* elements) {
    Tensor tensor = Tensor::Uninitialized(DType::kFloat32, {static_cast<int64_t>(floats)});
    const std::span<float> packed = tensor.mutable_values<float>();
    AskForHugePages(packed);
    pack(static_cast<const float*>(elements), packed.data());
    ZeroDenormals(packed);
    return tensor;
  });
  constant_floats_ = constant_->values<float>().data();
}

const float* PackedInput::Get(const Arguments& arguments) const {
  if (constant_) return constant_floats_;
  pack_(InputOf(arguments, input_), scratch_.In(arguments));
  return scratch_.In(arguments);
}

}  // namespace shapewright::cpu
