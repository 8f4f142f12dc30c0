#include "core/primitives/scalar_op.h"

#include <cmath>
#include <limits>

namespace shapewright {

Scalar::Scalar(double value) : real(value) {
  if (value >= 0x1p63) {
    whole = std::numeric_limits<int64_t>::max();
  } else if (value < -0x1p63) {
    whole = std::numeric_limits<int64_t>::min();
  } else if (!std::isnan(value)) {
    whole = static_cast<int64_t>(value);
  }
}

}  // namespace shapewright
