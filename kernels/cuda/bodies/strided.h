#pragma once

#include <cstdint>

#include "kernels/cuda/bodies/grid.h"
#include "kernels/cuda/bodies/numbers.h"
#include "kernels/scalar/maths.h"

// What generated kernels are made of.
namespace shapewright::cuda {

// A generated kernel's arguments: the item count, a Divisor for each axis but the first, the
// address and the strides of each operand, and then whatever else it needs.
template <int kCount>
struct Words {
  int64_t at[kCount];
};

// How the kWidth elements of an item lie in an operand.
enum class Run : uint8_t { kPacked, kRepeated, kSpaced };

// The place of an item, which is kWidth neighbours along the last axis.
template <int kRank, int kWidth>
class Cursor {
 public:
  SHAPEWRIGHT_HOST_DEVICE Cursor(const int64_t* words, int64_t item) : words_(words) {
    SHAPEWRIGHT_UNROLL
    for (int axis = kRank - 1; axis > 0; --axis) {
      position_[axis] =
          Divisor{words[2 * axis - 1], static_cast<uint64_t>(words[2 * axis])}.Peel(item);
    }
    position_[0] = item;
    position_[kRank - 1] *= kWidth;
  }

  template <class T, Run kRun>
  SHAPEWRIGHT_HOST_DEVICE Pack<T, kWidth> Load(int operand, int64_t shift = 0) const {
    const T* const first = Address<T>(operand) + shift;
    if constexpr (kRun == Run::kPacked) {
      return PackAt<kWidth>(first);
    } else {
      const int64_t stride = kRun == Run::kRepeated ? 0 : WordsOf(operand)[kRank];
      Pack<T, kWidth> pack;
      SHAPEWRIGHT_UNROLL
      for (int i = 0; i < kWidth; ++i) pack.at[i] = first[i * stride];
      return pack;
    }
  }

  template <class T>
  SHAPEWRIGHT_HOST_DEVICE void Store(int operand, const Pack<T, kWidth>& pack) const {
    PackAt<kWidth>(Address<T>(operand)) = pack;
  }

 private:
  SHAPEWRIGHT_HOST_DEVICE const int64_t* WordsOf(int operand) const {
    return words_ + 2 * kRank - 1 + operand * (kRank + 1);
  }

  template <class T>
  SHAPEWRIGHT_HOST_DEVICE T* Address(int operand) const {
    const int64_t* const words = WordsOf(operand);
    int64_t offset = 0;
    SHAPEWRIGHT_UNROLL
    for (int axis = 0; axis < kRank; ++axis) offset += position_[axis] * words[1 + axis];
    return reinterpret_cast<T*>(words[0]) + offset;
  }

  const int64_t* words_;
  int64_t position_[kRank];
};

// A number that was passed as a word.
template <class T>
SHAPEWRIGHT_HOST_DEVICE T NumberIn(int64_t word) {
  if constexpr (std::is_same_v<T, float>) {
    return BitCast<float>(static_cast<uint32_t>(word));
  } else {
    return BitCast<T>(word);
  }
}

SHAPEWRIGHT_HOST_DEVICE inline int64_t ClipIndex(int64_t index, int64_t size) {
  return scalar::Minimum(scalar::Maximum<int64_t>(index, 0), size - 1);
}

SHAPEWRIGHT_HOST_DEVICE inline int64_t WrapIndex(int64_t index, int64_t size) {
  return scalar::Mod(index, size);
}

}  // namespace shapewright::cuda

// Defines the kernel `Generated`, which takes `count` words and calls Body(words, item).
#ifdef __CUDACC__
#define SHAPEWRIGHT_KERNEL(count)                             \
  extern "C" __global__ void __launch_bounds__(kBlock)        \
      Generated(const __grid_constant__ Words<count> words) { \
    AwaitEarlierKernels();                                    \
    const int64_t item = ItemOf(blockIdx.x, threadIdx.x, 1);  \
    if (item < words.at[0]) Body(words.at, item);             \
  }
#else
#define SHAPEWRIGHT_KERNEL(count)                                      \
  extern "C" void Generated(const int64_t* words) {                    \
    for (int64_t item = 0; item < words[0]; ++item) Body(words, item); \
  }
#endif
