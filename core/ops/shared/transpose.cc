#include "core/ops/shared/transpose.h"

#include <algorithm>
#include <cstdint>

#include "core/ops/shared/axes.h"

namespace shapewright {

Ints OrderOrReversed(const std::optional<Ints>& order, int rank) {
  if (order) return *order;
  Ints reversed = AxesFrom(0, rank);
  std::ranges::reverse(reversed);
  return reversed;
}

void RelateTranspose(Relations& r, const std::optional<Ints>& order) {
  const std::optional<Dims> data = order ? r.Ranked(r.Input(), static_cast<int>(order->size()))
                                         : ShapeRankedLike(r, r.Input(), r.Output());
  if (!data) return;
  const Ints axes = OrderOrReversed(order, CountAxes(*data));
  DistinctAxes(r, axes, *data);
  Dims output;
  for (const int64_t axis : axes) output.push_back((*data)[AxisOf(r, axis, *data)]);
  r.Equal(r.Output(), output);
}

}  // namespace shapewright
