#include "core/dims/dim.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/dims/expression.h"
#include "core/dims/polynomial.h"
#include "core/dims/pool.h"
#include "core/dims/range.h"

namespace shapewright {
namespace {

// Nested divisions stop folding here, well before their product would overflow.
constexpr int64_t kMaxFoldedDivisor = int64_t{1} << 40;

DimPool& PoolOf(Dim a, Dim b) { return *(a.is_constant() ? b : a).sum()->pool; }

Dim MultiplyAtoms(const Atom* a, const Atom* b) {
  Factors factors = FactorsOf(a);
  for (const Atom* factor : FactorsOf(b)) {
    factors.insert(std::ranges::upper_bound(factors, factor->id, {}, &Atom::id), factor);
  }
  return DimOf(factors);
}

// The atom `a // b`, or the number that it must be.
Dim QuotientAtom(Dim a, Dim b) {
  const Range range = FloorDiv(RangeOf(a), RangeOf(b));
  if (range.is_point()) return range.low;
  return DimOf(PoolOf(a, b).Intern(AtomKind::kFloorDiv, a, b));
}

// `a` has no term that `divisor` divides, and an offset in [0, divisor).
Dim FloorDivReduced(Dim a, int64_t divisor) {
  // (g*x + b) // (g*c) == (x + b // g) // c
  if (const int64_t common = std::gcd(ContentOf(a), divisor); common > 1) {
    return FloorDiv(DivideTerms(a, common) + a.offset() / common, divisor / common);
  }
  // (x // a + b) // c == (x + a*b) // (a*c)
  for (const Term& term : TermsOf(a)) {
    const Atom& inner = *term.atom;
    if (term.coefficient == 1 && inner.kind == AtomKind::kFloorDiv && inner.right.is_constant() &&
        inner.right.value() <= kMaxFoldedDivisor / divisor) {
      return FloorDiv(inner.left + (a - DimOf(term)) * inner.right, inner.right * divisor);
    }
  }
  return QuotientAtom(a, divisor);
}

Dim FloorDivByPositive(Dim a, int64_t divisor) {
  // (c*x + y) // c == x + y // c
  Terms whole;
  Terms rest;
  for (const Term& term : TermsOf(a)) {
    if (term.coefficient % divisor == 0) {
      whole.push_back({term.coefficient / divisor, term.atom});
    } else {
      rest.push_back(term);
    }
  }
  DimPool& pool = *a.sum()->pool;
  const Dim quotient(pool.Intern(whole), CheckedFloorDiv(a.offset(), divisor));
  if (rest.empty()) return quotient;
  const Sum* const left_over = whole.empty() ? a.sum() : pool.Intern(rest);
  return quotient + FloorDivReduced({left_over, CheckedMod(a.offset(), divisor)}, divisor);
}

Dim Extremum(AtomKind kind, Dim a, Dim b) {
  const bool is_min = kind == AtomKind::kMin;
  const Range excess = RangeOf(a - b);
  if (excess.high <= 0) return is_min ? a : b;
  if (excess.low >= 0) return is_min ? b : a;
  if (a.is_constant() || (!b.is_constant() && b.sum()->id < a.sum()->id)) std::swap(a, b);
  for (const auto& [outer, other] : {std::pair(a, b), std::pair(b, a)}) {
    // min(min(x, y), z) == min(x, y) where y <= z, and min(x, z) where z <= y
    const Atom* const inner = AtomOf(outer);
    if (inner == nullptr || inner->kind != kind) continue;
    for (const auto& [x, y] :
         {std::pair(inner->left, inner->right), std::pair(inner->right, inner->left)}) {
      const Range lead = RangeOf(is_min ? other - y : y - other);
      if (lead.low >= 0) return outer;
      if (lead.high <= 0) return Extremum(kind, x, other);
    }
  }
  return DimOf(PoolOf(a, b).Intern(kind, a, b));
}

}  // namespace

Dim AddScaledSymbolic(Dim a, Dim b, int64_t factor_of_b) {
  const int64_t offset = CheckedAdd(a.offset(), CheckedMul(b.offset(), factor_of_b));
  if (factor_of_b == 0) return a;
  if (a.sum() == b.sum() && factor_of_b == -1) return offset;
  if (a.is_constant() && factor_of_b == 1) return {b.sum(), offset};
  std::span<const Term> left = TermsOf(a);
  Terms terms;
  for (Term term : TermsOf(b)) {
    for (; !left.empty() && left.front().atom->id < term.atom->id; left = left.subspan(1)) {
      terms.push_back(left.front());
    }
    term.coefficient = CheckedMul(term.coefficient, factor_of_b);
    if (!left.empty() && left.front().atom == term.atom) {
      term.coefficient = CheckedAdd(term.coefficient, left.front().coefficient);
      left = left.subspan(1);
    }
    if (term.coefficient != 0) terms.push_back(term);
  }
  terms.append(left);
  return {PoolOf(a, b).Intern(terms), offset};
}

Dim MultiplySymbolic(Dim a, Dim b) {
  if (a.is_constant()) return AddScaledSymbolic(0, b, a.value());
  if (b.is_constant()) return AddScaledSymbolic(0, a, b.value());
  Dim product = AddScaledSymbolic(a * b.offset(), {b.sum(), 0}, a.offset());
  for (const Term& x : TermsOf(a)) {
    for (const Term& y : TermsOf(b)) {
      product = AddScaledSymbolic(product, MultiplyAtoms(x.atom, y.atom),
                                  CheckedMul(x.coefficient, y.coefficient));
    }
  }
  return product;
}

Dim FloorDiv(Dim a, Dim b) {
  if (b.is_constant()) {
    if (a.is_constant() || b == 0) return CheckedFloorDiv(a.offset(), b.value());
    if (b == 1) return a;
    return b.value() < 0 ? FloorDiv(-a, -b) : FloorDivByPositive(a, b.value());
  }
  CancelCommonFactors(a, b);
  return b.is_constant() ? FloorDiv(a, b) : QuotientAtom(a, b);
}

Dim CeilDiv(Dim a, Dim b) { return FloorDiv(a + b - 1, b); }

Dim Mod(Dim a, Dim b) {
  if (a.is_constant() && b.is_constant()) return CheckedMod(a.value(), b.value());
  return a - b * FloorDiv(a, b);
}

Dim Min(Dim a, Dim b) {
  if (a.sum() == b.sum()) return {a.sum(), std::min(a.offset(), b.offset())};
  return Extremum(AtomKind::kMin, a, b);
}

Dim Max(Dim a, Dim b) {
  if (a.sum() == b.sum()) return {a.sum(), std::max(a.offset(), b.offset())};
  return Extremum(AtomKind::kMax, a, b);
}

Dim Product(std::span<const Dim> dims) {
  // Numbers go in last, so that their multiples of the partial products are never interned.
  Dim symbolic = 1;
  int64_t number = 1;
  for (const Dim dim : dims) {
    if (dim.is_constant()) {
      number = CheckedMul(number, dim.value());
    } else {
      symbolic *= dim;
    }
  }
  return symbolic * number;
}

bool AllConstant(std::span<const Dim> dims) { return std::ranges::all_of(dims, &Dim::is_constant); }

Ints ToInts(std::span<const Dim> constant_dims) {
  Ints sizes;
  for (const Dim dim : constant_dims) sizes.push_back(dim.value());
  return sizes;
}

Dims ToDims(std::span<const int64_t> sizes) { return {sizes.begin(), sizes.end()}; }

}  // namespace shapewright
