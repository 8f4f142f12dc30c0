#include "core/dims/polynomial.h"

#include <algorithm>
#include <limits>
#include <numeric>

namespace shapewright {
namespace {

// By degree, then by the newest factor in which they differ. Multiplying both by the same atom
// keeps this order, which is why long division ends.
bool IsLower(Term a, Term b) {
  const Factors x = FactorsOf(a.atom);
  const Factors y = FactorsOf(b.atom);
  if (x.size() != y.size()) return x.size() < y.size();
  for (size_t i = x.size(); i-- > 0;) {
    if (x[i] != y[i]) return x[i]->id < y[i]->id;
  }
  return false;
}

Term LeadingTerm(Dim dim) { return *std::ranges::max_element(TermsOf(dim), IsLower); }

std::optional<Dim> DivideTerm(Term a, Term b) {
  if (a.coefficient % b.coefficient != 0) return std::nullopt;
  Factors left = FactorsOf(a.atom);
  for (const Atom* factor : FactorsOf(b.atom)) {
    const auto* const found = std::ranges::find(left, factor);
    if (found == left.end()) return std::nullopt;
    left.erase(found);
  }
  return DimOf(left) * (a.coefficient / b.coefficient);
}

int DegreeIn(Dim dim, const Atom* atom) {
  ptrdiff_t degree = 0;
  for (const Term& term : TermsOf(dim)) {
    degree = std::max(degree, std::ranges::count(FactorsOf(term.atom), atom));
  }
  return static_cast<int>(degree);
}

// The only `m*x + k` that can divide `dim` as often as x does its highest term: in (m*x + k)^d the
// top two coefficients are m^d and d*k*m^(d-1).
std::optional<Dim> LinearFactorIn(Dim dim, const Atom* atom) {
  if (CoefficientOf(dim, atom, 0) == 0) return DimOf(atom);
  const int degree = DegreeIn(dim, atom);
  const Dim top = CoefficientOf(dim, atom, degree);
  const Dim next = CoefficientOf(dim, atom, degree - 1);
  const auto lead = [](Dim d) { return d.is_constant() ? d.value() : LeadingTerm(d).coefficient; };
  int64_t scale = 0;
  if (next == 0 || __builtin_mul_overflow(lead(top), degree, &scale)) return std::nullopt;
  const int64_t common = std::gcd(scale, lead(next)) * (scale < 0 ? -1 : 1);
  return DimOf(atom) * (scale / common) + lead(next) / common;
}

int64_t WholeContentOf(Dim dim) {
  if (dim.offset() == std::numeric_limits<int64_t>::min()) ThrowOverflow();
  return std::gcd(ContentOf(dim), dim.offset());
}

Dim DivideWhole(Dim dim, int64_t divisor) {
  return DivideTerms(dim, divisor) + dim.offset() / divisor;
}

}  // namespace

Division DividePolynomials(Dim a, Dim b) {
  const Term divisor = LeadingTerm(b);
  Division division;
  while (!a.is_constant()) {
    const Term lead = LeadingTerm(a);
    if (const std::optional<Dim> part = DivideTerm(lead, divisor)) {
      division.quotient += *part;
      a -= *part * b;
    } else {
      division.remainder += DimOf(lead);
      a -= DimOf(lead);
    }
  }
  division.remainder += a;
  return division;
}

std::optional<Dim> DivideExactly(Dim a, Dim b) {
  if (b == 0) return std::nullopt;
  if (b.is_constant()) {
    if (WholeContentOf(a) % b.value() != 0) return std::nullopt;
    return DivideWhole(a, b.value());
  }
  const Term divisor = LeadingTerm(b);
  Dim quotient;
  while (!a.is_constant()) {
    const std::optional<Dim> part = DivideTerm(LeadingTerm(a), divisor);
    if (!part) return std::nullopt;
    quotient += *part;
    a -= *part * b;
  }
  return a == 0 ? std::optional(quotient) : std::nullopt;
}

Dim CoefficientOf(Dim dim, const Atom* atom, int power) {
  Dim coefficient = power == 0 ? dim.offset() : 0;
  for (const Term& term : TermsOf(dim)) {
    Factors others = FactorsOf(term.atom);
    if (std::ranges::count(others, atom) != power) continue;
    others.erase(std::remove(others.begin(), others.end(), atom), others.end());
    coefficient += DimOf(others) * term.coefficient;
  }
  return coefficient;
}

Factorization Factor(Dim dim) {
  if (dim.is_constant()) return {dim.value(), {}};
  Factorization result;
  result.constant = WholeContentOf(dim) * (LeadingTerm(dim).coefficient < 0 ? -1 : 1);
  dim = DivideWhole(dim, result.constant);
  for (const Atom* atom : FactorsOf(LeadingTerm(dim).atom)) {
    if (!HasProduct(dim)) break;
    const std::optional<Dim> factor = LinearFactorIn(dim, atom);
    if (const std::optional<Dim> rest = factor ? DivideExactly(dim, *factor) : std::nullopt) {
      result.factors.push_back(*factor);
      dim = *rest;
    }
  }
  result.factors.push_back(dim);
  return result;
}

void CancelCommonFactors(Dim& a, Dim& b) {
  if (const std::optional<Dim> quotient = DivideExactly(a, b)) {
    a = *quotient;
    b = 1;
    return;
  }
  const Factorization divisor = Factor(b);
  if (divisor.constant == 0) return;
  const int64_t common = std::gcd(WholeContentOf(a), divisor.constant);
  a = DivideWhole(a, common);
  b = divisor.constant / common;
  for (const Dim factor : divisor.factors) {
    if (const std::optional<Dim> quotient = DivideExactly(a, factor)) {
      a = *quotient;
    } else {
      b *= factor;
    }
  }
}

}  // namespace shapewright
