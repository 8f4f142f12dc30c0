#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/dims/pool.h"
#include "core/infer/inference.h"
#include "core/infer/solving_relations.h"

namespace shapewright {

// "data_0": a Python identifier.
std::string NameForDim(std::string_view tensor, int axis);

// Puts the solver's symbols, many of which are its own devices, in the user's terms. Shown dims
// live in a pool of their own, in which every symbol has a name.
class SizeNames {
 public:
  // The solver's symbol k is known to the user through `size == step * k + start`.
  struct Shown {
    Dim size;
    int64_t step = 1;
    int64_t start = 0;
  };
  struct Facts {
    bool is_input;    // It is a dim of some variable, or is defined by such dims.
    bool is_settled;  // The caller named it or left it open, or it is defined by such sizes.
  };

  SizeNames(const Graph& graph, Knowledge& knowledge);

  // A dim of the solver, as the user sees it.
  Dim Show(Dim dim);
  // As Show, for a dim that is resolved and must not be shortened by what waits.
  Dim Translate(Dim dim);
  const Shown& ShownAs(SymbolId symbol);
  // The solver's symbols that have been shown so far, by shown symbol.
  std::vector<SymbolId> in_order() const { return in_order_; }
  // Of a shown dim.
  Facts FactsOf(Dim shown) const;

  std::shared_ptr<DimPool> pool = std::make_shared<DimPool>();
  std::vector<Facts> facts;  // By shown symbol.
  std::vector<std::string> symbols;
  std::vector<Definition> definitions;
  // Named sizes that turned out to be a number or an expression in others.
  std::vector<std::pair<std::string, Dim>> bound_names;
  // The waiting clauses that became definitions, by index, and the range that each symbol has
  // anyway.
  std::vector<bool> is_definition;
  std::vector<Range> natural_ranges;

 private:
  // Where the dim is `step * k + start` for a symbol k that has no name yet: that symbol.
  std::optional<SymbolId> NamelessIn(Dim resolved) const;
  void Name(SymbolId symbol, Dim resolved, std::string name, Facts about);
  std::string UnusedName(std::string name) const;
  void NameOwnSymbols();
  void NameDims(bool of_variables);
  void Define();

  const Graph& graph_;
  Knowledge& known_;
  std::vector<std::optional<Shown>> shown_;  // By the solver's symbol.
  std::vector<SymbolId> in_order_;
  std::vector<std::optional<Dim>> by_sum_;  // What Show has worked out.
};

}  // namespace shapewright
