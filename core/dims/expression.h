#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "core/dims/dim.h"
#include "core/dims/range.h"

// The canonical form behind a symbolic Dim: a sum of multiples of atoms. A remainder is not an
// atom: `a % b` is `a - b * (a // b)`, which lets it cancel, and only printing folds it back.
namespace shapewright {

class DimPool;

enum class AtomKind : uint8_t { kSymbol, kProduct, kFloorDiv, kMin, kMax };

struct Atom {
  AtomKind kind = AtomKind::kSymbol;
  uint32_t id = 0;      // In order of creation, which is the order of terms and factors.
  uint32_t weight = 1;  // About how many names and operators it prints as.
  SymbolId symbol = 0;
  Dim left{};  // The operands of kFloorDiv, kMin and kMax.
  Dim right{};
  std::span<const Atom* const> factors{};  // Of kProduct: two or more, and none a product.
  const Sum* alone = nullptr;              // The sum of just this atom.
};

struct Term {
  int64_t coefficient;
  const Atom* atom;
  friend bool operator==(Term, Term) = default;
};

struct Sum {
  DimPool* pool = nullptr;
  std::span<const Term> terms{};  // One or more, none with a coefficient of zero.
  uint32_t id = 0;
  uint32_t weight = 0;
  mutable uint32_t range_epoch = 0;  // The pool's epoch when `range` was worked out.
  mutable Range range{};
};

using Terms = SmallVector<Term, 8>;
using Factors = SmallVector<const Atom*, 6>;
using SymbolIds = SmallVector<SymbolId, 6>;

inline std::span<const Term> TermsOf(Dim dim) {
  return dim.is_constant() ? std::span<const Term>() : dim.sum()->terms;
}
inline uint32_t WeightOf(Dim dim) { return dim.is_constant() ? 0 : dim.sum()->weight; }
inline Dim DimOf(const Atom* atom) { return {atom->alone, 0}; }
inline Dim DimOf(Term term) { return DimOf(term.atom) * term.coefficient; }
// The product of these, in order of their ids; 1 for none.
Dim DimOf(std::span<const Atom* const> factors);

// The atom, where the dim is exactly one; else null.
inline const Atom* AtomOf(Dim dim) {
  if (dim.is_constant() || dim.offset() != 0) return nullptr;
  const Atom* const first = dim.sum()->terms.front().atom;
  return first->alone == dim.sum() ? first : nullptr;
}
std::optional<SymbolId> SymbolOf(Dim dim);
// The factors of a product, or else the atom itself.
Factors FactorsOf(const Atom* atom);
// Adds the dim's symbols to `symbols`, each once.
void CollectSymbols(Dim dim, SymbolIds& symbols);
SymbolIds SymbolsOf(Dim dim);
bool Mentions(Dim dim, SymbolId symbol);
bool HasProduct(Dim dim);
// The greatest common divisor of the coefficients, leaving out the offset. Zero for a constant.
int64_t ContentOf(Dim dim);
// The dim without its offset, and with each coefficient divided by `divisor`, which divides them.
Dim DivideTerms(Dim dim, int64_t divisor);

}  // namespace shapewright
