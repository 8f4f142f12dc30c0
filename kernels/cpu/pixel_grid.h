#pragma once

#include <cstddef>

#include "core/dims/small_vector.h"
#include "kernels/cpu/simd/tile.h"

namespace shapewright::cpu {

// Evenly spaced pixels, counted in row-major order.
class PixelGrid {
 public:
  // The new axis is the innermost. It joins the one before where that only continues it.
  void AddAxis(size_t count, Pixel step);
  void Shift(Pixel offset) { origin_ = origin_ + offset; }

  size_t size() const { return size_; }
  Pixel operator[](size_t index) const;
  void List(size_t first, size_t count, Pixel* pixels) const;

 private:
  struct Axis {
    size_t count;
    Pixel step;
  };

  Pixel origin_{};
  SmallVector<Axis, 3> axes_;
  size_t size_ = 1;
};

}  // namespace shapewright::cpu
