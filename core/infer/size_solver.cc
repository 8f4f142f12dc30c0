#include "core/infer/size_solver.h"

#include <algorithm>
#include <utility>

#include "core/dims/substitute.h"
#include "core/infer/lighten.h"

// The solver's store: bindings, ranges and waiting clauses. size_tactics.cc reduces a clause to
// them.
namespace shapewright {
namespace {

// Only the latest are tried, which keeps the cost of a dim constant.
constexpr size_t kMostEquationsTried = 8;

constexpr size_t kMostSearched = 32;

bool IsEquation(const Clause& clause) { return clause.size() == 1 && clause[0].range.is_point(); }

}  // namespace

SizeSolver::SymbolState& SizeSolver::StateOf(SymbolId symbol) {
  if (symbol >= symbols_.size()) symbols_.resize(pool_.symbol_count());
  return symbols_[symbol];
}

Dim SizeSolver::AddSymbol(SizeKind kind, Range range, std::string name) {
  const SymbolId symbol = pool_.AddSymbol(range, std::move(name));
  StateOf(symbol).kind = kind;
  return pool_.DimOf(symbol);
}

Dim SizeSolver::AddUnknown(Range range) {
  if (spare_.empty()) {
    unknowns_.push_back(*SymbolOf(AddSymbol(SizeKind::kInternal, range)));
  } else {
    unknowns_.push_back(spare_.back());
    spare_.pop_back();
    symbols_[unknowns_.back()].binding.reset();
    pool_.Reuse(unknowns_.back(), range);
    ++version_;
  }
  return pool_.DimOf(unknowns_.back());
}

bool SizeSolver::AreOnlyUnknownsBound() const {
  return changes_ == unknowns_.size() && std::ranges::all_of(unknowns_, [&](SymbolId symbol) {
           return IsBound(symbol) && symbols_[symbol].watchers.empty();
         });
}

bool SizeSolver::BindAtOnce(Dim a, Dim b) {
  const std::optional<SymbolId> symbol = SymbolOf(b);
  if (!symbol || unknowns_.size() > kMostSearched || IsBound(*symbol)) return false;
  if (std::ranges::find(unknowns_, *symbol) == unknowns_.end()) return false;
  a = Resolve(a);
  if (WeightOf(a) > kMaxWeight || Mentions(a, *symbol)) return false;
  if (!pool_.RangeOf(*symbol).Contains(RangeOf(a))) return false;
  Bind(*symbol, a);
  return true;
}

SizeKind SizeSolver::KindOf(SymbolId symbol) const {
  return symbol < symbols_.size() ? symbols_[symbol].kind : SizeKind::kNamed;
}

bool SizeSolver::IsBound(SymbolId symbol) const {
  return symbol < symbols_.size() && symbols_[symbol].binding.has_value();
}

Dim SizeSolver::SubstituteBindings(Dim dim) {
  return Substitute(dim, [this](const Atom* atom) {
    return IsBound(atom->symbol) ? *symbols_[atom->symbol].binding : DimOf(atom);
  });
}

Dim SizeSolver::ResolveSymbolic(Dim dim) {
  const uint32_t id = dim.sum()->id;
  if (id >= resolved_.size()) resolved_.resize(2 * pool_.sum_count());
  if (resolved_[id].version != version_) {
    const auto value_of = [this](const Atom* atom) {
      if (IsBound(atom->symbol)) RefreshBinding(atom->symbol);
      return IsBound(atom->symbol) ? *symbols_[atom->symbol].binding : DimOf(atom);
    };
    resolved_[id] = {Substitute(Dim(dim.sum(), 0), value_of), version_};
  }
  return resolved_[id].dim + dim.offset();
}

// Chains of bindings can be as long as the graph, so this keeps its own stack.
void SizeSolver::RefreshBinding(SymbolId symbol) {
  const auto is_stale = [this](SymbolId s) {
    return IsBound(s) && !symbols_[s].binding->is_constant() && symbols_[s].resolved_at != version_;
  };
  SymbolIds stack = {symbol};
  while (!stack.empty()) {
    const SymbolId top = stack.back();
    if (!is_stale(top)) {
      stack.pop_back();
      continue;
    }
    SymbolState& state = symbols_[top];
    const size_t depth = stack.size();
    for (const SymbolId inner : SymbolsOf(*state.binding)) {
      if (is_stale(inner)) stack.push_back(inner);
    }
    if (stack.size() > depth) continue;
    state.binding = SubstituteBindings(*state.binding);
    state.resolved_at = version_;
    if (WeightOf(*state.binding) > kMaxWeight) {
      unbound_.push_back({{EqualCondition(pool_.DimOf(top), *state.binding)}, kNoTag});
      state.binding.reset();
    }
  }
}

Dim SizeSolver::Reduce(Dim dim) {
  const size_t first = equations_.size() - std::min(equations_.size(), kMostEquationsTried);
  for (size_t i = first; i < equations_.size() && !dim.is_constant(); ++i) {
    const Condition& equation = waiting_[equations_[i]].clause[0];
    const Dim lighter = Lighten(dim, equation.dim - equation.range.low);
    if (lighter != dim) dim = Resolve(lighter);
  }
  return dim;
}

std::optional<bool> SizeSolver::DecideNormal(const Condition& condition) const {
  if (condition.dim.is_constant()) return TruthOf(condition);
  const auto [first, last] = waiting_on_.equal_range(condition.dim.sum());
  for (auto entry = first; entry != last; ++entry) {
    const Clause& known = waiting_[entry->second].clause;
    if (known.size() != 1) continue;
    if (condition.range.Contains(known[0].range)) return true;
    if (Intersect(condition.range, known[0].range).empty()) return false;
  }
  return std::nullopt;
}

std::optional<bool> SizeSolver::Decide(const Condition& condition,
                                       std::optional<uint32_t> listener) {
  const Condition normal = Normalize({Simplify(condition.dim), condition.range});
  if (const std::optional<bool> truth = DecideNormal(normal)) return truth;
  if (listener) {
    for (const SymbolId symbol : SymbolsOf(normal.dim)) {
      StateOf(symbol).watchers.push_back({*listener, true});
    }
  }
  return std::nullopt;
}

SizeSolver::Outcome SizeSolver::State(const Clause& clause, uint32_t tag) {
  // Most of what rules state follows from the ranges, which hold for bound symbols too.
  for (const Condition& condition : clause) {
    if (condition.range.Contains(RangeOf(condition.dim))) return Outcome::kAbsorbed;
  }
  const size_t waiting_before = waiting_.size();
  if (!Solve({clause, tag})) return Outcome::kFails;
  return waiting_.size() > waiting_before ? Outcome::kWaits : Outcome::kAbsorbed;
}

bool SizeSolver::Narrow(SymbolId symbol, Range range) {
  range = Intersect(range, pool_.RangeOf(symbol));
  if (range.empty()) return false;
  if (range.is_point()) {
    Bind(symbol, range.low);
    return true;
  }
  pool_.Narrow(symbol, range);
  ++version_;
  has_news_for_dims_ = true;
  MarkNarrowed(symbol);
  return true;
}

void SizeSolver::MarkNarrowed(SymbolId symbol) {
  if (!std::exchange(StateOf(symbol).is_narrowed, true)) narrowed_.push_back(symbol);
}

void SizeSolver::Bind(SymbolId symbol, Dim value) {
  StateOf(symbol).binding = value;
  ++changes_;
  ++version_;
  has_news_for_dims_ = true;
  if (!symbols_[symbol].watchers.empty()) bound_.push_back(symbol);
}

void SizeSolver::Wait(Waiting work) {
  const Sum* const key = work.clause[0].dim.sum();
  const auto [first, last] = waiting_on_.equal_range(key);
  for (auto entry = first; entry != last; ++entry) {
    if (waiting_[entry->second].clause == work.clause) return;
  }
  const auto index = static_cast<uint32_t>(waiting_.size());
  waiting_on_.emplace(key, index);
  if (IsEquation(work.clause) && WeightOf(work.clause[0].dim) <= kMaxWeight) {
    equations_.push_back(index);
    // It may shorten the clauses that were there before it.
    if (std::exchange(work.announced, work.clause[0]) != work.clause[0]) {
      for (const SymbolId symbol : SymbolsOf(work.clause)) MarkNarrowed(symbol);
    }
  }
  for (const SymbolId symbol : SymbolsOf(work.clause)) {
    StateOf(symbol).watchers.push_back({index, false});
  }
  work.is_active = true;
  ++changes_;
  waiting_.push_back(std::move(work));
}

void SizeSolver::Retire(uint32_t index) {
  Waiting& work = waiting_[index];
  work.is_active = false;
  auto entry = waiting_on_.equal_range(work.clause[0].dim.sum()).first;
  while (entry->second != index) ++entry;
  waiting_on_.erase(entry);
  const auto equation = std::ranges::lower_bound(equations_, index);
  if (equation != equations_.end() && *equation == index) equations_.erase(equation);
}

SizeSolver::News SizeSolver::Propagate(bool thoroughly) {
  News news;
  const auto retry = [&](Waiting work) {
    const uint32_t tag = work.tag;
    if (!Solve(std::move(work))) news.failed_tags.push_back(tag);
  };
  while (!bound_.empty() || !unbound_.empty() || (thoroughly && !narrowed_.empty())) {
    for (Waiting& work : std::exchange(unbound_, {})) retry(std::move(work));
    for (const SymbolId symbol :
         std::exchange(bound_.empty() && thoroughly ? narrowed_ : bound_, {})) {
      symbols_[symbol].is_narrowed = false;
      for (const Watcher watcher : std::exchange(symbols_[symbol].watchers, {})) {
        if (watcher.is_listener) {
          news.woken.push_back(watcher.index);
        } else if (waiting_[watcher.index].is_active) {
          Retire(watcher.index);
          retry(waiting_[watcher.index]);
        }
      }
    }
  }
  KeepUnknowns();
  return news;
}

}  // namespace shapewright
