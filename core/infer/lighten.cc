#include "core/infer/lighten.h"

#include <algorithm>

#include "core/dims/expression.h"
#include "core/dims/polynomial.h"

namespace shapewright {
namespace {

Dim LightenInside(const Atom* atom, Dim zero) {
  if (atom->kind == AtomKind::kSymbol) return DimOf(atom);
  if (atom->kind == AtomKind::kProduct) {
    Dims factors;
    for (const Atom* factor : atom->factors) factors.push_back(LightenInside(factor, zero));
    return Product(factors);
  }
  const Dim left = Lighten(atom->left, zero);
  const Dim right = Lighten(atom->right, zero);
  if ((left == atom->left && right == atom->right) || right == 0) return DimOf(atom);
  if (atom->kind == AtomKind::kFloorDiv) return FloorDiv(left, right);
  return atom->kind == AtomKind::kMin ? Min(left, right) : Max(left, right);
}

}  // namespace

Dim Lighten(Dim dim, Dim zero) {
  Dim best = dim;
  const auto consider = [&](Dim other) { best = WeightOf(other) < WeightOf(best) ? other : best; };
  for (const Term& known : TermsOf(zero)) {
    const auto terms = TermsOf(dim);
    const auto like = std::ranges::find(terms, known.atom, &Term::atom);
    if (like != terms.end() && like->coefficient % known.coefficient == 0) {
      consider(dim - zero * (like->coefficient / known.coefficient));
    }
  }
  if (HasProduct(best)) consider(DividePolynomials(dim, zero).remainder);
  Dim deeper = best.offset();
  for (const Term& term : TermsOf(best))
    deeper += LightenInside(term.atom, zero) * term.coefficient;
  consider(deeper);
  return best;
}

}  // namespace shapewright
