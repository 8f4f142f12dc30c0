#include "core/infer/solving_relations.h"

#include <algorithm>
#include <utility>

namespace shapewright {

std::optional<int> SolvingRelations::RankOf(Port port) {
  const std::optional<int> rank = known_.shapes.RankOf(port.value);
  if (!rank) open_ranks_.push_back(port.value);
  return rank;
}

void SolvingRelations::Finish() {
  known_.sizes.Reclaim([&] {
    const auto resolve = [&](Dim& dim) { dim = known_.sizes.Resolve(dim); };
    for (int slot = 0; slot < input_count() + output_count(); ++slot) {
      std::ranges::for_each(known_.shapes.DimsOf(At(slot).value), resolve);
    }
    for (const size_t index : defaults_)
      std::ranges::for_each(known_.defaults[index].shape, resolve);
  });
  for (const ValueId value : open_ranks_) known_.shapes.WatchRank(value, node_);
}

void SolvingRelations::Rank(Port port, int rank) {
  const std::optional<int> known = known_.shapes.RankOf(port.value);
  if (known == rank) return;
  const auto refute = [&](const char* text, int other) {
    throw Refutation{{{text, -1, "rank-mismatch"}, other, rank, port.slot}};
  };
  if (known) {
    refute(IsOutput(port) ? "gives a shape of rank {1}, but {3} must have rank {0}"
                          : "needs rank {1} for {3}, but gets rank {0}",
           *known);
  }
  if (rank < least_size()) refute("would leave {3} with rank {1}", 0);
  if (rank > kMaxRank) refute("would give {3} rank {1}, and at most {0} is supported", kMaxRank);
  known_.shapes.SetRank(port.value, rank);
}

Dims SolvingRelations::Ranked(Port port, int rank) {
  Rank(port, rank);
  const std::span<Dim> dims = known_.shapes.DimsOf(port.value);
  for (Dim& dim : dims) {
    if (dim == ShapeStore::kBlank) {
      dim = Unknown();
    } else if (!dim.is_constant()) {
      dim = known_.sizes.Resolve(dim);
    }
  }
  return Dims(dims);
}

Dim SolvingRelations::Admit(Port port, int axis, Dim dim) {
  if (dim.is_constant() ? dim.value() < least_size() : RangeOf(dim).low < least_size()) {
    const Reason reason = {"would leave size {0} on axis {2} of {3}", axis, "empty-axis"};
    Require({AtLeastCondition(dim, least_size())}, {reason, dim, least_size(), port.slot});
  }
  if (WeightOf(dim) <= SizeSolver::kMaxWeight) return dim;
  const Dim stand_in = known_.sizes.AddSymbol(
      SizeKind::kInternal, Intersect(RangeOf(dim), {least_size(), Range::kNoHigh}));
  const Reason reason = {"gives size {1} on axis {2}, but {3} must have {0}", axis};
  Require({EqualCondition(stand_in, dim)}, {reason, stand_in, dim, port.slot});
  return stand_in;
}

void SolvingRelations::EqualAt(Port port, int axis, Dim dim, const char* mismatch) {
  Dim& known = known_.shapes.DimsOf(port.value)[axis];
  if (known == ShapeStore::kBlank) {
    known = Admit(port, axis, dim);
  } else if (known != dim && !known_.sizes.BindAtOnce(known, dim)) {
    Require({EqualCondition(known, dim)}, {{mismatch, axis}, known, dim, port.slot});
  }
}

void SolvingRelations::Equal(Port port, const Dims& shape) {
  const int rank = static_cast<int>(shape.size());
  Rank(port, rank);
  const char* const mismatch = IsOutput(port) ? "gives size {1} on axis {2}, but {3} must have {0}"
                                              : "needs size {1} on axis {2} of {3}, but gets {0}";
  for (int axis = 0; axis < rank; ++axis) EqualAt(port, axis, shape[axis], mismatch);
}

void SolvingRelations::Equal(Port a, Port b) {
  ShapeStore& shapes = known_.shapes;
  const std::optional<int> rank_of_a = shapes.RankOf(a.value);
  const std::optional<int> rank_of_b = shapes.RankOf(b.value);
  if (!rank_of_a && !rank_of_b) return open_ranks_.append({{a.value, b.value}});
  if (!rank_of_a) return shapes.Share(a.value, b.value);
  if (!rank_of_b) return shapes.Share(b.value, a.value);
  if (a.slot > b.slot) std::swap(a, b);
  const std::span<Dim> of_a = shapes.DimsOf(a.value);
  const std::span<Dim> of_b = shapes.DimsOf(b.value);
  if (of_a.size() != of_b.size()) {
    const Reason reason = {"needs equal ranks, but gets {0} and {1}", -1, "rank-mismatch"};
    throw Refutation{{reason, std::ssize(of_a), std::ssize(of_b), a.slot, b.slot}};
  }
  if (of_a.data() == of_b.data()) return;
  for (int axis = 0; axis < *rank_of_a; ++axis) {
    Dim& x = of_a[axis];
    Dim& y = of_b[axis];
    if (x == ShapeStore::kBlank) x = y == ShapeStore::kBlank ? Unknown() : y;
    if (y == ShapeStore::kBlank) y = x;
    if (x == y) continue;
    const Reason reason = {IsOutput(b) ? "gives size {0} on axis {2}, but its output must have {1}"
                                       : "needs equal sizes on axis {2}, but gets {0} and {1}",
                           axis};
    Require({EqualCondition(x, y)}, {reason, x, y, a.slot, b.slot});
  }
}

void SolvingRelations::Default(Port port, const Dims& shape) {
  const auto [entry, is_new] =
      known_.unapplied_defaults.try_emplace(port.value, known_.defaults.size());
  if (!is_new && known_.defaults[entry->second].node == node_) {
    defaults_.push_back(entry->second);
    known_.defaults[entry->second].shape = shape;  // The rule knows more than it did.
  } else {
    defaults_.push_back(known_.defaults.size());
    known_.defaults.push_back({node_, port, shape});
  }
}

void SolvingRelations::FallBackTo(Port port, const Dims& shape) {
  const std::optional<int> rank = known_.shapes.RankOf(port.value);
  if (!rank) return Equal(port, shape);
  if (std::cmp_not_equal(*rank, shape.size())) return;
  for (int axis = 0; axis < *rank; ++axis) {
    const Dim dim = Ranked(port, *rank)[axis];
    const std::optional<SymbolId> symbol = SymbolOf(dim);
    if (!symbol || known_.sizes.KindOf(*symbol) != SizeKind::kInternal) continue;
    if (!known_.sizes.Decide(EqualCondition(dim, shape[axis])).has_value()) {
      EqualAt(port, axis, shape[axis], "needs size {1} on axis {2} of {3}, but gets {0}");
    }
  }
}

Dim SolvingRelations::Unknown() { return known_.sizes.AddUnknown({least_size(), Range::kNoHigh}); }

Dim SolvingRelations::Shortened(Dim dim) {
  // Twice, lest the solver turn the equation round and substitute the name for one of its parts.
  if (WeightOf(dim) <= 2 * SizeSolver::kMaxWeight) return dim;
  const Dim stand_in = known_.sizes.AddSymbol(SizeKind::kInternal, RangeOf(dim));
  Equal(stand_in, dim, {"adds up to {1}, but must add up to {0}"});
  return stand_in;
}

std::optional<bool> SolvingRelations::Decide(const Condition& condition) {
  return known_.sizes.Decide(condition, node_);
}

void SolvingRelations::Require(const Clause& clause, const Claim& claim) {
  const auto outcome = known_.sizes.State(clause, static_cast<uint32_t>(known_.claims.size()));
  if (outcome == SizeSolver::Outcome::kAbsorbed) return;
  known_.claims.push_back({node_, claim});
  if (outcome == SizeSolver::Outcome::kFails) throw Refutation{claim};
}

}  // namespace shapewright
