#pragma once

#include <cstdint>

#include "kernels/cuda/bodies/numbers.h"

// Where sliding windows fall on a channels-last operand.
namespace shapewright::cuda {

inline constexpr int kSpatialAxes = 3;  // Fewer are led by axes with a dim of 1.

struct SlidingAxis {
  // The input position that place `k` of a window joins to the output position `at`, or a negative.
  SHAPEWRIGHT_HOST_DEVICE int64_t SourceOf(int64_t at, int64_t k, bool transposed = false) const {
    const int64_t reach = k * dilation - pad_before;
    int64_t source = at * stride + reach;
    if (transposed) source = (at - reach) % stride == 0 ? (at - reach) / stride : -1;
    return source < inputs ? source : -1;
  }

  int64_t inputs;
  int64_t spacing;  // Between neighbours in the input, in elements.
  Divisor outputs;
  Divisor size;
  int64_t stride;
  int64_t dilation;
  int64_t pad_before;
  int64_t pad_after;
};

struct Windows {
  struct Place {
    int64_t image;  // The offset of its first element in the input.
    int64_t at[kSpatialAxes];
  };

  SHAPEWRIGHT_HOST_DEVICE Place Locate(int64_t pixel) const {
    Place place;
    SHAPEWRIGHT_UNROLL
    for (int axis = kSpatialAxes - 1; axis >= 0; --axis) {
      place.at[axis] = axes[axis].outputs.Peel(pixel);
    }
    place.image = pixel * image_spacing;
    return place;
  }

  // Calls visit(tap, offset, is_inside) for the places of the window. With a kSide, the window is
  // a plain square of that side, and places outside are visited too, with the offset of a pixel
  // that exists: then all loads can start at once.
  template <int kSide, class Visit>
  SHAPEWRIGHT_HOST_DEVICE void ForEachTap(const Place& place, bool transposed, Visit visit) const {
    const SlidingAxis& deep = axes[0];
    const SlidingAxis& down = axes[1];
    const SlidingAxis& across = axes[2];
    if constexpr (kSide > 0) {
      SHAPEWRIGHT_UNROLL
      for (int tap = 0; tap < kSide * kSide; ++tap) {
        const int64_t y = down.SourceOf(place.at[1], tap / kSide);
        const int64_t x = across.SourceOf(place.at[2], tap % kSide);
        visit(tap, place.image + (y < 0 ? 0 : y * down.spacing) + (x < 0 ? 0 : x * across.spacing),
              y >= 0 && x >= 0);
      }
    } else {
      for (int64_t i = 0; i < deep.size.count; ++i) {
        const int64_t z = deep.SourceOf(place.at[0], i, transposed);
        for (int64_t j = 0; z >= 0 && j < down.size.count; ++j) {
          const int64_t y = down.SourceOf(place.at[1], j, transposed);
          for (int64_t k = 0; y >= 0 && k < across.size.count; ++k) {
            const int64_t x = across.SourceOf(place.at[2], k, transposed);
            if (x < 0) continue;
            visit((i * down.size.count + j) * across.size.count + k,
                  place.image + z * deep.spacing + y * down.spacing + x * across.spacing, true);
          }
        }
      }
    }
  }

  SlidingAxis axes[kSpatialAxes];
  int64_t image_spacing;
};

// Windows of two axes, on an operand small enough that an int holds every offset.
struct Plane {
  // The first place of a window, which may lie in the padding.
  struct alignas(16) Corner {
    int offset;
    int y;
    int x;
  };

  SHAPEWRIGHT_HOST_DEVICE Corner CornerOf(int image, int output_y, int output_x) const {
    const int y = output_y * stride_down - pad_top;
    const int x = output_x * stride_across - pad_left;
    return {image * image_spacing + OffsetOf(y, x), y, x};
  }
  SHAPEWRIGHT_HOST_DEVICE int OffsetOf(int y, int x) const { return (y * width + x) * spacing; }
  SHAPEWRIGHT_HOST_DEVICE bool Holds(int y, int x) const {
    return static_cast<uint32_t>(y) < static_cast<uint32_t>(height) &&
           static_cast<uint32_t>(x) < static_cast<uint32_t>(width);
  }

  int height;
  int width;
  int spacing;  // Between pixels.
  int image_spacing;
  int stride_down;
  int stride_across;
  int dilation_down;
  int dilation_across;
  int pad_top;
  int pad_left;
  Divisor window_width;
  Divisor output_height;
  Divisor output_width;
};

}  // namespace shapewright::cuda
