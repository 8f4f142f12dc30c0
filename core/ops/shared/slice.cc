#include "core/ops/shared/slice.h"

#include "core/dims/range.h"

namespace shapewright {

Dim FromFront(Dim position, Dim size) {
  const Range range = RangeOf(position);
  if (range.low >= 0) return position;
  if (range.high < 0) return position + size;
  const Dim is_negative = Min(Max(-position, 0), 1);
  return position + size * is_negative;
}

SliceExtent ClampSlice(Dim size, std::optional<Dim> begin, std::optional<Dim> end, int64_t step) {
  // Only the bound that lengthens the slice is clamped. The other can only make it empty, and
  // leaving it out keeps the formulas short.
  if (step > 0) {
    const Dim first = begin ? Max(FromFront(*begin, size), 0) : 0;
    const Dim stop = end ? Min(FromFront(*end, size), size) : size;
    return {first, CeilDiv(stop - first, step)};
  }
  const Dim first = begin ? Min(FromFront(*begin, size), size - 1) : size - 1;
  const Dim stop = end ? Max(FromFront(*end, size), -1) : -1;
  return {first, CeilDiv(first - stop, -Dim(step))};
}

}  // namespace shapewright
