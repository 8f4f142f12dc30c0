#pragma once

#include <utility>

#include "core/infer/relations.h"
#include "core/primitives/boxes.h"

namespace shapewright::mxnet {

// States that `anchors` is (1, count, 4), and that `scores` is (batch, classes, count). Gives the
// batch and the count.
inline std::pair<Dim, Dim> RelateAnchors(Relations& r, Port anchors, Port scores) {
  const Dims shape = r.Ranked(scores, 3);
  r.Equal(anchors, {1, shape[2], 4});
  return {shape[0], shape[2]};
}

// The intersection over the union.
inline Value Overlap(const Corners& x, const Corners& y) {
  const Value both = Relu(Minimum(x.right, y.right) - Maximum(x.left, y.left)) *
                     Relu(Minimum(x.bottom, y.bottom) - Maximum(x.top, y.top));
  return Where(both, both / (x.width() * x.height() + y.width() * y.height() - both), 0);
}

// Rows of how far the centre moves, and the logarithms of the two changes in size.
inline Value OffsetsBetween(const Corners& from, const Corners& to) {
  return Columns({(to.x() - from.x()) / from.width(), (to.y() - from.y()) / from.height(),
                  Log(to.width() / from.width()), Log(to.height() / from.height())});
}

}  // namespace shapewright::mxnet
