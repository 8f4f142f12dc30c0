#include "kernels/cpu/simd/elementwise.h"

#include <cmath>

#include "kernels/cpu/simd/targets.h"
#include "kernels/scalar/maths.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/simd/elementwise.cc"
#include <hwy/foreach_target.h>  // Includes this file again per target.

#include "kernels/cpu/simd/maths-inl.h"

HWY_BEFORE_NAMESPACE();
namespace shapewright::cpu::HWY_NAMESPACE {
namespace {

using Operands = std::array<const float*, 3>;
using Mask = hn::Mask<FloatTag>;

HWY_INLINE Floats OneWhere(Mask mask) { return hn::IfThenElseZero(mask, Splat(1)); }
HWY_INLINE Mask NonZero(Floats x) { return hn::Not(hn::Eq(x, Splat(0))); }

HWY_INLINE Floats Sign(Floats x) {
  return hn::Sub(OneWhere(hn::Gt(x, Splat(0))), OneWhere(hn::Lt(x, Splat(0))));
}

HWY_INLINE Floats RoundHalfAway(Floats x) {
  const Floats whole = hn::Trunc(x);
  const Floats carry = OneWhere(hn::Ge(hn::Abs(hn::Sub(x, whole)), Splat(0.5F)));
  return hn::Add(whole, hn::CopySign(carry, x));
}

// As exp(b log a) where that is accurate. Whole and half powers, which callers expect to be exact,
// and the many special cases go to the C library.
HWY_INLINE Floats Power(Floats a, Floats b) {
  const Floats exponent = hn::Mul(b, Log(a));
  const Floats doubled = hn::Add(b, b);
  if (hn::AllTrue(kFloats, hn::AndNot(hn::Eq(doubled, hn::Floor(doubled)),
                                      hn::Lt(hn::Abs(exponent), Splat(8))))) {
    return Exp(exponent);
  }
  if (hn::AllTrue(kFloats, hn::Eq(b, Splat(2)))) return hn::Mul(a, a);
  if (hn::AllTrue(kFloats, hn::Eq(b, Splat(3)))) return hn::Mul(a, hn::Mul(a, a));
  float bases[kLanes];
  float powers[kLanes];
  WholeVector::Store(a, bases);
  WholeVector::Store(b, powers);
  HWY_UNROLL(1)
  for (size_t lane = 0; lane < kLanes; ++lane) bases[lane] = std::pow(bases[lane], powers[lane]);
  return WholeVector::Load(bases);
}

struct VectorLoop {
  Operands operands;
  float* result;
  size_t count;  // A multiple of the lanes.

