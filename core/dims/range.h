#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

#include "core/dims/dim.h"

namespace shapewright {

using SymbolId = uint32_t;

// The integers from `low` to `high`, both included. The extremes of int64_t stand for "no bound".
struct Range {
  static constexpr int64_t kNoLow = std::numeric_limits<int64_t>::min();
  static constexpr int64_t kNoHigh = std::numeric_limits<int64_t>::max();

  int64_t low = kNoLow;
  int64_t high = kNoHigh;

  bool empty() const { return low > high; }
  bool is_point() const { return low == high; }
  bool Contains(int64_t value) const { return low <= value && value <= high; }
  bool Contains(Range other) const { return low <= other.low && other.high <= high; }
  friend bool operator==(Range, Range) = default;
};

inline Range Intersect(Range a, Range b) {
  return {std::max(a.low, b.low), std::min(a.high, b.high)};
}

// Interval arithmetic. A bound that would overflow is given up.
Range operator+(Range a, Range b);
Range operator*(Range a, Range b);
Range FloorDiv(Range a, Range b);
// The x for which factor * x + offset lies in `range`. The factor is not zero.
Range Preimage(Range range, int64_t factor, int64_t offset);

// Holds every value that the dim can take, and perhaps more.
Range RangeOf(Dim dim);
// The same, supposing that `symbol` lay in `range`.
Range RangeOf(Dim dim, SymbolId symbol, Range range);

}  // namespace shapewright
