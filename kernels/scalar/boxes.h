#pragma once

#include <cmath>
#include <cstdint>

#include "core/primitives/modes.h"
#include "kernels/scalar/host_device.h"
#include "kernels/scalar/maths.h"

// The maths of Suppress and PoolRegions.
namespace shapewright::scalar {

inline constexpr int kBoxNumbers = 6;
inline constexpr int kRegionNumbers = 5;

// Of two rows of Suppress's input.
template <class T>
SHAPEWRIGHT_HOST_DEVICE bool Suppresses(const T* a, const T* b, T threshold, T margin) {
  if (a[4] != b[4]) return false;
  const auto shared = [=](int axis) {
    return Maximum<T>(Minimum(a[axis + 2], b[axis + 2]) - Maximum(a[axis], b[axis]) + margin, 0);
  };
  const auto area = [=](const T* box) {
    return (box[2] - box[0] + margin) * (box[3] - box[1] + margin);
  };
  const T both = shared(0) * shared(1);
  return both / (area(a) + area(b) - both) > threshold;
}

// The points along one side of a region that count.
template <class T>
struct RegionSide {
  SHAPEWRIGHT_HOST_DEVICE RegionSide(RegionOp op, int64_t samples, T start, T length, int64_t size)
      : start(start), size(size) {
    if (op != RegionOp::kInterpolate) {
      first = Within(start, size);
      end = Maximum(Within(start + length, size), first);
      count = static_cast<T>(end - first);
      return;
    }
    count = samples > 0 ? static_cast<T>(samples) : Maximum<T>(std::ceil(length), 0);
    step = length / count;
    end = samples;
    if (samples > 0 || !(count > 0)) return;
    // However long the side is, few points meet the image: they lie over half a pixel apart.
    constexpr int64_t kMost = int64_t{1} << 40;
    first = Within((-1 - start) / step - 1, kMost);
    end = Minimum(Within(count, kMost), first + 2 * size + 8);
  }

  // Calls visit(pixel, weight) for the two pixels around a point, unless that is outside.
  template <class Visit>
  SHAPEWRIGHT_HOST_DEVICE void Interpolate(int64_t point, Visit visit) const {
    const T at = start + (static_cast<T>(point) + T{0.5}) * step;
    if (!(at >= -1 && at <= static_cast<T>(size))) return;
    const int64_t low = Within(at, size - 1);
    const T beyond = low == size - 1 || at < 0 ? 0 : at - static_cast<T>(low);
    visit(low, 1 - beyond);
    if (beyond > 0) visit(low + 1, beyond);
  }

  T start;
  int64_t size;
  T count = 0;
  T step = 0;
  int64_t first = 0;
  int64_t end = 0;
};

struct RegionImages {
  // Calls visit(pixel, weight) for the pixels of all images that a region's result is made of.
  template <class T, class Visit>
  SHAPEWRIGHT_HOST_DEVICE void ForEachTap(const T* region, Visit visit) const {
    if (!(region[0] >= 0 && region[0] < static_cast<T>(images)) || height * width == 0) return;
    const int64_t top = Within(region[0], images - 1) * height;
    const RegionSide<T> down(op, samples, region[1], region[3], height);
    const RegionSide<T> across(op, samples, region[2], region[4], width);
    const T share = 1 / (down.count * across.count);
    for (int64_t i = down.first; i < down.end; ++i) {
      for (int64_t j = across.first; j < across.end; ++j) {
        if (op != RegionOp::kInterpolate) {
          visit((top + i) * width + j, share);
          continue;
        }
        down.Interpolate(i, [&](int64_t y, T of_row) {
          across.Interpolate(j, [&](int64_t x, T of_column) {
            visit((top + y) * width + x, of_row * of_column * share);
          });
        });
      }
    }
  }

  // A total starts at 0.
  template <class T>
  SHAPEWRIGHT_HOST_DEVICE T Take(T total, T value, T weight, bool is_first) const {
    if (op != RegionOp::kMax) return total + weight * value;
    return is_first ? value : Maximum(total, value);
  }

  RegionOp op;
  int64_t samples;
  int64_t images;
  int64_t height;
  int64_t width;
};

}  // namespace shapewright::scalar
