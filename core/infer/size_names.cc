#include "core/infer/size_names.h"

#include <algorithm>
#include <numeric>

#include "core/dims/polynomial.h"
#include "core/dims/substitute.h"

namespace shapewright {

std::string NameForDim(std::string_view tensor, int axis) {
  std::string name(tensor);
  const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
  std::ranges::replace_if(
      name, [&](char c) { return !is_digit(c) && ((c | 0x20) < 'a' || (c | 0x20) > 'z'); }, '_');
  if (name.empty() || is_digit(name[0])) name.insert(0, 1, '_');
  return name + "_" + std::to_string(axis);
}

std::string SizeNames::UnusedName(std::string name) const {
  while (pool->HasName(name) || known_.pool.HasName(name))
    name += "_" + std::to_string(facts.size());
  return name;
}

SizeNames::SizeNames(const Graph& graph, Knowledge& knowledge) : graph_(graph), known_(knowledge) {
  if (known_.pool.symbol_count() == 0) return;
  shown_.resize(known_.pool.symbol_count());
  natural_ranges.resize(shown_.size(),
                        {graph.shape_mode == ShapeMode::kClassic ? 1 : 0, Range::kNoHigh});
  is_definition.resize(known_.sizes.waiting().size());
  NameOwnSymbols();
  const auto lacks_name = [&](SymbolId symbol) {
    return !shown_[symbol] && !known_.sizes.IsBound(symbol);
  };
  bool any_lacks_name = false;
  for (SymbolId symbol = 0; symbol < shown_.size(); ++symbol) any_lacks_name |= lacks_name(symbol);
  if (any_lacks_name) {
    Define();
    NameDims(true);
    Define();
    NameDims(false);
  }
  for (SymbolId symbol = 0; symbol < shown_.size(); ++symbol) {
    const std::string name(known_.pool.NameOf(symbol));
    if (name.empty() || pool->HasName(name)) continue;
    const Dim value = Show(known_.pool.DimOf(symbol));
    pool->Alias(name, value);
    if (known_.sizes.KindOf(symbol) != SizeKind::kNamed) continue;
    symbols.push_back(name);
    bound_names.emplace_back(name, value);
  }
}

std::optional<SymbolId> SizeNames::NamelessIn(Dim resolved) const {
  if (TermsOf(resolved).size() != 1) return std::nullopt;
  const auto [step, atom] = TermsOf(resolved).front();
  if (step < 1 || atom->kind != AtomKind::kSymbol || shown_[atom->symbol]) return std::nullopt;
  return atom->symbol;
}

void SizeNames::Name(SymbolId symbol, Dim resolved, std::string name, Facts about) {
  const int64_t step = TermsOf(resolved).front().coefficient;
  const int64_t least = about.is_settled ? 1 : natural_ranges[symbol].low;
  natural_ranges[symbol] = Preimage({least, Range::kNoHigh}, step, resolved.offset());
  symbols.push_back(name);
  facts.push_back(about);
  in_order_.push_back(symbol);
  const SymbolId size = pool->AddSymbol({least, Range::kNoHigh}, std::move(name));
  shown_[symbol] = {pool->DimOf(size), step, resolved.offset()};
}

void SizeNames::NameOwnSymbols() {
  for (SymbolId symbol = 0; symbol < shown_.size(); ++symbol) {
    const std::string_view name = known_.pool.NameOf(symbol);
    if (name.empty()) continue;
    const Dim resolved = known_.sizes.Resolve(known_.pool.DimOf(symbol));
    const std::optional<SymbolId> nameless = NamelessIn(resolved);
    if (nameless && (*nameless == symbol || known_.pool.NameOf(*nameless).empty())) {
      Name(*nameless, resolved, std::string(name), {true, true});
    }
  }
}

// A size that only the graph speaks of takes its name from the first tensor that has it.
void SizeNames::NameDims(bool of_variables) {
  for (ValueId value = 0; value < graph_.value_count(); ++value) {
    if (graph_.node(graph_.ProducerOf(value)).is_variable() != of_variables) continue;
    int axis = 0;
    for (const Dim dim : known_.shapes.DimsOf(value)) {
      const Dim resolved = known_.sizes.Resolve(dim);
      if (const std::optional<SymbolId> symbol = NamelessIn(resolved)) {
        std::string name = UnusedName(NameForDim(graph_.NameOf(value), axis));
        Name(*symbol, resolved, std::move(name), {of_variables, false});
      }
      ++axis;
    }
  }
}

// An equation that waits although it gives a nameless symbol outright was too long to substitute.
void SizeNames::Define() {
  const auto& waiting = known_.sizes.waiting();
  std::vector<std::pair<SymbolId, size_t>> equations;  // By their newest symbol.
  for (size_t i = 0; i < waiting.size(); ++i) {
    const Clause& clause = waiting[i].clause;
    if (!waiting[i].is_active || is_definition[i] || clause.size() > 1) continue;
    if (clause[0].range.is_point()) equations.emplace_back(std::ranges::max(SymbolsOf(clause)), i);
  }
  std::ranges::sort(equations);
  for (const auto& [newest, index] : equations) {
    const Condition& equation = waiting[index].clause[0];
    const SymbolIds used = SymbolsOf(equation.dim);
    const auto lacks_name = [&](SymbolId symbol) { return !shown_[symbol]; };
    if (std::ranges::count_if(used, lacks_name) != 1) continue;
    const SymbolId symbol = *std::ranges::find_if(used, lacks_name);
    const Dim unknown = known_.pool.DimOf(symbol);
    const Dim sign = CoefficientOf(equation.dim, AtomOf(unknown), 1);
    const Dim value = unknown - sign * (equation.dim - equation.range.low);
    if ((sign != 1 && sign != -1) || Mentions(value, symbol)) continue;
    const Dim shown = Translate(value);
    const std::string name = UnusedName("size_" + std::to_string(definitions.size()));
    definitions.push_back({name, ToString(shown)});
    facts.push_back(FactsOf(shown));
    in_order_.push_back(symbol);
    shown_[symbol] = {pool->DimOf(pool->AddSymbol({0, Range::kNoHigh}, name))};
    natural_ranges[symbol] = RangeOf(value);
    is_definition[index] = true;
  }
}

const SizeNames::Shown& SizeNames::ShownAs(SymbolId symbol) {
  if (!shown_[symbol]) {
    Name(symbol, known_.pool.DimOf(symbol), UnusedName("open_" + std::to_string(facts.size())),
         {false, false});
  }
  return *shown_[symbol];
}

Dim SizeNames::Translate(Dim dim) {
  const auto value_of = [this](const Atom* atom) {
    const Shown& shown = ShownAs(atom->symbol);
    return FloorDiv(shown.size - shown.start, shown.step);
  };
  Dim total = dim.offset();
  for (const auto& [coefficient, atom] : TermsOf(dim)) {
    if (atom->kind != AtomKind::kSymbol) {
      total += Substitute(atom, value_of) * coefficient;
      continue;
    }
    // With H == 16 * k, 8 * k reads better as H // 2 than as 8 * (H // 16).
    const Shown& shown = ShownAs(atom->symbol);
    const int64_t common = std::gcd(coefficient, shown.step);
    total += FloorDiv(shown.size - shown.start, shown.step / common) * (coefficient / common);
  }
  return total;
}

Dim SizeNames::Show(Dim dim) {
  if (dim.is_constant()) return dim;
  const uint32_t id = dim.sum()->id;
  if (id >= by_sum_.size()) by_sum_.resize(known_.pool.sum_count());
  if (!by_sum_[id]) by_sum_[id] = Translate(known_.sizes.Simplify({dim.sum(), 0}));
  return *by_sum_[id] + dim.offset();
}

SizeNames::Facts SizeNames::FactsOf(Dim shown) const {
  Facts all = {true, true};
  for (const SymbolId symbol : SymbolsOf(shown)) {
    all = {all.is_input && facts[symbol].is_input, all.is_settled && facts[symbol].is_settled};
  }
  return all;
}

}  // namespace shapewright
