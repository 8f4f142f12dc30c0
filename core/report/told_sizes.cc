#include "core/report/told_sizes.h"

#include <algorithm>

#include "core/dims/pool.h"

namespace shapewright {

ToldSizes::ToldSizes(const Graph& graph, const Inference& inference) {
  if (inference.complete) return;
  DimPool& pool = *inference.pool;
  for (SymbolId symbol = 0; symbol < pool.symbol_count(); ++symbol) {
    is_told_.push_back(inference.IsSettled(pool.DimOf(symbol)));
  }
  for (const VariableUse& variable : ListVariables(graph)) {
    if (variable.role != Role::kData) continue;
    for (const Dim dim : inference.ShapeOf(variable.value).value_or(std::span<const Dim>())) {
      for (const SymbolId symbol : SymbolsOf(dim)) is_told_[symbol] = true;
    }
  }
}

bool ToldSizes::Tells(Dim dim) const {
  return is_told_.empty() ||
         std::ranges::all_of(SymbolsOf(dim), [&](SymbolId symbol) { return is_told_[symbol]; });
}

}  // namespace shapewright
