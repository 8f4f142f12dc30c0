#include "core/ops/shared/concat.h"

#include <optional>

#include "core/ops/shared/axes.h"

namespace shapewright {

void RelateConcat(Relations& r, int64_t axis) {
  std::optional<Dims> shape = ShapeRankedLike(r, r.Input(0), r.Output());
  if (!shape) {
    for (int i = 1; i < r.input_count(); ++i) r.SameRank(r.Input(i), r.Input(0));
    shape = r.ShapeOf(r.Input(0));
    if (!shape) return;
  }
  const int rank = CountAxes(*shape);
  const int along = r.Axis(axis, rank);
  for (int i = 1; i < r.input_count(); ++i)
    AppendPart(r, *shape, r.Ranked(r.Input(i), rank), along);
  r.Equal(r.Output(), *shape);
}

void AppendPart(Relations& r, Dims& whole, const Dims& part, int along) {
  for (int other = 0; other < CountAxes(whole); ++other) {
    if (other != along) r.Equal(whole[other], part[other], EqualOnAxis(other));
  }
  whole[along] = r.Shortened(whole[along] + part[along]);
}

}  // namespace shapewright
