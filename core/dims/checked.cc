#include "core/dims/checked.h"

#include <stdexcept>

namespace shapewright {

void ThrowOverflow() { throw std::overflow_error("a size does not fit in 64 bits"); }

int64_t CheckedFloorDiv(int64_t a, int64_t b) {
  if (b == 0) throw std::domain_error("a size is divided by zero");
  if (b == -1) return CheckedSub(0, a);
  return a / b - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0);
}

int64_t CheckedMod(int64_t a, int64_t b) {
  if (b == 0) throw std::domain_error("a size is divided by zero");
  if (b == -1) return 0;
  const int64_t remainder = a % b;
  return remainder != 0 && (remainder < 0) != (b < 0) ? remainder + b : remainder;
}

}  // namespace shapewright
