#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "core/dims/dim.h"
#include "core/infer/relations.h"

namespace shapewright {

// A set of axes, one bit each. kMaxRank is 32.
class AxisSet {
 public:
  static AxisSet All(size_t rank) { return AxisSet((uint64_t{1} << rank) - 1); }

  AxisSet() = default;
  bool Has(size_t axis) const { return ((bits_ >> axis) & 1) != 0; }
  void Add(size_t axis) { bits_ |= uint64_t{1} << axis; }
  AxisSet Complement(size_t rank) const { return AxisSet(All(rank).bits_ & ~bits_); }

 private:
  explicit AxisSet(uint64_t bits) : bits_(bits) {}

  uint64_t bits_ = 0;
};

inline int CountAxes(const Dims& shape) { return static_cast<int>(shape.size()); }

// `axis` of `shape` counted from the front. One out of range rejects.
inline int AxisOf(Relations& r, int64_t axis, const Dims& shape) {
  return r.Axis(axis, CountAxes(shape));
}

constexpr Reason EqualOnAxis(int axis) {
  return {"needs equal sizes on axis {2}, but gets {0} and {1}", axis};
}

// Rejects an axis that is out of range or listed twice.
AxisSet DistinctAxes(Relations& r, std::span<const int64_t> axes, const Dims& shape);

// States rank(port) == rank(other) + extra, and gives the port's shape once that rank is known.
// The caller goes on to state both shapes.
std::optional<Dims> ShapeRankedLike(Relations& r, Port port, Port other, int extra = 0);

// States that the first output has the first input's shape, and gives that once its rank is known.
std::optional<Dims> KeepShape(Relations& r);

// The value of a dim that counts axes, once it is settled. It is none if that is past kMaxRank.
std::optional<int> SettledRank(Relations& r, Dim count);

// Rejects a shape with fewer axes than `least`. `what` names it: "data".
void NeedAxes(Relations& r, const Dims& shape, int least, const char* what = "data");

Ints AxesFrom(int first, int rank);  // first, ..., rank - 1
Dims Without(Dims shape, size_t axis);
Dims Joined(Dims front, std::span<const Dim> back);

}  // namespace shapewright
