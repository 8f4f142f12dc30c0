#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/dims/dim.h"
#include "core/dims/expression.h"
#include "core/dims/range.h"

namespace shapewright {

// Owns symbols and interns the expressions over them, so that equal forms are equal pointers. Dims
// of different pools must not meet. For one thread at a time.
class DimPool {
 public:
  DimPool();
  DimPool(const DimPool&) = delete;
  DimPool& operator=(const DimPool&) = delete;
  ~DimPool();

  // The size called `name`. On first use it is a new symbol, which is at least 1.
  Dim Named(std::string_view name);
  // Reads what ToString(Dim) writes: integers, names, + - * // %, parentheses, min and max. Throws
  // std::invalid_argument.
  Dim Parse(std::string_view text);
  bool HasName(std::string_view name) const { return by_name_.contains(name); }
  // Makes `Named(name)` give `value`, without changing how anything prints.
  void Alias(std::string name, Dim value) { by_name_.emplace(std::move(name), value); }

  // A name, if there is one, must be new.
  SymbolId AddSymbol(Range range, std::string name = "");
  size_t symbol_count() const { return symbols_.size(); }
  Dim DimOf(SymbolId symbol) { return DimOf(symbols_[symbol].atom); }
  std::string_view NameOf(SymbolId symbol) const { return symbols_[symbol].name; }

  // Expressions are simplified on the strength of these, so a range may only ever shrink.
  Range RangeOf(SymbolId symbol) const { return symbols_[symbol].range; }
  void Narrow(SymbolId symbol, Range range);
  // Starts the symbol afresh. No dim that is still in use may hold it.
  void Reuse(SymbolId symbol, Range range);
  // Changes whenever a range does.
  uint32_t epoch() const { return epoch_; }

  // Interning, for the arithmetic. Terms and factors are in order of their atoms' ids.
  const Sum* Intern(std::span<const Term> terms);
  const Atom* Intern(AtomKind kind, Dim left, Dim right);
  const Atom* Intern(std::span<const Atom* const> factors);
  Dim DimOf(const Atom* atom) { return {atom->alone, 0}; }
  size_t sum_count() const { return sum_count_; }

 private:
  struct SymbolEntry {
    Range range;
    const Atom* atom;
    std::string_view name;
  };
  struct Storage;

  const Atom* AddAtom(Atom atom);
  const Sum* AddSum(std::span<const Term> terms);
  Storage& storage();

  std::unique_ptr<Storage> storage_;  // Made on first use: most concrete graphs never need it.
  std::vector<SymbolEntry> symbols_;
  std::map<std::string, Dim, std::less<>> by_name_;
  uint32_t atom_count_ = 0;
  uint32_t sum_count_ = 0;
  uint32_t epoch_ = 1;
};

}  // namespace shapewright
