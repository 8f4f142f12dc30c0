#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>

#include "kernels/scalar/host_device.h"

#ifdef __CUDA_ARCH__
#define SHAPEWRIGHT_UNROLL _Pragma("unroll")
#else
#define SHAPEWRIGHT_UNROLL
#endif

// Elements as kernels store, convert and load them. NVRTC compiles this file too, with only the
// few standard names in kernels/cuda/standard.h.
namespace shapewright::cuda {

struct Half {
  uint16_t bits;
};
struct Bfloat {
  uint16_t bits;
};
struct Flag {  // A bool, which may be any byte.
  uint8_t byte;
};

template <class T>
inline constexpr bool kIsShortFloat = std::is_same_v<T, Half> || std::is_same_v<T, Bfloat>;

// What arithmetic on a stored type is done in.
template <class Stored>
using Wide = std::conditional_t<kIsShortFloat<Stored>, float, Stored>;

template <class To, class From>
SHAPEWRIGHT_HOST_DEVICE To BitCast(From from) {
  To to;
  memcpy(&to, &from, sizeof(to));
  return to;
}

SHAPEWRIGHT_HOST_DEVICE inline float ToFloat(Bfloat x) {
  return BitCast<float>(uint32_t{x.bits} << 16);
}

SHAPEWRIGHT_HOST_DEVICE inline Bfloat ToBfloat(float x) {
  const auto bits = BitCast<uint32_t>(x);
  if ((bits & 0x7FFFFFFF) > 0x7F800000) return {0x7FC0};
  return {static_cast<uint16_t>((bits + 0x7FFF + (bits >> 16 & 1)) >> 16)};
}

SHAPEWRIGHT_HOST_DEVICE inline float ToFloat(Half x) {
#ifdef __CUDA_ARCH__
  float result;
  asm("cvt.f32.f16 %0, %1;" : "=f"(result) : "h"(x.bits));
  return result;
#else
  const uint32_t magnitude = x.bits & 0x7FFFU;
  const float size = magnitude >= 0x7C00 ? BitCast<float>(magnitude << 13 | 0x7F800000)
                                         : BitCast<float>(magnitude << 13) * 0x1p112F;
  return magnitude == x.bits ? size : -size;
#endif
}

SHAPEWRIGHT_HOST_DEVICE inline Half ToHalf(float x) {
#ifdef __CUDA_ARCH__
  Half result;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(result.bits) : "f"(x));
  return result;
#else
  const uint32_t size = BitCast<uint32_t>(x) & 0x7FFFFFFF;
  uint32_t magnitude = size > 0x7F800000 ? 0x7E00 : 0x7C00;
  if (size < 0x38800000) {  // Subnormal: the last bit of 0.5 is the result's.
    magnitude = BitCast<uint32_t>(BitCast<float>(size) + 0.5F) - 0x3F000000;
  } else if (size < 0x47800000) {
    magnitude = (size - 0x38000000 + 0xFFF + (size >> 13 & 1)) >> 13;
  }
  return {static_cast<uint16_t>(magnitude | (BitCast<uint32_t>(x) >> 16 & 0x8000))};
#endif
}

// To the neighbour whose last bit is set, so that rounding it further is as good as rounding once.
SHAPEWRIGHT_HOST_DEVICE inline float RoundToOdd(double x) {
  const auto nearest = static_cast<float>(x);
  if (!(nearest < x || nearest > x)) return nearest;
  const bool is_further_out = (nearest > x) == (x > 0);
  return BitCast<float>((BitCast<uint32_t>(nearest) - (is_further_out ? 1 : 0)) | 1);
}

template <class To>
SHAPEWRIGHT_HOST_DEVICE To Truncate(double x) {
  if (x > -0x1p63 && x < 0x1p63) return static_cast<To>(static_cast<int64_t>(x));
  if (std::is_same_v<To, uint64_t> && x > 0 && x < 0x1p64) return static_cast<To>(x);
  constexpr uint64_t kSign = uint64_t{1} << 63;
  return static_cast<To>(x > 0 ? kSign - 1 : (x < 0 ? kSign : 0));
}

