#include "core/infer/narrowing.h"

#include <algorithm>
#include <numeric>
#include <stdexcept>

#include "core/dims/expression.h"

namespace shapewright {
namespace {

// The most values that are tried one by one. It covers twelve halvings.
constexpr int64_t kMaxListed = 4096;
// No upper bound is looked for beyond this.
constexpr int64_t kFar = int64_t{1} << 40;
constexpr Range kEmpty = {1, 0};

bool IsShort(Range range) { return range.low > -kFar && range.high < range.low + kMaxListed; }

Range Join(Range a, Range b) {
  if (a.empty() || b.empty()) return a.empty() ? b : a;
  return {std::min(a.low, b.low), std::max(a.high, b.high)};
}

int64_t ValueAt(Dim dim, int64_t value);

// Substitute would do, but listing calls this thousands of times.
int64_t ValueAt(const Atom& atom, int64_t value) {
  if (atom.kind == AtomKind::kSymbol) return value;
  if (atom.kind == AtomKind::kProduct) {
    int64_t product = 1;
    for (const Atom* factor : atom.factors) product = CheckedMul(product, ValueAt(*factor, value));
    return product;
  }
  const int64_t left = ValueAt(atom.left, value);
  const int64_t right = ValueAt(atom.right, value);
  if (atom.kind == AtomKind::kFloorDiv) return CheckedFloorDiv(left, right);
  return atom.kind == AtomKind::kMin ? std::min(left, right) : std::max(left, right);
}

int64_t ValueAt(Dim dim, int64_t value) {
  int64_t total = dim.offset();
  for (const auto& [coefficient, atom] : TermsOf(dim)) {
    total = CheckedAdd(total, CheckedMul(coefficient, ValueAt(*atom, value)));
  }
  return total;
}

// f(x + period) == f(x) + rise, as for anything built of sums and divisions by numbers.
struct Staircase {
  int64_t period;
  int64_t rise;
};

std::optional<Staircase> StaircaseOf(Dim dim) {
  Staircase total = {1, 0};
  for (const auto& [coefficient, atom] : TermsOf(dim)) {
    Staircase part = {1, 1};
    if (atom->kind != AtomKind::kSymbol) {
      if (atom->kind != AtomKind::kFloorDiv || !atom->right.is_constant()) return std::nullopt;
      const std::optional<Staircase> inner = StaircaseOf(atom->left);
      if (!inner) return std::nullopt;
      const int64_t common = std::gcd(inner->rise, atom->right.value());
      if (atom->right.value() / common > kMaxListed) return std::nullopt;
      part = {inner->period * (atom->right.value() / common), inner->rise / common};
    }
    const int64_t period = std::lcm(total.period, part.period);
    if (period > kMaxListed) return std::nullopt;
    total = {period,
             CheckedAdd(CheckedMul(total.rise, period / total.period),
                        CheckedMul(CheckedMul(part.rise, coefficient), period / part.period))};
  }
  return total;
}

// Zero where the clause is not periodic.
int64_t PeriodOf(const Clause& clause) {
  int64_t period = 1;
  for (const Condition& condition : clause) {
    const std::optional<Staircase> stairs = StaircaseOf(condition.dim);
    if (!stairs || stairs->rise != 0) return 0;
    period = std::lcm(period, stairs->period);
    if (period > kMaxListed) return 0;
  }
  return period;
}

// Exact: each value of the first period starts a straight line.
Range StaircaseHull(const Condition& condition, Staircase stairs, Range range) {
  Range hull = kEmpty;
  for (int64_t start = range.low; start < range.low + stairs.period && start <= range.high;
       ++start) {
    const Range steps =
        Intersect(Preimage(condition.range, stairs.rise, ValueAt(condition.dim, start)),
                  Preimage(range, stairs.period, start));
    if (steps.empty()) continue;
    hull = Join(hull, steps * Range{stairs.period, stairs.period} + Range{start, start});
  }
  return hull;
}

// Cuts from each end the longest stretch over which interval arithmetic rules the condition out.
Range Shave(const Condition& condition, SymbolId symbol, Range range) {
  const auto is_out = [&](Range part) {
    return Intersect(RangeOf(condition.dim, symbol, part), condition.range).empty();
  };
  // The last value from `from` towards `to` for which `holds`, given that it does at `from`.
  const auto reach = [](int64_t from, int64_t to, auto holds) {
    while (from != to) {
      const int64_t middle = std::midpoint(to, from);
      if (holds(middle)) {
        from = middle;
      } else {
        to = middle + (to > from ? -1 : 1);
      }
    }
    return from;
  };
  if (is_out(range)) return kEmpty;
  const int64_t far = std::min(range.high, kFar);
  if (range.low >= far) return range;
  if (is_out({range.low, range.low})) {
    range.low = reach(range.low, far, [&](int64_t x) { return is_out({range.low, x}); }) + 1;
  }
  if (range.low <= far && is_out({far, range.high})) {
    range.high = reach(far, range.low, [&](int64_t x) { return is_out({x, range.high}); }) - 1;
  }
  return range;
}

}  // namespace

Range Hull(const Clause& clause, SymbolId symbol, Range range) {
  if (range.low < -kFar || range.low > kFar) return range;
  Range hull = kEmpty;
  for (const Condition& condition : clause) {
    if (!Mentions(condition.dim, symbol)) return range;
    const std::optional<Staircase> stairs =
        SymbolsOf(condition.dim).size() == 1 ? StaircaseOf(condition.dim) : std::nullopt;
    if (stairs && stairs->rise == 0) return range;
    hull = Join(
        hull, stairs ? StaircaseHull(condition, *stairs, range) : Shave(condition, symbol, range));
  }
  return hull;
}

bool HoldsAt(const Clause& clause, int64_t value) {
  return std::ranges::any_of(clause, [&](const Condition& condition) {
    try {
      return condition.range.Contains(ValueAt(condition.dim, value));
    } catch (const std::domain_error&) {
      return false;
    }
  });
}

bool HoldsThroughout(const Clause& clause, Range range) {
  if (range.low < -kFar || range.low > kFar) return false;
  const auto holds_for_first = [&](const Clause& part, int64_t count) {
    for (int64_t x = range.low; x < range.low + count && x <= range.high; ++x) {
      if (!HoldsAt(part, x)) return false;
    }
    return true;
  };
  if (const int64_t period = PeriodOf(clause)) return holds_for_first(clause, period);
  if (IsShort(range)) return holds_for_first(clause, kMaxListed);
  // A staircase that starts inside the range and heads for its open end stays inside.
  return std::ranges::any_of(clause, [&](const Condition& condition) {
    const std::optional<Staircase> stairs = StaircaseOf(condition.dim);
    if (!stairs) return false;
    const bool stays =
        stairs->rise == 0 || (stairs->rise > 0 ? condition.range.high == Range::kNoHigh
                                               : condition.range.low == Range::kNoLow);
    return stays && holds_for_first({condition}, stairs->period);
  });
}

std::optional<Solutions> ListSolutions(std::span<const Clause> clauses, Range range) {
  if (range.low < -kFar || range.low > kFar) return std::nullopt;
  Solutions solutions;
  std::vector<const Clause*> periodic;
  int64_t period = 1;
  for (const Clause& clause : clauses) {
    const int64_t joint = std::lcm(period, PeriodOf(clause));
    if (joint == 0 || joint > kMaxListed) continue;
    period = joint;
    periodic.push_back(&clause);
  }
  const bool all_periodic = periodic.size() == clauses.size();
  if (IsShort(range) && !(all_periodic && range.high - range.low >= 2 * period)) {
    for (int64_t x = range.low; x <= range.high; ++x) {
      const auto holds = [x](const Clause& clause) { return HoldsAt(clause, x); };
      if (std::ranges::all_of(clauses, holds)) solutions.values.push_back(x);
    }
    return solutions;
  }
  if (periodic.empty()) return std::nullopt;
  for (int64_t x = range.low; x < range.low + period; ++x) {
    const auto holds = [x](const Clause* clause) { return HoldsAt(*clause, x); };
    if (std::ranges::all_of(periodic, holds)) solutions.values.push_back(x);
  }
  solutions.period = period;
  solutions.is_exact = all_periodic;
  return solutions;
}

}  // namespace shapewright
