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
    r.EqualOrOne(operand[i], result[lead + i],
                 {"cannot broadcast {0} to {1} on axis {2}", static_cast<int>(lead + i)});
  }
}

// Whether the other operand must have the result's rank, because `operand` cannot supply axis 0.
bool LeavesFirstAxisToOther(Relations& r, const Dims& operand, const Dims& result) {
  const size_t least_rank = r.shape_mode() == ShapeMode::kClassic ? 1 : 0;
  return operand.size() < result.size() || result.size() == least_rank ||
         r.IsEqual(operand[0], result[0]) == false;
}

}  // namespace

void RelateBroadcast(Relations& r, Port a, Port b, Port result) {
  std::optional<Dims> left = r.ShapeOf(a);
  std::optional<Dims> right = r.ShapeOf(b);
  if (!left || !right) {
    const std::optional<Dims> whole = r.ShapeOf(result);
    if (!whole || (!left && !right)) return;
    const Dims& known = left ? *left : *right;
    RelateOperand(r, known, *whole);
    if (!LeavesFirstAxisToOther(r, known, *whole)) return;
    const int rank = static_cast<int>(whole->size());
    left ? right.emplace(r.Ranked(b, rank)) : left.emplace(r.Ranked(a, rank));
  }
  const size_t rank = std::max(left->size(), right->size());
  Dims shape(rank, 1);
  for (size_t axis = 0; axis < rank; ++axis) {
    const size_t from_back = rank - axis;
    const Dim x = from_back <= left->size() ? (*left)[left->size() - from_back] : 1;
    const Dim y = from_back <= right->size() ? (*right)[right->size() - from_back] : 1;
    shape[axis] = r.Broadcast(
        x, y,
        {"cannot broadcast {0} against {1} on axis {2}: they must be equal, or one of them 1",
         static_cast<int>(axis)});
  }
  r.Equal(result, shape);
}

}  // namespace shapewright
