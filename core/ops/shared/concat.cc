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
  for (int i = 1; i < r.input_count(); ++i) {
    const Dims part = r.Ranked(r.Input(i), rank);
    for (int other = 0; other < rank; ++other) {
      if (other == along || part[other] == (*shape)[other]) continue;
      r.Equal((*shape)[other], part[other], EqualOnAxis(other));
    }
    (*shape)[along] = r.Shortened((*shape)[along] + part[along]);
  }
  r.Equal(r.Output(), *shape);
}

}  // namespace shapewright
