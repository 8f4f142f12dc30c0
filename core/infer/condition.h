#pragma once

#include <optional>

#include "core/dims/dim.h"
#include "core/dims/expression.h"
#include "core/dims/range.h"

namespace shapewright {

// "`dim` lies in `range`", which covers ==, <= and >=.
struct Condition {
  Dim dim;
  Range range;
  friend bool operator==(const Condition&, const Condition&) = default;
};

// Holds where any one of its conditions does.
using Clause = SmallVector<Condition, 2>;

inline Condition EqualCondition(Dim a, Dim b) { return {a - b, {0, 0}}; }
inline Condition AtLeastCondition(Dim a, Dim b) { return {a - b, {0, Range::kNoHigh}}; }

// The same condition in its simplest form. A symbolic dim then has no offset, no common factor, a
// positive first coefficient, and is not just a quotient by a number. One that the ranges of the
// symbols decide has a constant dim.
Condition Normalize(Condition condition);

// Of a condition whose dim is constant; else nullopt.
inline std::optional<bool> TruthOf(const Condition& condition) {
  if (!condition.dim.is_constant()) return std::nullopt;
  return condition.range.Contains(condition.dim.value());
}

SymbolIds SymbolsOf(const Clause& clause);

}  // namespace shapewright
