#pragma once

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
  bool Contains(int64_t value) const { return low <= value && value <= high; }
  friend bool operator==(Range, Range) = default;
};

// Holds every value that the dim can take, and perhaps more.
Range RangeOf(Dim dim);
// The same, supposing that `symbol` lay in `range`.
Range RangeOf(Dim dim, SymbolId symbol, Range range);

}  // namespace shapewright
