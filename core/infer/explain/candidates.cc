#include "core/infer/explain/candidates.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "core/dims/substitute.h"
#include "core/infer/explain/habits.h"
#include "core/infer/narrowing.h"

namespace shapewright {
namespace {

constexpr size_t kValuesPerUnknown = 3;
constexpr int64_t kFarthestScanned = 256;
constexpr double kCostPerSuspect = 0.004;  // Among equals, the nearer layer comes first.
constexpr double kCostPerValue = 0.15;

constexpr double kWorthOfOmission =
    0.4;  // People forget an argument more often than they mistype it.

double CostOf(const Knob& knob, const Ints& sizes) {
  double doublings = 0;
  for (size_t i = 0; i < sizes.size() && knob.cost_per_doubling > 0; ++i) {
    doublings = std::max(doublings, std::abs(std::log2(static_cast<double>(sizes[i]) /
                                                       static_cast<double>(knob.sizes[i]))));
  }
  return knob.cost + knob.cost_per_doubling * doublings;
}

// The values of a knob's size, nearest to `current` first, for which clauses on it alone hold.
Ints NearestValues(const Goal& goal, SymbolId unknown, int64_t current, Range range) {
  for (const Clause& clause : goal) {
    if (!range.empty()) range = Hull(clause, unknown, range);
  }
  Ints values;
  if (range.empty()) return values;
  const int64_t start = std::clamp(current, range.low, range.high);
  for (int64_t step = 0; step < 2 * kFarthestScanned && values.size() < kValuesPerUnknown; ++step) {
    const int64_t value = start + (step % 2 == 0 ? -step / 2 : step / 2 + 1);
    const auto holds = [&](const Clause& clause) { return HoldsAt(clause, value); };
    if (range.Contains(value) && std::ranges::all_of(goal, holds)) values.push_back(value);
    if (step / 2 > range.high - range.low) break;
  }
  return values;
}

// Finds new sizes for one knob, whose sizes are the first knob symbols.
class KnobSolver {
 public:
  KnobSolver(Tracer& tracer, const Knob& knob) : tracer_(tracer), knob_(knob) {}

  std::vector<Ints> Solve(const Goal& goal) {
    const auto mentions = [](size_t least) {
      return [least](const Clause& clause) { return SymbolsOf(clause).size() >= least; };
    };
    if (goal.empty() || !std::ranges::all_of(goal, mentions(1))) return {};
    if (std::ranges::none_of(goal, mentions(2))) {
      SolveApart(goal);
    } else {
      for (size_t i = 0; i < knob_.sizes.size(); ++i)
        SolveTied(goal, [i](size_t j) { return j == i; });
    }
    // A square kernel is likely meant to stay square.
    if (knob_.sizes.size() > 1 &&
        std::ranges::count(knob_.sizes, knob_.sizes[0]) == std::ssize(knob_.sizes)) {
      SolveTied(goal, [](size_t /*position*/) { return true; });
    }
    return std::move(solutions_);
  }

 private:
  SymbolId SymbolAt(size_t position) { return *SymbolOf(tracer_.KnobSymbol(position)); }

  void Add(const Ints& sizes) {
    if (sizes != knob_.sizes && std::ranges::find(solutions_, sizes) == solutions_.end())
      solutions_.push_back(sizes);
  }

  void SolveApart(const Goal& goal) {
    std::vector<Ints> choices;
    for (size_t i = 0; i < knob_.sizes.size(); ++i) {
      Goal own = goal;
      std::erase_if(own, [&](const Clause& clause) { return SymbolsOf(clause)[0] != SymbolAt(i); });
      const int64_t current = knob_.sizes[i];
      const bool stays =
          std::ranges::all_of(own, [&](const Clause& clause) { return HoldsAt(clause, current); });
      choices.push_back(stays
                            ? Ints{current}
                            : NearestValues(own, SymbolAt(i), current, {knob_.least, knob_.most}));
      if (choices.back().empty()) return;
    }
    for (size_t rank = 0; rank < kValuesPerUnknown; ++rank) {
      Ints sizes;
      for (const Ints& values : choices) sizes.push_back(values[std::min(rank, values.size() - 1)]);
      Add(sizes);
    }
  }

