// Transcendental functions over the whole of float32, infinities and NaN included, where Highway's
// hold only in a range. Included once per Highway target.
#if defined(SHAPEWRIGHT_CPU_MATHS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SHAPEWRIGHT_CPU_MATHS_INL_H
#undef SHAPEWRIGHT_CPU_MATHS_INL_H
#else
#define SHAPEWRIGHT_CPU_MATHS_INL_H
#endif

#include <hwy/contrib/math/math-inl.h>

#include <limits>

#include "kernels/cpu/simd/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace shapewright::cpu::HWY_NAMESPACE {

inline constexpr float kInfinity = std::numeric_limits<float>::infinity();

// first + x * (second + x * (...))
template <class... Rest>
HWY_INLINE Floats Polynomial(Floats x, float first, Rest... rest) {
  if constexpr (sizeof...(rest) == 0) {
    return Splat(first);
  } else {
    return MultiplyAdd(Polynomial(x, rest...), x, Splat(first));
  }
}

HWY_INLINE Floats Exp(Floats x) {
  return KeepNaN(x, hn::Exp(kFloats, hn::Min(x, Splat(100))));  // It overflows from 89 on.
}

HWY_INLINE Floats Log(Floats x) {
  const Floats special = hn::IfThenElse(
      hn::Eq(x, Splat(0)), Splat(-kInfinity),
      hn::IfThenElse(hn::Lt(x, Splat(0)), Splat(std::numeric_limits<float>::quiet_NaN()), x));
  return hn::IfThenElse(hn::And(hn::Gt(x, Splat(0)), hn::Lt(x, Splat(kInfinity))),
                        hn::Log(kFloats, x), special);
}

HWY_INLINE Floats Tanh(Floats x) { return KeepNaN(x, hn::Tanh(kFloats, x)); }

HWY_INLINE Floats Sigmoid(Floats x) {
  return hn::Div(Splat(1), hn::Add(Splat(1), Exp(hn::Neg(x))));
}

HWY_INLINE Floats Softplus(Floats x) {
  return hn::Add(AtLeast(x, Splat(0)), hn::Log1p(kFloats, Exp(hn::Neg(hn::Abs(x)))));
}

// Formula 7.1.26 of Abramowitz and Stegun. Its error is absolute, so near zero the Taylor series
// takes over.
HWY_INLINE Floats Erf(Floats x) {
  const Floats square = hn::Mul(x, x);
  const Floats series = Polynomial(square, 1.0F, -1.0F / 3, 1.0F / 10, -1.0F / 42, 1.0F / 216,
                                   -1.0F / 1320, 1.0F / 9360);
  const Floats near = hn::Mul(hn::Mul(x, Splat(1.1283791671F)), series);  // 2 / sqrt(pi)
  const Floats t = hn::Div(Splat(1), MultiplyAdd(hn::Abs(x), Splat(0.3275911F), Splat(1)));
  const Floats tail =
      Polynomial(t, 0.0F, 0.254829592F, -0.284496736F, 1.421413741F, -1.453152027F, 1.061405429F);
  const Floats far = hn::Sub(Splat(1), hn::Mul(tail, Exp(hn::Neg(square))));
  return hn::IfThenElse(hn::Lt(square, Splat(0.36F)), near, hn::CopySign(far, x));
}

}  // namespace shapewright::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
