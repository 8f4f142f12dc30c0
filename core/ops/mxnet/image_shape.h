#pragma once

#include <optional>

#include "core/dims/dim.h"
#include "core/infer/relations.h"
#include "core/ops/shared/axes.h"

// What the `_image_` operators ask of their data.
namespace shapewright::mxnet {

// The shape of one image or of a batch of them, once its rank is known.
inline std::optional<Dims> ImageShape(Relations& r) {
  std::optional<Dims> shape = ShapeRankedLike(r, r.Input(), r.Output());
  if (shape && shape->size() != 3 && shape->size() != 4) {
    r.Reject("needs an image with three axes or a batch with four, but gets " + ToString(*shape));
  }
  return shape;
}

inline void NeedGreyOrColour(Relations& r, Dim channels) {
  r.EqualOrOne(channels, 3, {"needs one or three channels, but gets {0}"});
}

// The rule of an operator from one image, (height, width, channels), to another of its shape.
struct KeepsOneImage {
  static void Relate(Relations& r) {
    NeedGreyOrColour(r, r.Ranked(r.Input(), 3)[2]);
    r.Equal(r.Output(), r.Input());
  }
};

}  // namespace shapewright::mxnet
