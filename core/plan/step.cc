#include "core/plan/step.h"

#include <algorithm>

namespace shapewright {

int64_t Operand::size() const {
  if (std::ranges::find(shape, 0) != shape.end()) return 0;
  int64_t count = 1;
  for (const int64_t dim : shape) count *= dim;
  return count;
}

}  // namespace shapewright