  template <class Function>
  HWY_INLINE bool Of3(const Function& function) const {
    for (size_t i = 0; i < count; i += kLanes) {
      WholeVector::Store(
          function(WholeVector::Load(operands[0] + i), WholeVector::Load(operands[1] + i),
                   WholeVector::Load(operands[2] + i)),
          result + i);
    }
    return true;
  }
  template <class Function>
  HWY_INLINE bool Of2(const Function& function) const {
    return Of3([&](Floats a, Floats b, Floats) HWY_ATTR { return function(a, b); });
  }
  template <class Function>
  HWY_INLINE bool Of1(const Function& function) const {
    return Of3([&](Floats a, Floats, Floats) HWY_ATTR { return function(a); });
  }
};

// Returns whether the operation has a vector form. One row per operation reads best.
// clang-format off
HWY_NOINLINE bool ApplyToVectors(ScalarOp op, const VectorLoop& shared_loop) {
  const VectorLoop loop = shared_loop;  // A copy, which stores to the result cannot change.
  using V = Floats;
  switch (op) {
    using enum ScalarOp;
    case kNegate: return loop.Of1([](V a) HWY_ATTR { return hn::Neg(a); });
    case kAbs: return loop.Of1([](V a) HWY_ATTR { return hn::Abs(a); });
    case kSign: return loop.Of1(Sign);
    case kRoundHalfAway: return loop.Of1(RoundHalfAway);
    case kFloor: return loop.Of1([](V a) HWY_ATTR { return hn::Floor(a); });
    case kCeil: return loop.Of1([](V a) HWY_ATTR { return hn::Ceil(a); });
    case kTrunc: return loop.Of1([](V a) HWY_ATTR { return hn::Trunc(a); });
    case kSqrt: return loop.Of1([](V a) HWY_ATTR { return hn::Sqrt(a); });
    case kExp: return loop.Of1(Exp);
    case kLog: return loop.Of1(Log);
    case kTanh: return loop.Of1(Tanh);
    case kSigmoid: return loop.Of1(Sigmoid);
    case kSoftplus: return loop.Of1(Softplus);
    case kErf: return loop.Of1(Erf);
    case kAdd: return loop.Of2([](V a, V b) HWY_ATTR { return hn::Add(a, b); });
    case kSubtract: return loop.Of2([](V a, V b) HWY_ATTR { return hn::Sub(a, b); });
    case kMultiply: return loop.Of2([](V a, V b) HWY_ATTR { return hn::Mul(a, b); });
    case kDivide: return loop.Of2([](V a, V b) HWY_ATTR { return hn::Div(a, b); });
    case kPower: return loop.Of2(Power);
    case kMaximum: return loop.Of2(Maximum);
    case kMinimum: return loop.Of2(Minimum);
    case kLeaky: return loop.Of2(Leaky);
    case kEqual: return loop.Of2([](V a, V b) HWY_ATTR { return OneWhere(hn::Eq(a, b)); });
    case kNotEqual: return loop.Of2([](V a, V b) HWY_ATTR { return OneWhere(hn::Not(hn::Eq(a, b))); });
    case kLess: return loop.Of2([](V a, V b) HWY_ATTR { return OneWhere(hn::Lt(a, b)); });
    case kLessEqual: return loop.Of2([](V a, V b) HWY_ATTR { return OneWhere(hn::Le(a, b)); });
    case kGreater: return loop.Of2([](V a, V b) HWY_ATTR { return OneWhere(hn::Gt(a, b)); });
    case kGreaterEqual: return loop.Of2([](V a, V b) HWY_ATTR { return OneWhere(hn::Ge(a, b)); });
    case kSelect: return loop.Of3([](V a, V b, V c) HWY_ATTR { return hn::IfThenElse(NonZero(a), b, c); });
    default: return false;
  }
}
// clang-format on

}  // namespace

bool TryVectors(ScalarOp op, const Operands& operands, float* result, size_t count) {
  const size_t whole = count - count % kLanes;
  if (!ApplyToVectors(op, {operands, result, whole})) return false;
  if (whole == count) return true;
  const FirstLanes rest{count - whole};
  float padded[3][kLanes];
  for (size_t operand = 0; operand < 3; ++operand) {
    // Repeats an element, so that the idle lanes never lead Power onto its slow path.
    const float* const from = operands[operand] + whole;
    WholeVector::Store(rest.FillRest(rest.Load(from), *from), padded[operand]);
  }
  ApplyToVectors(op, {{padded[0], padded[1], padded[2]}, padded[0], kLanes});
  rest.Store(WholeVector::Load(padded[0]), result + whole);
  return true;
}

}  // namespace shapewright::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace shapewright::cpu {

HWY_EXPORT(TryVectors);

void ApplyToElements(ScalarOp op, const std::array<const float*, 3>& operands, float* result,
                     size_t count) {
  if (HWY_DYNAMIC_DISPATCH(TryVectors)(op, operands, result, count)) return;
  HWY_UNROLL(1)
  for (size_t i = 0; i < count; ++i) {
    result[i] = scalar::Evaluate(op, operands[0][i], operands[1][i], operands[2][i]);
  }
}

}  // namespace shapewright::cpu
#endif
