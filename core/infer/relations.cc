#include "core/infer/relations.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/dims/polynomial.h"

namespace shapewright {

std::optional<Dims> Relations::ShapeOf(Port port) {
  const std::optional<int> rank = RankOf(port);
  if (!rank) return std::nullopt;
  return Ranked(port, *rank);
}

std::optional<bool> Relations::IsEqual(Dim a, Dim b) {
  if (a.sum() == b.sum()) return a == b;
  return Decide(EqualCondition(a, b));
}

std::optional<bool> Relations::IsAtLeast(Dim a, Dim b) {
  if (a.sum() == b.sum()) return a.offset() >= b.offset();
  return Decide(AtLeastCondition(a, b));
}

void Relations::SameRank(Port a, Port b, int extra) {
  if (const std::optional<int> rank_of_b = RankOf(b)) {
    Rank(a, *rank_of_b + extra);
  } else if (const std::optional<int> rank_of_a = RankOf(a)) {
    Rank(b, *rank_of_a - extra);
  }
}

void Relations::OneOf(Port port, std::initializer_list<Dims> shapes) {
  const std::optional<int> rank = RankOf(port);
  if (!rank) return Default(port, *shapes.begin());
  SmallVector<const Dims*, 4> fitting;
  for (const Dims& shape : shapes) {
    if (std::cmp_equal(shape.size(), *rank)) fitting.push_back(&shape);
  }
  if (fitting.size() <= 1) return Equal(port, fitting.empty() ? *shapes.begin() : *fitting[0]);
  const Dims dims = Ranked(port, *rank);
  for (int axis = 0; axis < *rank; ++axis) {
    Clause clause;
    for (const Dims* shape : fitting) clause.push_back(EqualCondition(dims[axis], (*shape)[axis]));
    const Reason reason = {"needs size {1} on axis {2} of {3}, but gets {0}", axis};
    Require(clause, {reason, dims[axis], (*fitting[0])[axis], port.slot});
  }
  Default(port, *fitting[0]);
}

void Relations::Equal(Dim a, Dim b, Reason reason) {
  if (a != b) Require({EqualCondition(a, b)}, {reason, a, b});
}

void Relations::AtLeast(Dim a, Dim b, Reason reason) {
  if (a.sum() == b.sum() && a.offset() >= b.offset()) return;
  Require({AtLeastCondition(a, b)}, {reason, a, b});
}

void Relations::EqualOrOne(Dim a, Dim b, Reason reason) {
  if (a != b && a != 1) Require({EqualCondition(a, b), EqualCondition(a, 1)}, {reason, a, b});
}

Dim Relations::Quotient(Dim a, Dim b, Reason reason) {
  if (b == 1) return a;
  if (RangeOf(b).low < 1) Require({AtLeastCondition(b, 1)}, {reason, a, b});
  Dim dividend = a;
  Dim divisor = b;
  if (!b.is_constant()) CancelCommonFactors(dividend, divisor);
  if (const Dim remainder = Mod(dividend, divisor); remainder != 0) {
    Require({EqualCondition(remainder, 0)}, {reason, a, b});
  }
  return FloorDiv(dividend, divisor);
}

Dim Relations::Broadcast(Dim a, Dim b, Reason reason) {
  if (a == b || b == 1) return a;
  if (a == 1) return b;
  Require({EqualCondition(a, b), EqualCondition(a, 1), EqualCondition(b, 1)}, {reason, a, b});
  if (!RangeOf(b).Contains(1) && b.is_constant()) return b;
  if (!RangeOf(a).Contains(1)) return a;
  if (!RangeOf(b).Contains(1)) return b;
  // The second factor is 1 unless an axis is empty, which wins over a 1.
  return Max(a, b) * Min(Min(a, b), 1);
}

int Relations::Axis(int64_t axis, int rank) {
  if (axis < -rank || axis >= rank) {
    Reject(fmt::format("works on axis {}, but there {} only {} ax{}s", axis,
                       rank == 1 ? "is" : "are", rank, rank == 1 ? "i" : "e"));
  }
  return static_cast<int>(axis < 0 ? axis + rank : axis);
}

void Relations::Reject(std::string message, const char* code) {
  throw Conflict(code, std::move(message));
}

}  // namespace shapewright