  // The chosen sizes take one value, and the others stay.
  void SolveTied(Goal goal, auto is_chosen) {
    size_t first = 0;
    while (!is_chosen(first)) ++first;
    if (knob_.sizes[first] < knob_.least) return;
    const auto value_of = [&](const Atom* atom) {
      const size_t position = tracer_.MeaningOf(atom->symbol).index;
      return is_chosen(position) ? tracer_.KnobSymbol(first) : Dim(knob_.sizes[position]);
    };
    for (Clause& clause : goal) {
      for (Condition& condition : clause) condition.dim = Substitute(condition.dim, value_of);
    }
    for (const int64_t value :
         NearestValues(goal, SymbolAt(first), knob_.sizes[first], {knob_.least, knob_.most})) {
      Ints sizes = knob_.sizes;
      for (size_t i = 0; i < sizes.size(); ++i) sizes[i] = is_chosen(i) ? value : sizes[i];
      Add(sizes);
    }
  }

  Tracer& tracer_;
  const Knob& knob_;
  std::vector<Ints> solutions_;
};

class CandidateSearch {
 public:
  CandidateSearch(Tracer& tracer, const Failure& failure, const ConflictWalk& walk,
                  EditSites& edit_sites)
      : tracer_(tracer), failure_(failure), walk_(walk), edit_sites_(edit_sites), habits_(tracer) {}

  std::vector<Candidate> Run() {
    Examine(nullptr, 0);
    for (size_t i = 0; i < walk_.suspects.size(); ++i) {
      if (CouldHelp(walk_.suspects[i]))
        Examine(&walk_.suspects[i], kCostPerSuspect * static_cast<double>(i + 1));
    }
    std::ranges::stable_sort(candidates_, {}, &Candidate::cost);
    return std::move(candidates_);
  }

 private:
  // False for a layer whose output could be anything to no avail, as inside a block that is sound.
  bool CouldHelp(const ConflictWalk::Suspect& suspect) {
    if (!suspect.site || edit_sites_.IsInScript(suspect.node)) return true;
    const Node& node = tracer_.solved().graph.node(suspect.node);
    Trace free;
    const int rank = tracer_.solved().knowledge.shapes.RankOf(suspect.site->value).value_or(0);
    const auto slot =
        static_cast<int>(node.inputs.size() + suspect.site->value - node.first_output);
    for (int axis = 0; axis < rank; ++axis) {
      free.links.push_back(
          {Link::Kind::kOutput, {}, {{"", axis}, 0, tracer_.KnobSymbol(axis), slot}});
    }
    const std::optional<Goal> goal = walk_.GoalWith(suspect, free);
    if (!goal) return false;
    SmallVector<Range, 5> ranges(rank, {1, Range::kNoHigh});
    return std::ranges::none_of(*goal, [&](const Clause& clause) {
      const SymbolIds unknowns = SymbolsOf(clause);
      if (unknowns.size() != 1) return unknowns.empty();
      Range& range = ranges[tracer_.MeaningOf(unknowns[0]).index];
      range = Hull(clause, unknowns[0], range);
      return range.empty();
    });
  }

  // What is left to hold where the node behaves as `trace` says. A null suspect is the failed node.
  std::optional<Goal> GoalWith(const ConflictWalk::Suspect* suspect, const Trace& trace) {
    if (!trace.is_whole) return std::nullopt;
    if (suspect != nullptr) return walk_.GoalWith(*suspect, trace);
    Goal goal;
    for (const size_t index : walk_.broken()) {
      const Link* const link = trace.CounterpartOf(tracer_.TraceOf(failure_.node), index);
      if (link == nullptr) return std::nullopt;
      goal.push_back(link->clause);
      for (Condition& condition : goal.back()) {
        const std::optional<Dim> dim = walk_.WithNumbers(failure_.node, condition.dim);
        if (!dim) return std::nullopt;
        condition.dim = *dim;
      }
    }
    return goal;
  }

