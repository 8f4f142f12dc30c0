#include "core/infer/condition.h"

#include "core/dims/polynomial.h"

namespace shapewright {
namespace {

constexpr Condition kTrue = {0, {0, 0}};
constexpr Condition kFalse = {1, {0, 0}};

// x // c in [low, high] is x in [c*low, c*high + c - 1]. Nullopt where that would overflow.
std::optional<Range> Undivide(Range range, int64_t divisor) {
  const Range wide = range * Range{divisor, divisor} + Range{0, divisor - 1};
  const auto is_lost = [](int64_t before, int64_t after) {
    const auto is_huge = [](int64_t x) {
      return x <= Range::kNoLow + 1 || x >= Range::kNoHigh - 1;
    };
    return is_huge(after) && !is_huge(before);
  };
  if (is_lost(range.low, wide.low) || is_lost(range.high, wide.high)) return std::nullopt;
  return wide;
}

// In a product that is zero, or has a sign, factors that are surely positive play no part.
Dim DropPositiveFactors(Dim dim) {
  const Factorization product = Factor(dim);
  Dim rest = product.constant < 0 ? -1 : 1;
  for (const Dim factor : product.factors) {
    if (RangeOf(factor).low <= 0) rest *= factor;
  }
  return rest;
}

}  // namespace

Condition Normalize(Condition condition) {
  auto& [dim, range] = condition;
  while (true) {
    const Range possible = RangeOf(dim);
    if (range.Contains(possible)) return kTrue;
    if (Intersect(range, possible).empty()) return kFalse;

    const bool is_about_sign = (range.low == 0 || range.low == Range::kNoLow) &&
                               (range.high == 0 || range.high == Range::kNoHigh);
    if (is_about_sign && HasProduct(dim)) {
      dim = DropPositiveFactors(dim);
      if (dim.is_constant()) return condition;
    }

    const int64_t factor = ContentOf(dim) * (TermsOf(dim).front().coefficient < 0 ? -1 : 1);
    range = Preimage(range, factor, dim.offset());
    dim = DivideTerms(dim, factor);
    if (range.empty()) return kFalse;

    const Atom* const atom = AtomOf(dim);
    if (atom == nullptr || atom->kind != AtomKind::kFloorDiv || !atom->right.is_constant()) break;
    const std::optional<Range> undivided = Undivide(range, atom->right.value());
    if (!undivided) break;
    condition = {atom->left, *undivided};
  }
  const Range possible = RangeOf(dim);
  if (range.Contains(possible)) return kTrue;
  const Range both = Intersect(range, possible);
  if (both.empty()) return kFalse;
  if (both.is_point()) return {dim, both};
  if (range.low <= possible.low) range.low = Range::kNoLow;
  if (range.high >= possible.high) range.high = Range::kNoHigh;
  return condition;
}

SymbolIds SymbolsOf(const Clause& clause) {
  SymbolIds symbols;
  for (const Condition& condition : clause) CollectSymbols(condition.dim, symbols);
  return symbols;
}

}  // namespace shapewright
