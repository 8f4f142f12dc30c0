#include "core/infer/explain/conflict_walk.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "core/dims/substitute.h"
#include "core/infer/explain/wording.h"

namespace shapewright {
namespace {

constexpr int64_t kTypicalSize = 96;
constexpr size_t kMostCauses = 200;
constexpr size_t kMostSuspects = 256;
constexpr size_t kMostClauses = 48;

int64_t TypicalValue(Dim actual) {
  return Substitute(actual,
                    [](const Atom* symbol) {
                      const Range range = RangeOf(DimOf(symbol));
                      return Dim(std::clamp(kTypicalSize, range.low, range.high));
                    })
      .value();
}

// Applies `change` to each dim, and drops what has become true. Nullopt where `change` gives none.
template <class Change>
std::optional<Goal> Rewrite(const Goal& goal, const Change& change) {
  Goal changed;
  for (Clause clause : goal) {
    bool holds = false;
    for (Condition& condition : clause) {
      const std::optional<Dim> dim = change(condition.dim);
      if (!dim) return std::nullopt;
      condition.dim = *dim;
      holds = holds || TruthOf(condition) == true;
    }
    if (!holds && std::ranges::find(changed, clause) == changed.end()) changed.push_back(clause);
  }
  return changed;
}

std::optional<size_t> OutputLink(const Trace& trace, const Node& node, Site site) {
  const auto slot = static_cast<int>(node.inputs.size() + site.value - node.first_output);
  for (size_t i = 0; i < trace.links.size(); ++i) {
    const Link& link = trace.links[i];
    if (link.kind == Link::Kind::kOutput && link.claim.slot_a == slot &&
        link.claim.reason.axis == site.axis) {
      return i;
    }
  }
  return std::nullopt;
}

}  // namespace

ConflictWalk::ConflictWalk(Tracer& tracer, const Failure& failure,
                           std::optional<Derivation>& derivation)
    : tracer_(tracer), graph_(tracer.solved().graph), failure_(failure), derivation_(derivation) {
  const Ports ports(graph_.node(failure.node));
  if (!failure.is_about_rank()) {
    FindBroken();
    if (broken_.empty()) return;
    try {
      Start();
      Walk();
    } catch (const std::overflow_error&) {
      is_cut_short = true;
    } catch (const std::domain_error&) {
      is_cut_short = true;
    }
    WalkLowerRank();
  } else if (failure.claim) {
    for (const int slot : {failure.claim->slot_a, failure.claim->slot_b}) {
      if (slot >= 0 && slot < ports.input_count()) WalkRank(ports.At(slot));
    }
  } else {
    for (int slot = 0; slot < std::min(ports.input_count(), 2); ++slot) WalkRank(ports.At(slot));
  }
}

std::optional<int64_t> ConflictWalk::NumberFor(Site site) const {
  if (failure_.gave_no_outputs && graph_.ProducerOf(site.value) == failure_.node)
    return std::nullopt;
  // What the caller says of the failed node's output is what it must give.
  const ShapePremise* const premise =
      graph_.ProducerOf(site.value) == failure_.node ? tracer_.PremiseOf(site.value) : nullptr;
  if (premise != nullptr && premise->spec != nullptr && site.axis < std::ssize(*premise->spec) &&
      (*premise->spec)[site.axis].size() > 0) {
    return (*premise->spec)[site.axis].size();
  }
  const std::optional<Dim> actual = tracer_.Actual(site);
  if (!actual) return std::nullopt;
  return TypicalValue(*actual);
}

std::optional<Dim> ConflictWalk::WithNumbers(NodeId node, Dim formula) const {
  bool is_known = true;
  const auto number_for = [&](const Atom* atom) -> Dim {
    if (tracer_.MeaningOf(atom->symbol).kind == Tracer::Meaning::Kind::kKnob) return DimOf(atom);
    std::optional<int64_t> number;
    if (const std::optional<Site> site = tracer_.SiteOf(node, atom->symbol)) {
      number = NumberFor(*site);
    } else if (const std::optional<Dim> actual = tracer_.Actual(node, DimOf(atom))) {
      number = TypicalValue(*actual);
    }
    is_known = is_known && number;
    return number.value_or(1);
  };
  try {
    const Dim result = Substitute(formula, number_for);
    return is_known ? std::optional(result) : std::nullopt;
  } catch (const std::domain_error&) {
    return std::nullopt;
  }
}

bool ConflictWalk::IsBroken(const Link& link) const {
  return link.kind != Link::Kind::kDefault &&
         std::ranges::all_of(link.clause, [&](const Condition& condition) {
           const std::optional<Dim> value = WithNumbers(failure_.node, condition.dim);
           return value && TruthOf({*value, condition.range}) == false;
         });
}

void ConflictWalk::FindBroken() {
  const std::vector<Link>& links = tracer_.TraceOf(failure_.node).links;
  for (size_t i = 0; i < links.size(); ++i) {
    if (IsBroken(links[i])) broken_.push_back(i);
  }
  // A link that fails only at the typical value is one that the rule did not get as far as.
  const auto could_hold = [&](size_t index) {
    return links[index].kind != Link::Kind::kOutput &&
           std::ranges::any_of(links[index].clause, [&](const Condition& condition) {
             const std::optional<Dim> actual = tracer_.Actual(failure_.node, condition.dim);
             return !actual ||
                    tracer_.solved().knowledge.sizes.Decide({*actual, condition.range}) != false;
           });
  };
  if (!std::ranges::all_of(broken_, could_hold)) std::erase_if(broken_, could_hold);
}

void ConflictWalk::WalkRank(Port port) {
  ShapeStore& shapes = tracer_.solved().knowledge.shapes;
  const std::optional<int> rank = shapes.RankOf(port.value);
  if (!rank) return;
  ValueId value = port.value;
  for (const Node* node = &graph_.node(graph_.ProducerOf(value));
       !node->inputs.empty() && shapes.RankOf(node->inputs[0]) == rank;
       node = &graph_.node(graph_.ProducerOf(value))) {
    value = node->inputs[0];
  }
  Dims shown;
  for (const Dim dim : shapes.DimsOf(value)) shown.push_back(tracer_.solved().names.Show(dim));
  const NodeId origin = graph_.ProducerOf(value);
  if (!suspects.empty() && suspects.back().node == origin && !suspects.back().site) return;
  causes.emplace(origin, CauseAt(graph_.node(origin), fmt::format("rank {} starts here, as {}",
                                                                  *rank, ToString(shown))));
  suspects.push_back({origin, {}, std::nullopt});
}

// Operands of different ranks are aligned at their last axes, which may not be what was meant.
void ConflictWalk::WalkLowerRank() {
  const Node& node = graph_.node(failure_.node);
  if (node.inputs.size() != 2 || node.operation->inputs[1].role != Role::kData) return;
  ShapeStore& shapes = tracer_.solved().knowledge.shapes;
  const std::optional<int> first = shapes.RankOf(node.inputs[0]);
  const std::optional<int> second = shapes.RankOf(node.inputs[1]);
  if (first && second && first != second) WalkRank(Ports(node).At(first < second ? 0 : 1));
}

Dim ConflictWalk::OverSites(NodeId node, Dim formula, uint8_t sides) {
  return Substitute(formula, [&](const Atom* atom) -> Dim {
    const std::optional<Site> site = tracer_.SiteOf(node, atom->symbol);
    if (!site) return DimOf(atom);
    if (graph_.ProducerOf(site->value) != node) frontier_[*site] |= sides;
    return tracer_.SiteSymbol(*site);
  });
}

void ConflictWalk::Start() {
  const NodeId node = failure_.node;
  const std::vector<Link>& links = tracer_.TraceOf(node).links;
  for (const size_t index : broken_) {
    goal_.push_back(links[index].clause);
    for (Condition& condition : goal_.back())
      condition.dim = OverSites(node, condition.dim, kNeither);
  }
  const Claim& first = links[broken_.front()].claim;
  OverSites(node, first.a, kFirst);
  OverSites(node, first.b, kSecond);
  for (const Site site : tracer_.SitesIn(node, first.a)) {
    if (graph_.ProducerOf(site.value) != node) continue;
    if (const auto text = PremiseText(tracer_, site))
      causes.emplace(node, CauseAt(graph_.node(node), *text));
  }
  // A weight that does not fit may be right, and the attribute that it is held against wrong.
  if (tracer_.SitesIn(node, first.b).empty() && SymbolOf(first.a)) {
    const std::string text = SideText(tracer_, node, broken_.front());
    if (!text.empty()) causes.emplace(node, CauseAt(graph_.node(node), text));
  }
}

bool ConflictWalk::HaveParted() const {
  const auto count = [&](auto is) {
    return std::ranges::count_if(frontier_, [&](auto& entry) { return is(entry.second); });
  };
  return count([](uint8_t sides) { return sides == kBoth; }) > 0 &&
         count([](uint8_t sides) { return sides == kFirst || sides == kSecond; }) == 0;
}

// Whether the branches would agree if the size that they share were a little different.
bool ConflictWalk::OtherSizeWouldDo() const {
  constexpr int64_t kFarthest = 64;
  const auto holds_when_moved = [&](int64_t distance) {
    bool is_near = true;
    const auto moved = [&](const Atom* atom) -> Dim {
      const std::optional<Site> site = tracer_.SiteOf(failure_.node, atom->symbol);
      const int64_t size = WithNumbers(failure_.node, DimOf(atom)).value_or(1).offset();
      if (!site || !frontier_.contains(*site)) return size;
      is_near = is_near && 2 * (size + distance) > size;
      return std::max<int64_t>(size + distance, 1);
    };
    const Clause& first = goal_.front();
    return std::ranges::any_of(first, [&](const Condition& condition) {
      return TruthOf({Substitute(condition.dim, moved), condition.range}) == true && is_near;
    });
  };
  if (goal_.empty() || SymbolsOf(goal_.front()).empty()) return false;
  for (int64_t distance = 1; distance <= kFarthest; ++distance) {
    if (holds_when_moved(distance) || holds_when_moved(-distance)) return true;
  }
  return false;
}

void ConflictWalk::Walk() {
  bool parted = false;
  while (!frontier_.empty()) {
    const NodeId id = graph_.ProducerOf(frontier_.rbegin()->first.value);
    const Node& node = graph_.node(id);
    const auto first = frontier_.lower_bound({node.first_output, 0});
    const auto shared =
        std::find_if(first, frontier_.end(), [](auto& entry) { return entry.second == kBoth; });
    if (!parted && shared != frontier_.end() && HaveParted()) {
      parted = true;
      const std::string size = SizeText(tracer_, shared->first);
      causes.emplace(id, CauseAt(node, "both sizes start here, from " + size));
      if (!OtherSizeWouldDo()) return;
    }
    if (causes.size() >= kMostCauses) {
      is_cut_short = true;
      return;
    }
    const std::map<Site, uint8_t> sites(first, frontier_.end());
    frontier_.erase(first, frontier_.end());
    if (!node.is_variable()) {
      PassOperator(id, sites);
      continue;
    }
    for (const auto& [site, sides] : sites) PassVariable(site, sides);
  }
}

void ConflictWalk::PassVariable(Site site, uint8_t sides) {
  const std::optional<std::string> text = PremiseText(tracer_, site);
  if (text && tracer_.Actual(site)->is_constant()) input_sites.push_back(site);
  const NodeId id = graph_.ProducerOf(site.value);
  if (sides == kNeither || (sides == kBoth && causes.contains(id))) return;
  if (!text) return AddDerivation(site);
  const auto [first, last] = causes.equal_range(id);
  if (std::none_of(first, last, [&](auto& entry) { return entry.second.message == *text; })) {
    causes.emplace(id, CauseAt(graph_.node(id), *text));
  }
}

void ConflictWalk::AddDerivation(Site site) {
  if (!derivation_) derivation_.emplace(tracer_);
  for (Derivation::Step& step : derivation_->StepsTo(site, kMostCauses)) {
    const auto [first, last] = causes.equal_range(step.node);
    if (std::none_of(first, last,
                     [&](auto& entry) { return entry.second.message == step.cause.message; })) {
      causes.emplace(step.node, std::move(step.cause));
    }
  }
}

void ConflictWalk::PassOperator(NodeId id, const std::map<Site, uint8_t>& sites) {
  const Node& node = graph_.node(id);
  const Trace& trace = tracer_.TraceOf(id);
  std::map<Site, Dim> formulas;
  std::vector<size_t> changes;
  std::vector<Site> sources;
  for (const auto& [site, sides] : sites) {
    const std::optional<size_t> index = OutputLink(trace, node, site);
    if (!index || !tracer_.Actual(id, trace.links[*index].claim.b)) {
      if (sides != kNeither) AddDerivation(site);
      continue;
    }
    const Dim formula = trace.links[*index].claim.b;
    formulas[site] = OverSites(id, formula, sides);
    const std::vector<Site> read = tracer_.SitesIn(id, formula);
    sources.insert(sources.end(), read.begin(), read.end());
    const bool passes_on = read.size() == 1 && tracer_.Actual(read[0]) == tracer_.Actual(site);
    if (sides != kNeither && !passes_on) changes.push_back(*index);
  }
  if (!changes.empty()) causes.emplace(id, CauseAt(node, LinkText(tracer_, id, changes)));
  if (suspects.size() < kMostSuspects && trace.shapes_its_output && !tracer_.KnobsOf(id).empty()) {
    suspects.push_back({id, goal_, sites.begin()->first});
  }

  goal_ = *Rewrite(goal_, [&](Dim dim) -> std::optional<Dim> {
    return Substitute(dim, [&](const Atom* atom) {
      const std::optional<Site> site = tracer_.SiteOf(id, atom->symbol);
      const auto found = site ? formulas.find(*site) : formulas.end();
      return found == formulas.end() ? DimOf(atom) : found->second;
    });
  });

  // Branches that meet here must go on agreeing, whatever is changed before them.
  for (const Link& link : trace.links) {
    if (link.kind != Link::Kind::kCondition || !link.is_equation() || goal_.size() >= kMostClauses)
      continue;
    if (!SymbolOf(link.claim.a) || !SymbolOf(link.claim.b)) continue;
    const std::vector<Site> pair = tracer_.SitesIn(id, link.clause[0].dim);
    const auto is_source = [&](Site site) {
      return std::ranges::find(sources, site) != sources.end();
    };
    const auto is_fixed = [&](Site site) {
      return !graph_.node(graph_.ProducerOf(site.value)).is_variable() ||
             PremiseText(tracer_, site);
    };
    if (pair.size() == 2 && std::ranges::any_of(pair, is_source) &&
        std::ranges::all_of(pair, is_fixed)) {
      goal_.push_back({{OverSites(id, link.clause[0].dim, kNeither), link.clause[0].range}});
    }
  }
}

std::optional<Goal> ConflictWalk::GoalWith(const Suspect& suspect, const Trace& trace) const {
  const Node& node = graph_.node(suspect.node);
  return Rewrite(suspect.goal, [&](Dim dim) -> std::optional<Dim> {
    bool is_known = true;
    const auto value_of = [&](const Atom* atom) -> Dim {
      Dim formula = DimOf(atom);
      const std::optional<Site> site = tracer_.SiteOf(suspect.node, atom->symbol);
      if (site && graph_.ProducerOf(site->value) == suspect.node) {
        if (const auto index = OutputLink(trace, node, *site))
          formula = trace.links[*index].claim.b;
      }
      const std::optional<Dim> value = WithNumbers(suspect.node, formula);
      is_known = is_known && value;
      return value.value_or(1);
    };
    const Dim result = Substitute(dim, value_of);
    return is_known ? std::optional(result) : std::nullopt;
  });
}

}  // namespace shapewright