// As prim::Copy converts.
template <class To, class From>
SHAPEWRIGHT_HOST_DEVICE To Convert(From x) {
  if constexpr (std::is_same_v<To, From>) {
    return x;
  } else if constexpr (kIsShortFloat<From>) {
    return Convert<To>(ToFloat(x));
  } else if constexpr (std::is_same_v<From, Flag>) {
    return Convert<To>(x.byte != 0 ? 1.0F : 0.0F);
  } else if constexpr (std::is_same_v<To, Flag>) {
    return {static_cast<uint8_t>(x != 0)};
  } else if constexpr (kIsShortFloat<To> && !std::is_same_v<From, float>) {
    return Convert<To>(RoundToOdd(static_cast<double>(x)));
  } else if constexpr (std::is_same_v<To, Half>) {
    return ToHalf(x);
  } else if constexpr (std::is_same_v<To, Bfloat>) {
    return ToBfloat(x);
  } else if constexpr (std::is_integral_v<To> && !std::is_integral_v<From>) {
    return Truncate<To>(x);
  } else {
    return static_cast<To>(x);
  }
}

inline constexpr int kVectorBytes = 16;  // The widest load.
template <class Stored>
inline constexpr int kWidthOf = kVectorBytes / sizeof(Stored);

// Neighbouring elements that move together.
template <class T, int kWidth>
struct alignas(sizeof(T) * kWidth < kVectorBytes ? sizeof(T) * kWidth : kVectorBytes) Pack {
  T at[kWidth];
};

template <int kWidth, class T>
SHAPEWRIGHT_HOST_DEVICE auto& PackAt(T* first) {
  using Packed = Pack<std::remove_const_t<T>, kWidth>;
#ifndef __CUDACC__
  // A GPU would fault, so the host must not let it pass.
  if (reinterpret_cast<uint64_t>(first) % alignof(Packed) != 0) __builtin_trap();
#endif
  return *reinterpret_cast<std::conditional_t<std::is_same_v<T, const T>, const Packed, Packed>*>(
      first);
}

template <class To, class From, int kWidth>
SHAPEWRIGHT_HOST_DEVICE Pack<To, kWidth> ConvertAll(const Pack<From, kWidth>& from) {
  Pack<To, kWidth> to;
  SHAPEWRIGHT_UNROLL
  for (int i = 0; i < kWidth; ++i) to.at[i] = Convert<To>(from.at[i]);
  return to;
}

template <int kWidth, class Stored>
SHAPEWRIGHT_HOST_DEVICE Pack<Wide<Stored>, kWidth> LoadWide(const Stored* first) {
  const Pack<Stored, kWidth> stored = PackAt<kWidth>(first);
  return ConvertAll<Wide<Stored>>(stored);
}

// A count to divide by. A GPU has no instruction for it, so numbers of 32 bits are multiplied by
// a reciprocal of 64, which is exact (Lemire, Kaser and Kurz, 2019).
struct Divisor {
  static Divisor Of(int64_t count) {
    const bool has_reciprocal = count > 1 && count >> 32 == 0;
    return {count, has_reciprocal ? ~uint64_t{0} / static_cast<uint64_t>(count) + 1 : 0};
  }

  // Divides `number`, which is not negative, and returns the remainder. The count fits an int.
  SHAPEWRIGHT_HOST_DEVICE int Peel(int& number) const {
    const int whole = number;
    if (reciprocal != 0) number = static_cast<int>(Quotient(static_cast<uint32_t>(whole)));
    return whole - number * static_cast<int>(count);
  }

  // The same, for any count.
  SHAPEWRIGHT_HOST_DEVICE int64_t Peel(int64_t& number) const {
    const int64_t whole = number;
    if (reciprocal != 0 && whole >> 32 == 0) {
      number = Quotient(static_cast<uint32_t>(whole));
    } else if (count > 1) {
      number = whole / count;
    }
    return whole - number * count;
  }

  SHAPEWRIGHT_HOST_DEVICE uint32_t Quotient(uint32_t number) const {
    const uint64_t carry = (reciprocal & 0xFFFFFFFF) * number >> 32;
    return static_cast<uint32_t>(((reciprocal >> 32) * number + carry) >> 32);
  }

  int64_t count;
  uint64_t reciprocal;
};

}  // namespace shapewright::cuda
