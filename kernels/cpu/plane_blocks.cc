#include "kernels/cpu/plane_blocks.h"

#include <algorithm>
#include <cstdlib>

#include "kernels/cpu/operands.h"

namespace shapewright::cpu {

PlaneBlocks::PlaneBlocks(const Operand& output, std::span<const Operand> inputs, size_t elements)
    : shape_(output.shape), has_rows_(shape_.size() > 1) {
  const size_t last = shape_.size() - 1;
  bool transposes = false;
  if (has_rows_) row_axis_ = last - 1;
  for (const Operand& input : inputs) {
    if (std::abs(input.strides[last]) <= 1) continue;
    for (size_t axis = 0; axis < last; ++axis) {
      if (input.strides[axis] != 1 || shape_[axis] == 1) continue;
      row_axis_ = axis;
      transposes = true;
    }
  }
  const size_t rows = has_rows_ ? DimOf(output, row_axis_) : 1;
  const size_t columns = DimOf(output, last);
  const size_t least_rows = transposes ? std::min(rows, 2 * kCacheLineFloats) : 1;
  const size_t column_limit = elements / least_rows / kCacheLineFloats * kCacheLineFloats;
  columns_ = Partition::AtMost(columns, column_limit, kCacheLineFloats);
  const size_t row_limit = elements / columns_.largest();
  const size_t row_unit = transposes && row_limit >= kCacheLineFloats ? kCacheLineFloats : 1;
  rows_ = Partition::AtMost(rows, row_limit - row_limit % row_unit, row_unit);
  planes_ = static_cast<size_t>(output.size()) / rows / columns;
}

ptrdiff_t PlaneBlocks::PlaneOffset(size_t plane, const Operand& operand) const {
  ptrdiff_t offset = 0;
  for (size_t axis = shape_.size() - 1; plane > 0 && axis-- > 0;) {
    if (axis == row_axis_) continue;
    const auto dim = static_cast<size_t>(shape_[axis]);
    offset += static_cast<ptrdiff_t>(plane % dim) * StrideOf(operand, axis);
    plane /= dim;
  }
  return offset;
}

void CopyBlocks(const PlaneBlocks& blocks, Part range, const Operand& source, const float* from,
                const Operand& target, float* to) {
  for (size_t index = range.first; index < range.first + range.count; ++index) {
    const PlaneBlocks::Block block = blocks[index];
    CopyPlane(blocks.Of(block, source, from), blocks.Of(block, target, to), block.rows.count,
              block.columns.count);
  }
}

}  // namespace shapewright::cpu
