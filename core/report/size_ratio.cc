#include "core/report/size_ratio.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <optional>
#include <string>
#include <string_view>

#include "core/dims/pool.h"
#include "core/dims/substitute.h"
#include "core/graph/tuple_text.h"

namespace shapewright {
namespace {

constexpr double kUnbounded = std::numeric_limits<double>::infinity();
constexpr int64_t kLongestPeriod = 1024;

// A step of the dim's one symbol that always changes the dim by the same amount. Only sums of the
// symbol and of its quotients by numbers have one.
std::optional<int64_t> PeriodOf(Dim dim) {
  int64_t period = 1;
  for (const Term& term : TermsOf(dim)) {
    const Atom& atom = *term.atom;
    if (atom.kind == AtomKind::kSymbol) continue;
    if (atom.kind != AtomKind::kFloorDiv || !atom.right.is_constant()) return std::nullopt;
    const std::optional<int64_t> inner = PeriodOf(atom.left);
    const int64_t divisor = atom.right.value();
    if (!inner || divisor < 1 || divisor > kLongestPeriod) return std::nullopt;
    period = std::lcm(period, *inner * divisor);
    if (period > kLongestPeriod) return std::nullopt;
  }
  return period;
}

std::optional<SymbolId> OnlySymbolOf(Dim dim) {
  SymbolIds symbols;
  CollectSymbols(dim, symbols);
  return symbols.size() == 1 ? std::optional(symbols[0]) : std::nullopt;
}

double At(Dim dim, int64_t size, int64_t offset) {
  return static_cast<double>(
      Substitute(dim, [&](const Atom*) { return Dim(size) + offset; }).value());
}

// Over each residue both are straight lines, so their ratio is greatest at the start or in the
// limit. `a` may be a number.
double BoundInOneSymbol(Dim a, Dim b, int64_t least) {
  const std::optional<int64_t> period_of_a = PeriodOf(a);
  const std::optional<int64_t> period_of_b = PeriodOf(b);
  if (!period_of_a || !period_of_b || least < 0) return kUnbounded;
  const int64_t period = std::lcm(*period_of_a, *period_of_b);
  if (period > kLongestPeriod) return kUnbounded;
  const double rise_of_a = At(a, least, period) - At(a, least, 0);
  const double rise_of_b = At(b, least, period) - At(b, least, 0);
  if (rise_of_a < 0 || rise_of_b <= 0) return kUnbounded;
  double bound = rise_of_a / rise_of_b;
  for (int64_t offset = 0; offset < period; ++offset) {
    const double top = At(a, least, offset);
    const double bottom = At(b, least, offset);
    if (top < 0 || bottom <= 0) return kUnbounded;
    bound = std::max(bound, top / bottom);
  }
  return bound;
}

std::optional<int64_t> NumberAfter(std::string_view text, std::string_view start) {
  return text.starts_with(start) ? ParseInteger(text.substr(start.size())) : std::nullopt;
}

}  // namespace

Range StatedRange(const Inference& inference, SymbolId symbol) {
  const std::string name(inference.pool->NameOf(symbol));
  Range range = inference.pool->RangeOf(symbol);
  for (const std::string_view text : inference.requirements) {
    std::optional<int64_t> low = NumberAfter(text, name + " >= ");
    std::optional<int64_t> high = NumberAfter(text, name + " <= ");
    const std::string middle = " <= " + name + " <= ";
    if (const size_t at = text.find(middle); at != std::string_view::npos) {
      low = ParseInteger(text.substr(0, at));
      high = ParseInteger(text.substr(at + middle.size()));
      if (!low || !high) continue;
    }
    range = Intersect(range, {low.value_or(Range::kNoLow), high.value_or(Range::kNoHigh)});
  }
  return range;
}

double BoundRatio(std::span<const Dim> a, std::span<const Dim> b, const LeastSize& least) {
  Dims unmatched(b);
  Dims rest;
  for (const Dim factor : a) {
    const Dim* const same = std::ranges::find(unmatched, factor);
    if (same == unmatched.end()) {
      rest.push_back(factor);
    } else {
      unmatched.erase(same);
    }
  }
  double bound = 1;
  for (const Dim factor : rest) {
    const std::optional<SymbolId> symbol = OnlySymbolOf(factor);
    const Dim* const partner = std::ranges::find(unmatched, symbol, OnlySymbolOf);
    if (!symbol || partner == unmatched.end()) return kUnbounded;
    bound *= BoundInOneSymbol(factor, *partner, least(*symbol));
    unmatched.erase(partner);
  }
  for (const Dim factor : unmatched) {
    const std::optional<SymbolId> symbol = OnlySymbolOf(factor);
    if (!symbol) return kUnbounded;
    bound *= BoundInOneSymbol(1, factor, least(*symbol));
  }
  return bound;
}

}  // namespace shapewright
