#pragma once

// NVRTC has no standard library. This stands for all of it, with what generated kernels use.
#ifdef __CUDACC_RTC__

using int8_t = signed char;
using int16_t = short;
using int32_t = int;
using int64_t = long long;
using uint8_t = unsigned char;
using uint16_t = unsigned short;
using uint32_t = unsigned;
using uint64_t = unsigned long long;

#define NAN __int_as_float(0x7FC00000)
#define HUGE_VAL __longlong_as_double(0x7FF0000000000000)

namespace std {

template <class A, class B>
inline constexpr bool is_same_v = false;
template <class A>
inline constexpr bool is_same_v<A, A> = true;

template <bool kFirst, class A, class B>
struct conditional {
  using type = A;
};
template <class A, class B>
struct conditional<false, A, B> {
  using type = B;
};
template <bool kFirst, class A, class B>
using conditional_t = typename conditional<kFirst, A, B>::type;

template <class T>
struct remove_const {
  using type = T;
};
template <class T>
struct remove_const<const T> {
  using type = T;
};
template <class T>
using remove_const_t = typename remove_const<T>::type;

template <class T>
concept integral = requires(T x) { x % x; };
template <class T>
inline constexpr bool is_integral_v = integral<T>;
template <class T>
inline constexpr bool is_signed_v = static_cast<T>(-1) < static_cast<T>(1);

using ::acos, ::acosh, ::asin, ::asinh, ::atan, ::atan2, ::atanh, ::cbrt, ::ceil, ::copysign, ::cos,
    ::cosh, ::erf, ::erfc, ::exp, ::expm1, ::fabs, ::floor, ::fmod, ::hypot, ::lgamma, ::log,
    ::log10, ::log1p, ::log2, ::pow, ::rint, ::round, ::sin, ::sinh, ::sqrt, ::tan, ::tanh,
    ::tgamma, ::trunc;

}  // namespace std

#endif
