#pragma once

#include <cstddef>

namespace shapewright::cpu {

// A matrix with any strides, counted in floats.
template <class Float>
struct Plane {
  Float* data;
  ptrdiff_t row_stride;
  ptrdiff_t column_stride;

  Float* At(size_t row, size_t column) const {
    return data + (static_cast<ptrdiff_t>(row) * row_stride +
                   static_cast<ptrdiff_t>(column) * column_stride);
  }
};

// Uses vectors where the copy keeps rows, broadcasts along them or transposes.
void CopyPlane(Plane<const float> from, Plane<float> to, size_t rows, size_t columns);

// Writes dense (rows, columns) from dense (columns, rows).
inline void TransposeMatrix(const float* from, float* to, size_t rows, size_t columns) {
  CopyPlane({from, 1, static_cast<ptrdiff_t>(rows)}, {to, static_cast<ptrdiff_t>(columns), 1}, rows,
            columns);
}

}  // namespace shapewright::cpu
