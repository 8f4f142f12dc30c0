#pragma once

#include <cstddef>
#include <span>

#include "core/plan/step.h"
#include "kernels/cpu/partition.h"
#include "kernels/cpu/simd/plane_copy.h"

namespace shapewright::cpu {

// Cuts operands of one shape and any strides into small matrices. A block's columns run along the
// last axis. Its rows run along the axis where a transposed input is contiguous, so that both sides
// use whole cache lines, and else along the last but one.
class PlaneBlocks {
 public:
  // `output` must outlive this. A block has at most `elements`.
  PlaneBlocks(const Operand& output, std::span<const Operand> inputs, size_t elements);

  struct Block {
    size_t plane;  // Counts along the other axes.
    Part rows;
    Part columns;
  };

  size_t size() const { return planes_ * rows_.size() * columns_.size(); }
  Block operator[](size_t index) const {
    const size_t strip = index / columns_.size();
    return {strip / rows_.size(), rows_[strip % rows_.size()], columns_[index % columns_.size()]};
  }

  // `data` is the operand's first element.
  template <class Float>
  Plane<Float> Of(const Block& block, const Operand& operand, Float* data) const {
    Plane<Float> plane{data + PlaneOffset(block.plane, operand),
                       has_rows_ ? static_cast<ptrdiff_t>(operand.strides[row_axis_]) : 0,
                       static_cast<ptrdiff_t>(operand.strides.back())};
    plane.data = plane.At(block.rows.first, block.columns.first);
    return plane;
  }

 private:
  ptrdiff_t PlaneOffset(size_t plane, const Operand& operand) const;

  const Ints& shape_;
  bool has_rows_;
  size_t row_axis_ = 0;
  size_t planes_;
  Partition rows_;
  Partition columns_;
};

// Copies the blocks from `first` on between two operands of the shape that they were cut from.
void CopyBlocks(const PlaneBlocks& blocks, Part range, const Operand& source, const float* from,
                const Operand& target, float* to);

}  // namespace shapewright::cpu
