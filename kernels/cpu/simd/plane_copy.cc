#include "kernels/cpu/simd/plane_copy.h"

#include <utility>

#include "kernels/cpu/simd/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/simd/plane_copy.cc"
#include <hwy/foreach_target.h>  // Includes this file again per target.

#include "kernels/cpu/simd/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace shapewright::cpu::HWY_NAMESPACE {
namespace {

using Source = Plane<const float>;
using Target = Plane<float>;

// Copies what lies from `row` and `column` on, with the longer side as the inner loop.
HWY_NOINLINE void CopyElements(Source from, Target to, size_t row, size_t rows, size_t column,
                               size_t columns) {
  if (rows - row > columns - column) {
    std::swap(from.row_stride, from.column_stride);
    std::swap(to.row_stride, to.column_stride);
    std::swap(row, column);
    std::swap(rows, columns);
  }
  for (; row < rows; ++row) {
    HWY_UNROLL(2)
    for (size_t at = column; at < columns; ++at) *to.At(row, at) = *from.At(row, at);
  }
}

void CopyRows(Source from, Target to, size_t rows, size_t columns) {
  for (size_t row = 0; row < rows; ++row) {
    const float* const source = from.At(row, 0);
    float* const target = to.At(row, 0);
    ForEachVector(columns, [&](size_t at, auto memory) HWY_ATTR {
      memory.Store(from.column_stride == 0 ? Splat(*source) : memory.Load(source + at),
                   target + at);
    });
  }
}

// Three planes to three adjacent channels, which is how a colour image enters a network.
void InterleaveThree(Source from, Target to, size_t rows) {
  size_t row = 0;
  for (; row + kLanes <= rows; row += kLanes) {
    hn::StoreInterleaved3(WholeVector::Load(from.At(row, 0)), WholeVector::Load(from.At(row, 1)),
                          WholeVector::Load(from.At(row, 2)), kFloats, to.At(row, 0));
  }
  CopyElements(from, to, row, rows, 0, 3);
}

// In squares of four, where the source's columns and the target's rows are contiguous.
void Transpose(Source from, Target to, size_t rows, size_t columns) {
  size_t row = 0;
  size_t column = 0;
#if HWY_TARGET != HWY_SCALAR
  const hn::FixedTag<float, 4> quad;
  for (; row + 4 <= rows; row += 4) {
    for (column = 0; column + 4 <= columns; column += 4) {
      const auto a = hn::LoadU(quad, from.At(row, column));
      const auto b = hn::LoadU(quad, from.At(row, column + 1));
      const auto c = hn::LoadU(quad, from.At(row, column + 2));
      const auto d = hn::LoadU(quad, from.At(row, column + 3));
      const auto ac_low = hn::InterleaveLower(quad, a, c);
      const auto bd_low = hn::InterleaveLower(quad, b, d);
      const auto ac_high = hn::InterleaveUpper(quad, a, c);
      const auto bd_high = hn::InterleaveUpper(quad, b, d);
      hn::StoreU(hn::InterleaveLower(quad, ac_low, bd_low), quad, to.At(row, column));
      hn::StoreU(hn::InterleaveUpper(quad, ac_low, bd_low), quad, to.At(row + 1, column));
      hn::StoreU(hn::InterleaveLower(quad, ac_high, bd_high), quad, to.At(row + 2, column));
      hn::StoreU(hn::InterleaveUpper(quad, ac_high, bd_high), quad, to.At(row + 3, column));
    }
  }
#endif
  CopyElements(from, to, 0, row, column, columns);
  CopyElements(from, to, row, rows, 0, columns);
}

}  // namespace

void CopyPlane(Source from, Target to, size_t rows, size_t columns) {
  if (to.column_stride == 1) {
    if (from.column_stride == 0 || from.column_stride == 1)
      return CopyRows(from, to, rows, columns);
    if (from.row_stride == 1) {
      if (columns == 3 && to.row_stride == 3) return InterleaveThree(from, to, rows);
      return Transpose(from, to, rows, columns);
    }
  }
  CopyElements(from, to, 0, rows, 0, columns);
}

}  // namespace shapewright::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace shapewright::cpu {

HWY_EXPORT(CopyPlane);

void CopyPlane(Plane<const float> from, Plane<float> to, size_t rows, size_t columns) {
  HWY_DYNAMIC_DISPATCH(CopyPlane)(from, to, rows, columns);
}

}  // namespace shapewright::cpu
#endif
