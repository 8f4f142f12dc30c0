#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "core/primitives/modes.h"
#include "kernels/scalar/host_device.h"
#include "kernels/scalar/maths.h"

// What ArgSort and Resize do with one element.
namespace shapewright::scalar {

// A key that orders as its element does, so that one sort serves every type and both directions.
template <class T>
SHAPEWRIGHT_HOST_DEVICE uint64_t KeyOf(T x) {
  constexpr uint64_t kSign = uint64_t{1} << 63;
  if constexpr (std::is_integral_v<T>) {
    return static_cast<uint64_t>(x) ^ (std::is_signed_v<T> ? kSign : 0);
  } else {
    if (IsNan(x)) return ~uint64_t{0};
    const double wide = x;
    uint64_t bits = 0;
    memcpy(&bits, &wide, sizeof(bits));
    return (bits | kSign) ^ (x < 0 ? ~uint64_t{0} : 0);
  }
}

// Where a position among the outputs falls among the inputs.
SHAPEWRIGHT_HOST_DEVICE inline double SourceOf(int64_t position, int64_t inputs, int64_t outputs,
                                               ResizeMode mode) {
  const auto i = static_cast<double>(position);
  const auto n = static_cast<double>(inputs);
  const auto m = static_cast<double>(outputs);
  if (mode == ResizeMode::kNearest) return std::floor(i * n / m);
  if (mode == ResizeMode::kLinear) return Minimum(Maximum((i + 0.5) * n / m - 0.5, 0.0), n - 1);
  return outputs == 1 ? 0 : i * (n - 1) / (m - 1);
}

// The value at `source` of the elements that lie `step` apart from `first`.
template <class T>
SHAPEWRIGHT_HOST_DEVICE T Interpolate(const T* first, int64_t step, double source) {
  const auto below = static_cast<int64_t>(source);
  const double share = source - static_cast<double>(below);
  const T* const x = first + below * step;
  if (share == 0) return x[0];
  return static_cast<T>((1 - share) * static_cast<double>(x[0]) +
                        share * static_cast<double>(x[step]));
}

}  // namespace shapewright::scalar
