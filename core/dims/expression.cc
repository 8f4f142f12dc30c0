#include "core/dims/expression.h"

#include <algorithm>
#include <numeric>

#include "core/dims/pool.h"

namespace shapewright {

Dim DimOf(std::span<const Atom* const> factors) {
  if (factors.empty()) return 1;
  return DimOf(factors.size() == 1 ? factors[0] : factors[0]->alone->pool->Intern(factors));
}

std::optional<SymbolId> SymbolOf(Dim dim) {
  const Atom* const atom = AtomOf(dim);
  if (atom == nullptr || atom->kind != AtomKind::kSymbol) return std::nullopt;
  return atom->symbol;
}

Factors FactorsOf(const Atom* atom) {
  return atom->kind == AtomKind::kProduct ? Factors(atom->factors) : Factors{atom};
}

void CollectSymbols(Dim dim, SymbolIds& symbols) {
  for (const Term& term : TermsOf(dim)) {
    const Atom& atom = *term.atom;
    if (atom.kind == AtomKind::kSymbol) {
      if (std::ranges::find(symbols, atom.symbol) == symbols.end()) symbols.push_back(atom.symbol);
      continue;
    }
    CollectSymbols(atom.left, symbols);
    CollectSymbols(atom.right, symbols);
    for (const Atom* factor : atom.factors) CollectSymbols(DimOf(factor), symbols);
  }
}

SymbolIds SymbolsOf(Dim dim) {
  SymbolIds symbols;
  CollectSymbols(dim, symbols);
  return symbols;
}

bool Mentions(Dim dim, SymbolId symbol) {
  const SymbolIds symbols = SymbolsOf(dim);
  return std::ranges::find(symbols, symbol) != symbols.end();
}

bool HasProduct(Dim dim) {
  return std::ranges::any_of(TermsOf(dim),
                             [](Term term) { return term.atom->kind == AtomKind::kProduct; });
}

int64_t ContentOf(Dim dim) {
  int64_t content = 0;
  for (const Term& term : TermsOf(dim)) content = std::gcd(content, term.coefficient);
  return content;
}

Dim DivideTerms(Dim dim, int64_t divisor) {
  if (dim.is_constant() || divisor == 1) return {dim.sum(), 0};
  Terms terms(dim.sum()->terms);
  for (Term& term : terms) term.coefficient /= divisor;
  return {dim.sum()->pool->Intern(terms), 0};
}

}  // namespace shapewright
