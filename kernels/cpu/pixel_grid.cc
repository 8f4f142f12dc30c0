#include "kernels/cpu/pixel_grid.h"

#include <algorithm>

namespace shapewright::cpu {

void PixelGrid::AddAxis(size_t count, Pixel step) {
  if (count == 1) return;
  size_ *= count;
  if (!axes_.empty() && axes_.back().step == step * count) {
    axes_.back() = {axes_.back().count * count, step};
  } else {
    axes_.push_back({count, step});
  }
}

Pixel PixelGrid::operator[](size_t index) const {
  Pixel pixel = origin_;
  for (size_t axis = axes_.size(); axis-- > 1;) {
    pixel = pixel + axes_[axis].step * (index % axes_[axis].count);
    index /= axes_[axis].count;
  }
  return axes_.empty() ? pixel : pixel + axes_[0].step * index;
}

void PixelGrid::List(size_t first, size_t count, Pixel* pixels) const {
  const Axis row = axes_.empty() ? Axis{1, {}} : axes_.back();
  for (size_t done = 0, column = first % row.count; done < count; column = 0) {
    const size_t end = std::min(count, done + row.count - column);
    for (Pixel pixel = (*this)[first + done]; done < end; pixel = pixel + row.step) {
      pixels[done++] = pixel;
    }
  }
}

}  // namespace shapewright::cpu
