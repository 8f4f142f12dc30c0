#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/dims/pool.h"
#include "core/infer/condition.h"

namespace shapewright {

// Of two symbols that are equal, the one that comes first here is kept.
enum class SizeKind : uint8_t {
  kNamed,     // The user named it.
  kOpen,      // A dim of an input that the user left open.
  kInternal,  // Any other unknown.
};

// Solves clauses over integer symbols. Each is kept whole, as a binding of a symbol, a range or a
// clause that waits; together these hold exactly where all that was stated does.
class SizeSolver {
 public:
  // A clause that could not be reduced further, and the number that it was stated with.
  struct Waiting {
    Clause clause;
    uint32_t tag = 0;
    bool is_active = true;
    uint8_t narrowings = 0;
    Condition announced{};  // The equation as the other clauses have last been shown it.
  };

  // What happened since the last call of `Propagate`.
  struct News {
    std::vector<uint32_t> failed_tags;  // Of waiting clauses that can no longer hold.
    std::vector<uint32_t> woken;        // Listeners whose symbols have changed.
  };

  // An expression heavier than this is never substituted for a symbol.
  static constexpr uint32_t kMaxWeight = 64;

  // The tag of a clause that only restates a binding.
  static constexpr uint32_t kNoTag = UINT32_MAX;

  explicit SizeSolver(DimPool& pool) : pool_(pool) {}

  Dim AddSymbol(SizeKind kind, Range range, std::string name = "");
  // An internal symbol that `Reclaim` may take back.
  Dim AddUnknown(Range range);
  // Backward flow makes a symbol for each dim and binds it at once. If that is all that happened
  // since the last call, has `resolve_uses` rid the caller's dims of them, and keeps them for
  // reuse.
  void Reclaim(const auto& resolve_uses) {
    if (!unknowns_.empty() && AreOnlyUnknownsBound()) {
      resolve_uses();
      if (AreOnlyUnknownsBound()) spare_.insert(spare_.end(), unknowns_.rbegin(), unknowns_.rend());
    }
    KeepUnknowns();
  }
  void KeepUnknowns() {
    unknowns_.clear();
    changes_ = 0;
  }
  // Symbols that the pool made by name are kNamed.
  SizeKind KindOf(SymbolId symbol) const;
  bool IsBound(SymbolId symbol) const;

  // The dim in terms of symbols that are not bound.
  Dim Resolve(Dim dim) {
    return dim.is_constant() || !has_news_for_dims_ ? dim : ResolveSymbolic(dim);
  }
  // As Resolve, and shortened with the help of waiting equations.
  Dim Simplify(Dim dim) { return equations_.empty() ? Resolve(dim) : Reduce(Resolve(dim)); }

  // Nullopt while the answer is open; `listener` is then woken when it may have changed.
  std::optional<bool> Decide(const Condition& condition, std::optional<uint32_t> listener = {});

  // Binds an unknown that has just been made, if that is all there is to stating `a == b`.
  bool BindAtOnce(Dim a, Dim b);
  enum class Outcome : uint8_t { kAbsorbed, kWaits, kFails };
  // A clause that waits keeps `tag`, to be reported with should it fail later.
  Outcome State(const Clause& clause, uint32_t tag);

  // Looks again at the clauses whose symbols were bound, and if `thoroughly` also at those whose
  // symbols were only narrowed, which in a deep network happens at every layer.
  News Propagate(bool thoroughly);
  bool has_bindings_to_propagate() const { return !bound_.empty(); }

  const std::vector<Waiting>& waiting() const { return waiting_; }

 private:
  struct Watcher {
    uint32_t index;  // Into `waiting_`, or a listener.
    bool is_listener;
  };
  struct SymbolState {
    SizeKind kind = SizeKind::kNamed;
    bool is_narrowed = false;
    uint32_t resolved_at = 0;  // The version at which `binding` was last brought up to date.
    std::optional<Dim> binding;
    std::vector<Watcher> watchers;
  };

  struct Resolved {
    Dim dim;
    uint32_t version = 0;
  };

  SymbolState& StateOf(SymbolId symbol);
  bool AreOnlyUnknownsBound() const;
  Dim ResolveSymbolic(Dim dim);
  Dim SubstituteBindings(Dim dim);
  void RefreshBinding(SymbolId symbol);
  Dim Reduce(Dim dim);

  std::optional<bool> DecideNormal(const Condition& condition) const;

  // False where the clause cannot hold.
  bool Solve(Waiting work);
  // Drops what is false. Nullopt where the clause is true.
  std::optional<Clause> Prepare(const Clause& clause);
  void MergeWithWaiting(Condition& condition);
  // Each of these gives nullopt where it can do nothing, and else whether the clause can hold.
  std::optional<bool> SplitExtremum(const Waiting& work);
  std::optional<bool> Eliminate(Dim zero, uint32_t tag);
  std::optional<bool> NarrowSymbols(Waiting& work);
  std::optional<bool> Sieve(const Clause& clause, SymbolId symbol);
  // False where the clauses cannot all hold.
  bool TrimSpans(SymbolId symbol);

  bool Narrow(SymbolId symbol, Range range);
  void MarkNarrowed(SymbolId symbol);
  void Bind(SymbolId symbol, Dim value);
  void Wait(Waiting work);
  void Retire(uint32_t index);

  DimPool& pool_;
  std::vector<SymbolState> symbols_;
  std::vector<Resolved> resolved_;  // By the id of a sum. Many layers share each formula.
  std::vector<Waiting> waiting_;
  std::unordered_multimap<const Sum*, uint32_t> waiting_on_;  // By the clause's first dim.
  std::vector<uint32_t> equations_;                           // The waiting `dim == number`s.
  std::vector<SymbolId> bound_;
  std::vector<SymbolId> narrowed_;
  std::vector<Waiting> unbound_;    // Bindings that grew too heavy, to be kept as equations.
  std::vector<SymbolId> unknowns_;  // Made since the last Reclaim...
  size_t changes_ = 0;              // ...and the bindings and waiting clauses since then.
  std::vector<SymbolId> spare_;
  uint32_t version_ = 1;            // Grows whenever a binding or a range changes.
  bool has_news_for_dims_ = false;  // Until a symbol changes, every dim is resolved as it is.
};

}  // namespace shapewright
