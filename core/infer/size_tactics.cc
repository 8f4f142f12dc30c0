#include <algorithm>
#include <functional>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "core/dims/polynomial.h"
#include "core/infer/lighten.h"
#include "core/infer/narrowing.h"
#include "core/infer/size_solver.h"

// How SizeSolver reduces a clause to bindings and ranges.
namespace shapewright {
namespace {

// x > y with y > x would otherwise narrow both for ever.
constexpr uint8_t kMaxNarrowings = 32;
constexpr size_t kMostSymbolsNarrowed = 6;
constexpr size_t kMostClausesSieved = 32;
constexpr int64_t kWidestSpan = 256;

// Such as 144 <= H * W <= 147, which is what a stride leaves of an equation.
bool IsSpan(const Clause& clause) {
  const Range range = clause[0].range;
  return clause.size() == 1 && range.low != Range::kNoLow && !range.is_point() &&
         range.high < range.low + kWidestSpan;
}

bool FailsWhere(const Clause& clause, Dim zero) {
  return std::ranges::all_of(clause, [&](const Condition& condition) {
    return TruthOf(Normalize({Lighten(condition.dim, zero), condition.range})) == false;
  });
}

}  // namespace

bool SizeSolver::Solve(Waiting work) {
  while (true) {
    std::optional<Clause> prepared = Prepare(work.clause);
    if (!prepared) return true;
    work.clause = std::move(*prepared);
    if (work.clause.empty()) return false;

    if (work.clause.size() == 1) {
      Condition& condition = work.clause[0];
      if (const std::optional<SymbolId> symbol = SymbolOf(condition.dim)) {
        return Narrow(*symbol, condition.range);
      }
      MergeWithWaiting(condition);
      if (condition.range.is_point()) {
        const std::optional<bool> holds = Eliminate(condition.dim - condition.range.low, work.tag);
        if (holds) return *holds;
      }
      if (const std::optional<bool> holds = SplitExtremum(work)) return *holds;
    }

    const std::optional<bool> narrowed = NarrowSymbols(work);
    if (narrowed == false) return false;
    if (!narrowed) break;
  }
  const SymbolIds symbols = SymbolsOf(work.clause);
  if (symbols.size() == 1 && HoldsThroughout(work.clause, pool_.RangeOf(symbols[0]))) return true;
  Wait(std::move(work));
  return symbols.size() == 1 || TrimSpans(symbols[0]);
}

std::optional<Clause> SizeSolver::Prepare(const Clause& clause) {
  Clause open;
  for (const Condition& condition : clause) {
    Condition normal;
    try {
      normal = Normalize({Simplify(condition.dim), condition.range});
    } catch (const std::domain_error&) {
      continue;  // It divides by a size that has turned out to be zero.
    }
    const std::optional<bool> truth = DecideNormal(normal);
    if (truth == true) return std::nullopt;
    if (!truth && std::ranges::find(open, normal) == open.end()) open.push_back(normal);
  }
  return open;
}

// Keeps one range for each dim, so that H + W >= 3 and H + W >= 5 are one requirement.
void SizeSolver::MergeWithWaiting(Condition& condition) {
  const auto [first, last] = waiting_on_.equal_range(condition.dim.sum());
  for (auto entry = first; entry != last; ++entry) {
    const Clause& known = waiting_[entry->second].clause;
    if (known.size() != 1) continue;
    condition.range = Intersect(condition.range, known[0].range);
    return Retire(entry->second);
  }
}

// Solves `zero == 0` for the symbol that is least worth keeping, among those that it is linear in.
std::optional<bool> SizeSolver::Eliminate(Dim zero, uint32_t tag) {
  SymbolIds symbols = SymbolsOf(zero);
  if (symbols.size() < 2) return std::nullopt;
  std::ranges::sort(symbols, std::greater(), [&](SymbolId s) { return std::pair(KindOf(s), s); });
  const SizeKind kind = KindOf(symbols[0]);
  for (const SymbolId symbol : symbols) {
    if (KindOf(symbol) != kind) break;
    const Dim unknown = pool_.DimOf(symbol);
    Dim factor = CoefficientOf(zero, AtomOf(unknown), 1);
    Dim product = unknown * factor - zero;
    if (Mentions(factor, symbol) || Mentions(product, symbol)) continue;
    if (RangeOf(factor).high < 0) {
      factor = -factor;
      product = -product;
    }
    if (RangeOf(factor).low < 1) continue;
    CancelCommonFactors(product, factor);
    // A quotient is worth it only where it rids the rest of this kind of symbol.
    if (factor != 1 && (symbol != symbols[0] || KindOf(symbols[1]) == kind)) continue;
    const Dim value = FloorDiv(product, factor);
    const Range range = pool_.RangeOf(symbol);
    if (WeightOf(value) > kMaxWeight) continue;
    if (!Solve({{EqualCondition(Mod(product, factor), 0)}, tag})) return false;
    if (!Solve({{{value, range}}, tag})) return false;
    // Through a waiting equation, those two may have said something of the symbol itself.
    if (Mentions(Resolve(value), symbol) || IsBound(symbol) || pool_.RangeOf(symbol) != range) {
      return Solve({{EqualCondition(zero, 0)}, tag});
    }
    Bind(symbol, value);
    return true;
  }
  return std::nullopt;
}

// With k > 0, k * min(a, b) + rest >= n asks it of both a and b, and k * max(a, b) of either.
std::optional<bool> SizeSolver::SplitExtremum(const Waiting& work) {
  const auto [dim, range] = work.clause[0];
  // Kept whole, such an equation lets the dim be reported as its number.
  if (range.is_point() && SymbolsOf(dim).size() > 1) return std::nullopt;
  const auto is_extremum = [](Term term) {
    return term.atom->kind == AtomKind::kMin || term.atom->kind == AtomKind::kMax;
  };
  const auto terms = TermsOf(dim);
  if (std::ranges::count_if(terms, is_extremum) != 1) return std::nullopt;
  const Term term = *std::ranges::find_if(terms, is_extremum);
  const Dim with_left = dim - DimOf(term) + term.atom->left * term.coefficient;
  const Dim with_right = dim - DimOf(term) + term.atom->right * term.coefficient;
  const bool is_least = (term.atom->kind == AtomKind::kMin) == (term.coefficient > 0);
  const Range above = {range.low, Range::kNoHigh};
  const Range below = {Range::kNoLow, range.high};
  const Range of_both = is_least ? above : below;
  const Range of_either = is_least ? below : above;
  return Solve({{{with_left, of_both}}, work.tag}) && Solve({{{with_right, of_both}}, work.tag}) &&
         Solve({{{with_left, of_either}, {with_right, of_either}}, work.tag});
}

std::optional<bool> SizeSolver::NarrowSymbols(Waiting& work) {
  const SymbolIds symbols = SymbolsOf(work.clause);
  if (work.narrowings == kMaxNarrowings || symbols.size() > kMostSymbolsNarrowed)
    return std::nullopt;
  for (const SymbolId symbol : symbols) {
    const Range range = pool_.RangeOf(symbol);
    const Range hull = Hull(work.clause, symbol, range);
    if (hull == range) continue;
    ++work.narrowings;
    return Narrow(symbol, hull);
  }
  return symbols.size() == 1 ? Sieve(work.clause, symbols[0]) : std::nullopt;
}

// Cuts from the ends of a span the values that the other clauses on its symbols rule out.
bool SizeSolver::TrimSpans(SymbolId symbol) {
  SmallVector<uint32_t, 8> nearby;
  const std::span<const Watcher> watchers = StateOf(symbol).watchers;
  for (const Watcher watcher : watchers.last(std::min(watchers.size(), kMostClausesSieved))) {
    if (!watcher.is_listener && waiting_[watcher.index].is_active) nearby.push_back(watcher.index);
  }
  for (const uint32_t span : nearby) {
    if (!IsSpan(waiting_[span].clause)) continue;
    const Condition whole = waiting_[span].clause[0];
    const auto is_out = [&](int64_t value) {
      return std::ranges::any_of(nearby, [&](uint32_t other) {
        return FailsWhere(waiting_[other].clause, whole.dim - value);
      });
    };
    Range left = whole.range;
    while (!left.empty() && is_out(left.low)) ++left.low;
    while (!left.empty() && is_out(left.high)) --left.high;
    if (left != whole.range)
      return !left.empty() && Solve({{{whole.dim, left}}, waiting_[span].tag});
  }
  return true;
}

// Lists the values that the clause and its like leave. Where they are m apart, the symbol becomes
// m * k + r, and then plain algebra knows that its divisions are exact.
std::optional<bool> SizeSolver::Sieve(const Clause& clause, SymbolId symbol) {
  std::vector<Clause> clauses = {clause};
  for (const Watcher watcher : StateOf(symbol).watchers) {
    if (clauses.size() == kMostClausesSieved) break;
    if (watcher.is_listener || !waiting_[watcher.index].is_active) continue;
    const Clause& other = waiting_[watcher.index].clause;
    if (SymbolsOf(other).size() == 1) clauses.push_back(other);
  }
  const Range range = pool_.RangeOf(symbol);
  const std::optional<Solutions> solutions = ListSolutions(clauses, range);
  if (!solutions) return std::nullopt;
  const auto& values = solutions->values;
  if (values.empty()) return false;

  const Range hull = {values.front(), solutions->period == 0 ? values.back() : range.high};
  if (hull != range) return Narrow(symbol, hull);
  int64_t modulus = solutions->period;
  for (const int64_t value : values) modulus = std::gcd(modulus, value - values.front());
  if (modulus <= 1) return std::nullopt;
  const int64_t residue = CheckedMod(values.front(), modulus);
  const Range steps = Preimage(range, modulus, residue);
  Bind(symbol,
       (steps.is_point() ? steps.low : AddSymbol(KindOf(symbol), steps)) * modulus + residue);
  return true;
}

}  // namespace shapewright
