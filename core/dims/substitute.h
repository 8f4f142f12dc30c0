#pragma once

#include "core/dims/dim.h"
#include "core/dims/expression.h"
#include "core/dims/range.h"

namespace shapewright {

// `dim` with each symbol replaced by `value_of(const Atom*)`, and simplified under today's ranges.
// The values may be numbers, dims of the same pool, or all of another.
template <class ValueOf>
Dim Substitute(Dim dim, const ValueOf& value_of);

template <class ValueOf>
Dim Substitute(const Atom* atom, const ValueOf& value_of) {
  if (atom->kind == AtomKind::kSymbol) return value_of(atom);
  if (atom->kind == AtomKind::kProduct) {
    Dims values;
    bool changed = false;
    for (const Atom* factor : atom->factors) {
      values.push_back(Substitute(factor, value_of));
      changed = changed || values.back() != DimOf(factor);
    }
    return changed ? Product(values) : DimOf(atom);
  }
  const Dim left = Substitute(atom->left, value_of);
  const Dim right = Substitute(atom->right, value_of);
  if (atom->kind == AtomKind::kMin) return Min(left, right);
  if (atom->kind == AtomKind::kMax) return Max(left, right);
  const bool is_stale =
      left != atom->left || right != atom->right || RangeOf(DimOf(atom)).is_point();
  return is_stale ? FloorDiv(left, right) : DimOf(atom);
}

template <class ValueOf>
Dim Substitute(Dim dim, const ValueOf& value_of) {
  const std::span<const Term> terms = TermsOf(dim);
  Dims values;
  bool changed = false;
  for (const Term& term : terms) {
    values.push_back(Substitute(term.atom, value_of));
    changed = changed || values.back() != DimOf(term.atom);
  }
  if (!changed) return dim;
  Dim total = dim.offset();
  for (size_t i = 0; i < terms.size(); ++i) total += values[i] * terms[i].coefficient;
  return total;
}

}  // namespace shapewright
