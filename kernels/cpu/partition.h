#pragma once

#include <algorithm>
#include <cstddef>

namespace shapewright::cpu {

inline constexpr size_t kCacheLineFloats = 16;

constexpr size_t DivideUp(size_t count, size_t unit) { return (count + unit - 1) / unit; }
constexpr size_t RoundUp(size_t count, size_t unit) { return DivideUp(count, unit) * unit; }

struct Part {
  size_t first;
  size_t count;
};

// Cuts a range into parts that are whole multiples of `unit`, but for the last, and that differ by
// one unit at most.
class Partition {
 public:
  Partition() = default;
  // Into `parts`, or as many as there are units. `total` is positive.
  Partition(size_t total, size_t parts, size_t unit = 1)
      : total_(total),
        unit_(unit),
        size_(std::min(parts, DivideUp(total, unit))),
        units_each_(DivideUp(total, unit) / size_),
        longer_parts_(DivideUp(total, unit) % size_) {}

  // Into as few as keeps each within `limit`, which is rounded up to the unit.
  static Partition AtMost(size_t total, size_t limit, size_t unit = 1) {
    return {total, DivideUp(total, RoundUp(std::max<size_t>(limit, 1), unit)), unit};
  }

  size_t size() const { return size_; }
  size_t largest() const { return (*this)[0].count; }
  Part operator[](size_t index) const {
    return {Start(index), std::min(total_, Start(index + 1)) - Start(index)};
  }

 private:
  size_t Start(size_t index) const {
    return (index * units_each_ + std::min(index, longer_parts_)) * unit_;
  }

  size_t total_ = 0;
  size_t unit_ = 1;
  size_t size_ = 0;
  size_t units_each_ = 0;
  size_t longer_parts_ = 0;
};

// The least count of blocks from `blocks` on at which `threads` get even shares of the tasks, with
// `tasks_per_block` in each. Many tasks even out by themselves.
constexpr size_t BalancedBlockCount(size_t blocks, size_t tasks_per_block, size_t threads) {
  while (blocks * tasks_per_block < 8 * threads && blocks * tasks_per_block % threads != 0)
    ++blocks;
  return blocks;
}

}  // namespace shapewright::cpu