  bool IsWorthVerifying(const ConflictWalk::Suspect* suspect, NodeId node, const Knob& knob,
                        const std::string& value) {
    const auto edited = tracer_.solved().remedies.Edit(*tracer_.solved().graph.node(node).operation,
                                                       knob.attribute, value);
    if (!edited) return false;
    if (suspect != nullptr && !suspect->site) return true;  // A change of rank has no goal.
    // One edit of a helper changes several layers at once, which no single goal foresees.
    if (walk_.broken().empty() || edit_sites_.NodesEditedWith(node, knob.attribute).size() > 1)
      return true;
    const Trace trace = tracer_.TraceAs(node, *edited);
    if (suspect == nullptr) {
      return trace.is_whole && std::ranges::none_of(trace.links, [&](const Link& link) {
               return walk_.IsBroken(link);
             });
    }
    const std::optional<Goal> goal = GoalWith(suspect, trace);
    return goal && goal->empty();
  }

  double CostOfEdit(NodeId node, const std::vector<Knob>& knobs, size_t index,
                    const std::string& value, const Ints& sizes) {
    const Knob& knob = knobs[index];
    std::vector<Knob> edited = knobs;
    edited[index].current = value;
    if (!knob.sizes.empty()) edited[index].sizes = sizes;
    const bool was_left_out =
        edit_sites_.IsInScript(node) && !knob.sizes.empty() &&
        std::ranges::count(knob.sizes, knob.neutral) == std::ssize(knob.sizes);
    return CostOf(knob, sizes) - (was_left_out ? kWorthOfOmission : 0) +
           habits_.CostOfChange(node, knobs, edited);
  }

  void Examine(const ConflictWalk::Suspect* suspect, double cost) {
    const NodeId node = suspect != nullptr ? suspect->node : failure_.node;
    const std::vector<Knob>& knobs = tracer_.KnobsOf(node);
    for (size_t index = 0; index < knobs.size(); ++index) {
      const Knob& knob = knobs[index];
      std::vector<Ints> offered;  // Beside the candidates that this knob has added.
      const auto add = [&](const std::string& value, const Ints& sizes, double extra) {
        const Candidate candidate = {node, knob.attribute, value,
                                     cost + extra + CostOfEdit(node, knobs, index, value, sizes)};
        const auto same = sizes.empty() ? offered.end() : std::ranges::find(offered, sizes);
        if (same == offered.end()) {
          offered.push_back(sizes);
          candidates_.push_back(candidate);
        } else if (Candidate& rival = candidates_.end()[same - offered.end()];
                   candidate.cost < rival.cost) {
          rival = candidate;
        }
      };
      try {
        double extra = 0;
        for (const Ints& sizes : SolveFor(suspect, node, knob)) {
          add(knob.TextOf(sizes), sizes, std::exchange(extra, extra + kCostPerValue));
        }
        for (const auto& [value, sizes] : knob.alternatives) {
          if (IsWorthVerifying(suspect, node, knob, value)) add(value, sizes, 0);
        }
      } catch (const std::overflow_error&) {
        continue;  // No size that anyone meant.
      } catch (const std::domain_error&) {
        continue;
      }
    }
  }

  std::vector<Ints> SolveFor(const ConflictWalk::Suspect* suspect, NodeId node, const Knob& knob) {
    if (knob.sizes.empty() || walk_.broken().empty()) return {};
    const std::optional<Goal> goal = GoalWith(suspect, tracer_.TraceKnobs(node, {&knob, 1}, true));
    return goal ? KnobSolver(tracer_, knob).Solve(*goal) : std::vector<Ints>();
  }

  Tracer& tracer_;
  const Failure& failure_;
  const ConflictWalk& walk_;
  EditSites& edit_sites_;
  Habits habits_;
  std::vector<Candidate> candidates_;
};

}  // namespace

std::vector<Candidate> FindCandidates(Tracer& tracer, const Failure& failure,
                                      const ConflictWalk& walk, EditSites& edit_sites) {
  return CandidateSearch(tracer, failure, walk, edit_sites).Run();
}

}  // namespace shapewright
