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
  mutable const Sum* alone = nullptr;      // The sum of just this atom, once it has been needed.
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
inline uint32_t WeightOf(Dim dim) { return dim.is_constant() ? 1 : dim.sum()->weight; }

// The atom, where the dim is exactly one; else null.
const Atom* AtomOf(Dim dim);
std::optional<SymbolId> SymbolOf(Dim dim);
// The factors of a product, or else the atom itself.
Factors FactorsOf(const Atom* atom);
// Adds the dim's symbols to `symbols`, each once.
void CollectSymbols(Dim dim, SymbolIds& symbols);
// The greatest common divisor of the coefficients, leaving out the offset. Zero for a constant.
int64_t ContentOf(Dim dim);

// a / b, where b divides a as a polynomial.
std::optional<Dim> DivideExactly(Dim a, Dim b);

}  // namespace shapewright
