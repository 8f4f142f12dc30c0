#include "core/ops/shared/broadcast.h"

#include <algorithm>
#include <optional>
#include <string>

namespace shapewright {
namespace {

// What an operand and the result say of each other while the other operand's rank is open.
void RelateOperand(Relations& r, const Dims& operand, const Dims& result) {
  if (operand.size() > result.size()) {
    r.Reject("gets an input of shape " + ToString(operand) +
             ", which has more axes than its output " + ToString(result));
  }
  const size_t lead = result.size() - operand.size();
  for (size_t i = 0; i < operand.size(); ++i) {
    RequireStretch(r, operand[i], result[lead + i], static_cast<int>(lead + i));
  }
}

// Gives an operand of open rank the result's, where no lower one would do.
void RankFromResult(Relations& r, Port operand, const std::optional<Dims>& other,
                    const Dims& result) {
  if (other) RelateOperand(r, *other, result);
  const size_t least_rank = r.shape_mode() == ShapeMode::kClassic ? 1 : 0;
  const bool supplies_first_axis =
      result.size() <= least_rank ||
      (other && (other->size() < result.size() || r.IsEqual(other->front(), result[0]) == false));
  if (supplies_first_axis) r.Rank(operand, static_cast<int>(result.size()));
}

}  // namespace

void RelateBroadcast(Relations& r, Port a, Port b, Port result) {
  std::optional<Dims> left = r.ShapeOf(a);
  std::optional<Dims> right = r.ShapeOf(b);
  if (!left || !right) {
    const std::optional<Dims> whole = r.ShapeOf(result);
    if (!whole) return;
    if (!left) RankFromResult(r, a, right, *whole);
    if (!right) RankFromResult(r, b, left, *whole);
    left = r.ShapeOf(a);
    right = r.ShapeOf(b);
    if (!left || !right) return;
  }
  r.Equal(result, BroadcastDims(r, *left, *right));
}

Dims BroadcastDims(Relations& r, const Dims& left, const Dims& right) {
  const size_t rank = std::max(left.size(), right.size());
  Dims shape = WithLeadingOnes(left, rank);
  const Dims other = WithLeadingOnes(right, rank);
  for (size_t axis = 0; axis < rank; ++axis) {
    shape[axis] = r.Broadcast(
        shape[axis], other[axis],
        {"cannot broadcast {0} against {1} on axis {2}: they must be equal, or one of them 1",
         static_cast<int>(axis)});
  }
  return shape;
}

Dims WithLeadingOnes(const Dims& dims, size_t rank) {
  Dims shape(std::max(rank, dims.size()) - dims.size(), 1);
  shape.append(dims);
  return shape;
}

void RequireStretch(Relations& r, Dim from, Dim to, int axis) {
  r.EqualOrOne(from, to, {"cannot broadcast {0} to {1} on axis {2}", axis});
}

}  // namespace shapewright
