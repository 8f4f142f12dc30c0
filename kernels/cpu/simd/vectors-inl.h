// The vector type that all kernels share. Included once per Highway target.
#if defined(SHAPEWRIGHT_CPU_VECTORS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SHAPEWRIGHT_CPU_VECTORS_INL_H
#undef SHAPEWRIGHT_CPU_VECTORS_INL_H
#else
#define SHAPEWRIGHT_CPU_VECTORS_INL_H
#endif

#include <hwy/highway.h>

#include <cstddef>

HWY_BEFORE_NAMESPACE();
namespace shapewright::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using FloatTag = hn::ScalableTag<float>;
using Floats = hn::Vec<FloatTag>;
inline constexpr FloatTag kFloats;
inline constexpr size_t kLanes = hn::MaxLanes(kFloats);

HWY_INLINE Floats Splat(float value) { return hn::Set(kFloats, value); }

// a * b + sum, fused where the target can.
HWY_INLINE Floats MultiplyAdd(Floats a, Floats b, Floats sum) {
#if defined(__wasm_relaxed_simd__) && HWY_TARGET == HWY_WASM  // hn::MulAdd never fuses here.
  return Floats{__builtin_wasm_relaxed_madd_f32x4(a.raw, b.raw, sum.raw)};
#else
  return hn::MulAdd(a, b, sum);
#endif
}

// These two return `x` where either side is NaN, on every target; hn::Max and hn::Min differ.
HWY_INLINE Floats AtLeast(Floats x, Floats low) { return hn::IfThenElse(hn::Lt(x, low), low, x); }
HWY_INLINE Floats AtMost(Floats x, Floats high) { return hn::IfThenElse(hn::Lt(high, x), high, x); }

HWY_INLINE Floats KeepNaN(Floats x, Floats result) {
  return hn::IfThenElse(hn::IsNaN(x), x, result);
}

// These two pass on a NaN from either side.
HWY_INLINE Floats Maximum(Floats a, Floats b) { return KeepNaN(b, AtLeast(a, b)); }
HWY_INLINE Floats Minimum(Floats a, Floats b) { return KeepNaN(b, AtMost(a, b)); }

HWY_INLINE Floats Leaky(Floats x, Floats slope) {
  return hn::IfThenElse(hn::Gt(x, Splat(0)), x, hn::Mul(x, slope));
}

// How a kernel touches memory: a whole vector, or only the lanes that a row has left.
struct WholeVector {
  static HWY_INLINE Floats Load(const float* from) { return hn::LoadU(kFloats, from); }
  static HWY_INLINE void Store(Floats value, float* to) { hn::StoreU(value, kFloats, to); }
  static HWY_INLINE Floats FillRest(Floats value, float /*filler*/) { return value; }
};

struct FirstLanes {
  size_t count;

  HWY_INLINE Floats Load(const float* from) const { return hn::LoadN(kFloats, from, count); }
  HWY_INLINE void Store(Floats value, float* to) const { hn::StoreN(value, kFloats, to, count); }
  HWY_INLINE Floats FillRest(Floats value, float filler) const {
    return hn::IfThenElse(hn::FirstN(kFloats, count), value, Splat(filler));
  }
};

// Calls `step(index, memory)` for each vector of a row of `count` floats.
template <class Step>
HWY_INLINE void ForEachVector(size_t count, const Step& step) {
  size_t index = 0;
  for (; index + kLanes <= count; index += kLanes) step(index, WholeVector{});
  if (index < count) step(index, FirstLanes{count - index});
}

}  // namespace shapewright::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
