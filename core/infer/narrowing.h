#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/infer/condition.h"

// What clauses say about a single symbol.
namespace shapewright {

// A part of `range` outside which the symbol cannot satisfy the clause, whatever values other
// symbols take. Empty where it never can.
Range Hull(const Clause& clause, SymbolId symbol, Range range);

// The following take clauses that mention no other symbol.

bool HoldsAt(const Clause& clause, int64_t value);

// True only where the clause holds for every value in `range`.
bool HoldsThroughout(const Clause& clause, Range range);

// The values in a range that satisfy some clauses, in order: all of them, or with a period, those
// of the first period.
struct Solutions {
  std::vector<int64_t> values;
  int64_t period = 0;
  bool is_exact = true;  // False where some clauses could not be taken into account.
};
// Nullopt where the range is too wide to list and no clause is periodic.
std::optional<Solutions> ListSolutions(std::span<const Clause> clauses, Range range);

}  // namespace shapewright
