#pragma once

#include <cstdint>

// Size arithmetic that throws std::overflow_error where the built-in operators would wrap.
namespace shapewright {

[[noreturn]] void ThrowOverflow();

inline int64_t CheckedAdd(int64_t a, int64_t b) {
  int64_t sum = 0;
  if (__builtin_add_overflow(a, b, &sum)) ThrowOverflow();
  return sum;
}

inline int64_t CheckedSub(int64_t a, int64_t b) {
  int64_t difference = 0;
  if (__builtin_sub_overflow(a, b, &difference)) ThrowOverflow();
  return difference;
}

inline int64_t CheckedMul(int64_t a, int64_t b) {
  int64_t product = 0;
  if (__builtin_mul_overflow(a, b, &product)) ThrowOverflow();
  return product;
}

// Python's `//` and `%`. A zero divisor throws std::domain_error.
int64_t CheckedFloorDiv(int64_t a, int64_t b);
int64_t CheckedMod(int64_t a, int64_t b);

}  // namespace shapewright
