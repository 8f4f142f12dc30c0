#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

#include "core/graph/dtype.h"
#include "core/plan/step.h"
#include "core/primitives/program.h"

// What the loops share: positions in strided operands, and the choice of an element type.
namespace shapewright::reference {

// Counts through the positions of a shape in row-major order, without allocating:
//
//   for (Position at(shape); at; at.Advance()) use(at.OffsetIn(strides));
class Position {
 public:
  explicit Position(std::span<const int64_t> shape) : shape_(shape) {
    for (size_t axis = 0; axis < shape.size(); ++axis) {
      indices_[axis] = 0;
      if (shape[axis] == 0) is_valid_ = false;
    }
  }

  explicit operator bool() const { return is_valid_; }
  int64_t operator[](size_t axis) const { return indices_[axis]; }

  void Advance() {
    for (size_t axis = shape_.size(); axis-- > 0;) {
      if (++indices_[axis] < shape_[axis]) return;
      indices_[axis] = 0;
    }
    is_valid_ = false;
  }

  // By the first of the strides, where there are more than axes.
  ptrdiff_t OffsetIn(std::span<const int64_t> strides) const {
    int64_t offset = 0;
    for (size_t axis = 0; axis < shape_.size(); ++axis) offset += indices_[axis] * strides[axis];
    return static_cast<ptrdiff_t>(offset);
  }

 private:
  std::span<const int64_t> shape_;
  std::array<int64_t, kMaxProgramRank> indices_;
  bool is_valid_ = true;
};

// All but the last `dropped` axes of the operand, and all after batch and channels.
inline std::span<const int64_t> LeadingDims(const Operand& operand, size_t dropped) {
  return {operand.shape.data(), operand.shape.size() - dropped};
}
inline std::span<const int64_t> Spatial(const Ints& dims_or_strides) {
  return std::span(dims_or_strides).subspan(2);
}

// What sums of a T are taken in: more digits for floats, and wrapping for integers.
template <class T>
using Total = std::conditional_t<std::is_integral_v<T>, uint64_t, double>;

template <class T>
Total<T> Dot(const T* a, int64_t a_stride, const T* b, int64_t b_stride, int64_t count) {
  Total<T> total = 0;
  for (int64_t i = 0; i < count; ++i) {
    total += static_cast<Total<T>>(a[i * a_stride]) * static_cast<Total<T>>(b[i * b_stride]);
  }
  return total;
}

// Each calls `visit` with a zero of the dtype's C++ type.
void WithFloatType(DType dtype, auto visit) {
  dtype == DType::kFloat32 ? visit(float{}) : visit(double{});
}
void WithWidenedType(DType dtype, auto visit) {
  if (IsFloat(dtype)) return WithFloatType(dtype, visit);
  dtype == DType::kInt64 ? visit(int64_t{}) : visit(uint64_t{});
}

}  // namespace shapewright::reference
