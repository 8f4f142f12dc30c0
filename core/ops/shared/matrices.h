#pragma once

#include <optional>

#include "core/dims/dim.h"
#include "core/infer/relations.h"
#include "core/ops/shared/axes.h"

namespace shapewright {

// A shape whose last two axes are those of matrices.
struct Matrices {
  static std::optional<Matrices> Of(Relations& r, Port port) {
    const std::optional<Dims> shape = r.ShapeOf(port);
    if (!shape) return std::nullopt;
    NeedAxes(r, *shape, 2, "matrices");
    const size_t row_axis = shape->size() - 2;
    return Matrices{shape->slice(0, row_axis), (*shape)[row_axis], shape->back()};
  }

  static std::optional<Matrices> Square(Relations& r, Port port) {
    const std::optional<Matrices> a = Of(r, port);
    if (a) r.Equal(a->rows, a->columns, {"needs square matrices, but gets {0} by {1}"});
    return a;
  }

  static std::optional<Matrices> Wide(Relations& r, Port port) {
    const std::optional<Matrices> a = Of(r, port);
    if (a) r.AtLeast(a->columns, a->rows, {"needs no more rows than columns, but gets {1} by {0}"});
    return a;
  }

  Dims With(const Dims& last) const { return Joined(batch, last); }

  Dims batch;
  Dim rows;
  Dim columns;
};

}  // namespace shapewright
