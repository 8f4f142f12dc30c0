#pragma once

#include <cassert>
#include <cstdint>
#include <span>
#include <string>

#include "core/dims/checked.h"
#include "core/dims/small_vector.h"

namespace shapewright {

struct Sum;

// The size of an axis: an integer, or a canonical expression over the symbols of one DimPool,
// which must outlive it. Arithmetic is Python's, and throws std::overflow_error past 64 bits.
class Dim {
 public:
  constexpr Dim() = default;
  constexpr Dim(int64_t value) : offset_(value) {}  // NOLINT(google-explicit-constructor)
  constexpr Dim(const Sum* sum, int64_t offset) : sum_(sum), offset_(offset) {}

  constexpr bool is_constant() const { return sum_ == nullptr; }
  constexpr int64_t value() const {
    assert(is_constant());
    return offset_;
  }

  // A dim is `sum + offset`. Only the sum is interned, so adding a number allocates nothing.
  constexpr const Sum* sum() const { return sum_; }
  constexpr int64_t offset() const { return offset_; }

  // Whether both are the same expression. Different ones may still have equal values.
  friend constexpr bool operator==(Dim a, Dim b) {
    return a.sum_ == b.sum_ && a.offset_ == b.offset_;
  }

 private:
  const Sum* sum_ = nullptr;
  int64_t offset_ = 0;
};

using Dims = SmallVector<Dim, 5>;
using Ints = SmallVector<int64_t, 6>;

// The out-of-line halves of the operators below.
Dim AddScaledSymbolic(Dim a, Dim b, int64_t factor_of_b);
Dim MultiplySymbolic(Dim a, Dim b);

inline Dim operator+(Dim a, Dim b) {
  if (!a.is_constant() && !b.is_constant()) return AddScaledSymbolic(a, b, 1);
  return {a.is_constant() ? b.sum() : a.sum(), CheckedAdd(a.offset(), b.offset())};
}
inline Dim operator-(Dim a, Dim b) {
  if (!b.is_constant()) return AddScaledSymbolic(a, b, -1);
  return {a.sum(), CheckedSub(a.offset(), b.offset())};
}
inline Dim operator-(Dim a) { return Dim() - a; }
inline Dim operator*(Dim a, Dim b) {
  if (!a.is_constant() || !b.is_constant()) return MultiplySymbolic(a, b);
  return CheckedMul(a.offset(), b.offset());
}
inline Dim& operator+=(Dim& a, Dim b) { return a = a + b; }
inline Dim& operator-=(Dim& a, Dim b) { return a = a - b; }
inline Dim& operator*=(Dim& a, Dim b) { return a = a * b; }

// A divisor of constant zero throws std::domain_error. CeilDiv takes a positive divisor.
Dim FloorDiv(Dim a, Dim b);
Dim CeilDiv(Dim a, Dim b);
Dim Mod(Dim a, Dim b);
Dim Min(Dim a, Dim b);
Dim Max(Dim a, Dim b);
Dim Product(std::span<const Dim> dims);

bool AllConstant(std::span<const Dim> dims);
Ints ToInts(std::span<const Dim> constant_dims);
Dims ToDims(std::span<const int64_t> sizes);

// A Python expression, `(H + 1) // 2`, and a Python tuple, `(N, 64)` or `(8,)`.
std::string ToString(Dim dim);
std::string ToString(std::span<const Dim> dims);
std::string ToString(std::span<const int64_t> sizes);

}  // namespace shapewright
