#include "core/infer/explain/mender.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "core/infer/explain/nearest_sizes.h"
#include "core/infer/explain/wording.h"

namespace shapewright {
namespace {

constexpr size_t kMostFixes = 4;
constexpr int kMostPerAttribute = 2;
constexpr int kMostTriedPerConflict = 12;
constexpr double kFarFetched = 3;  // Beyond the cost of the best fix.
constexpr double kCostOfInputSize = 1;
constexpr double kCostOfSecondSize = 0.5;
constexpr double kCostOfNoEdit = 1;
constexpr double kCostOfLeavingConflicts = 1.5;

std::string PythonLiteral(const std::string& text) {
  const bool is_word = text != "True" && text != "False" && text != "None" &&
                       text.find_first_of("(-0123456789") != 0;
  return is_word ? "'" + text + "'" : text;
}

std::string PythonLiteral(ShapeSpec shape) {
  for (DimSpec& dim : shape) {
    if (!dim.expression().empty()) dim = "'" + dim.expression() + "'";
  }
  return ToString(shape);
}

// A size that is a few pixels off is a likelier slip than one that is half of what it should be.
double CostOfDistance(const ShapeSpec& given, const ShapeSpec& near) {
  double farthest = 0;
  for (size_t axis = 0; axis < given.size(); ++axis) {
    if (given[axis] == near[axis]) continue;
    const double ratio =
        static_cast<double>(near[axis].size()) / static_cast<double>(given[axis].size());
    farthest = std::max(farthest, std::abs(std::log2(ratio)));
  }
  return std::min(farthest, 1.0);
}

}  // namespace

Mender::Mender(Tracer& tracer, std::span<const Failure> failures, const Failure& failure,
               const Given& given, const Rebuild& rebuild, int& budget)
    : tracer_(tracer),
      graph_(tracer.solved().graph),
      failures_(failures),
      failure_(failure),
      given_(given),
      rebuild_(rebuild),
      budget_(budget),
      edit_sites_(graph_),
      edited_(graph_) {}

std::optional<Trial> Mender::Try(const Graph& graph, const Premises& premises) {
  --budget_;
  return RunTrial(graph, premises, failure_.node);
}

std::optional<Trial> Mender::Try(const Candidate& candidate, std::span<const NodeId> nodes) {
  std::optional<Trial> trial;
  if (EditNodes(edited_, nodes, candidate.attribute, candidate.value, tracer_.solved().remedies)) {
    trial = Try(edited_, tracer_.solved().premises);
  }
  for (const NodeId id : nodes) edited_.SetOperation(id, graph_.node(id).operation);
  return trial;
}

bool Mender::MeetsNothingNew(const Trial& trial) const {
  return std::ranges::includes(failures_, trial.failed, {}, &Failure::node);
}

// A conflict leaves its outputs open, which can hide another one further on.
bool Mender::IsBlameless(const std::optional<Trial>& trial) {
  if (!trial) return false;
  if (MeetsNothingNew(*trial)) return true;
  const auto [entry, is_new] = are_independent_.try_emplace(trial->failed);
  if (is_new) {
    --budget_;
    entry->second = FailEitherWay(edited_, tracer_.solved().premises, failure_, *trial);
  }
  return entry->second;
}

// The edited text may feed more than the attribute, and only running it again can tell.
bool Mender::HoldsInScript(const Fix& fix, const Trial& expected) {
  if (!rebuild_) return true;
  const std::optional<Graph> rebuilt = rebuild_(fix);
  if (!rebuilt) return false;
  try {
    const std::optional<Trial> trial =
        RunTrial(*rebuilt, GatherPremises(*rebuilt, given_), failure_.node);
    // A script that stopped at this conflict now builds more, and may stop at another further on.
    const auto is_expected = [&](NodeId id) {
      return id >= graph_.nodes().size() || std::ranges::binary_search(expected.failed, id);
    };
    return trial && std::ranges::all_of(trial->failed, is_expected);
  } catch (const Error&) {
    return false;
  }
}

std::optional<Mend> Mender::Verify(const Candidate& candidate) {
  const Node& node = graph_.node(candidate.node);
  const bool swaps = candidate.attribute == Remedies::kOperator;
  Mend mend = {.fix = {.node = node.name,
                       .node_id = candidate.node,
                       .attribute = std::string(candidate.attribute),
                       .value = PythonLiteral(candidate.value)},
               .cost = candidate.cost,
               .nodes = edit_sites_.NodesEditedWith(candidate.node, candidate.attribute),
               .value = candidate.value};
  Fix& fix = mend.fix;
  fix.message = swaps ? fmt::format("use {} for `{}`", candidate.value, node.name)
                      : fmt::format("set {}={} on `{}`", fix.attribute, fix.value, node.name);
  std::optional<Trial> trial = Try(candidate, mend.nodes);
  bool is_edit = IsBlameless(trial);
  if (is_edit && edit_sites_.IsInScript(candidate.node)) {
    fix.source = node.location().source;
    fix.edits =
        swaps ? edit_sites_.SetOperator(candidate.node, tracer_.solved().remedies.module_prefix(),
                                        candidate.value)
              : edit_sites_.SetAttribute(candidate.node, candidate.attribute, fix.value);
    is_edit = !fix.edits.empty() && HoldsInScript(fix, *trial);
  }
  if (!is_edit) {
    if (mend.nodes.size() > 1) trial = Try(candidate, mend.nodes = {candidate.node});
    if (!IsBlameless(trial)) return std::nullopt;
    fix.message += " alone; its line also decides other layers";
    fix.source = nullptr;
    fix.edits.clear();
    mend.cost += kCostOfNoEdit;
  } else if (const size_t others = mend.nodes.size() - 1; others > 0) {
    fix.message +=
        fmt::format(" and the {} other layer{} from that line", others, others == 1 ? "" : "s");
  }
  mend.leaves_conflicts = !trial->failed.empty();
  return mend;
}

Mend Mender::ShapeMend(ValueId variable, const ShapeSpec& shape, const Trial& trial) {
  const NodeId id = graph_.ProducerOf(variable);
  Mend mend = {.fix = {.node = graph_.node(id).name,
                       .node_id = id,
                       .attribute = "shape",
                       .value = PythonLiteral(shape)},
               .cost = kCostOfInputSize,
               .leaves_conflicts = !trial.failed.empty(),
               .shape = shape};
  mend.fix.message = fmt::format("give `{}` the shape {}", mend.fix.node, ToString(shape));
  if (tracer_.PremiseOf(variable)->witness != Witness::kDeclaration) return mend;
  Fix edit = mend.fix;
  edit.source = graph_.node(id).location().source;
  edit.edits = edit_sites_.SetAttribute(id, "shape", edit.value);
  if (!edit.edits.empty() && HoldsInScript(edit, trial)) mend.fix = std::move(edit);
  return mend;
}

void Mender::OfferShapes(const ConflictWalk& walk, std::vector<Mend>& mends, Diagnostic& error) {
  constexpr size_t kMostVariables = 2;
  std::map<ValueId, std::vector<int>> axes;
  for (const Site site : walk.input_sites) {
    const ShapeSpec* const spec = tracer_.PremiseOf(site.value)->spec;
    if (spec != nullptr && (*spec)[site.axis].is_constant()) axes[site.value].push_back(site.axis);
  }
  if (axes.empty()) return;
  for (const VariableUse& variable : ListVariables(graph_)) {
    if (variable.role > Role::kData) axes.erase(variable.value);
  }
  while (axes.size() > kMostVariables) axes.erase(axes.begin());
  const Premises& premises = tracer_.solved().premises;
  for (const auto& [variable, open_axes] : axes) {
    const ShapeSpec& given = *tracer_.PremiseOf(variable)->spec;
    const NearestShapes nearest = FindNearestShapes(graph_, premises, variable, given, open_axes);
    std::string note;
    for (const auto& [shape, side] :
         {std::pair(nearest.below, "below"), std::pair(nearest.above, "above")}) {
      const std::optional<Trial> trial =
          shape ? Try(graph_, WithShape(premises, variable, *shape)) : std::nullopt;
      if (!trial || !MeetsNothingNew(*trial)) continue;
      mends.push_back(ShapeMend(variable, *shape, *trial));
      mends.back().cost += CostOfDistance(given, *shape) + (note.empty() ? 0 : kCostOfSecondSize);
      note += fmt::format("{}{} {}", note.empty() ? "" : " and ", ToString(*shape), side);
    }
    if (note.empty()) continue;
    error.notes.push_back(
        fmt::format("the nearest that works for `{}` is {}", graph_.NameOf(variable), note));
  }
}

// A layer that changed nothing is a cause after all if it should have.
Cause Mender::CauseFor(const Fix& fix, const ConflictWalk& walk) const {
  const Node& node = graph_.node(fix.node_id);
  const std::vector<Knob>& knobs = tracer_.KnobsOf(fix.node_id);
  const auto knob = std::ranges::find(knobs, fix.attribute, &Knob::attribute);
  std::string setting = knob == knobs.end() ? "its shape is set here"
                                            : fmt::format("{} is {}", fix.attribute, knob->current);
  if (fix.attribute == Remedies::kOperator) setting = node.operation->op + " does not broadcast";
  const auto suspect = std::ranges::find(walk.suspects, fix.node_id, &ConflictWalk::Suspect::node);
  if (suspect == walk.suspects.end() || !suspect->site) return CauseAt(node, setting);
  return CauseAt(node, fmt::format("keeps {}: {}", SizeText(tracer_, *suspect->site), setting));
}

std::optional<Mend> Mender::Run(ConflictWalk& walk, Diagnostic& error) {
  std::vector<Mend> mends;
  const int stop_at = budget_ - kMostTriedPerConflict;
  size_t sound = 0;  // Those that no later candidate can beat.
  for (const Candidate& candidate : FindCandidates(tracer_, failure_, walk, edit_sites_)) {
    if (sound == kMostFixes || budget_ <= stop_at) break;
    if (sound > 0 && candidate.cost > mends.front().cost + kFarFetched) break;
    const auto is_alike = [&](const Mend& mend) {
      return mend.fix.node_id == candidate.node && mend.fix.attribute == candidate.attribute;
    };
    if (std::ranges::count_if(mends, is_alike) == kMostPerAttribute) continue;
    if (std::optional<Mend> mend = Verify(candidate)) {
      sound += mend->cost == candidate.cost && !mend->leaves_conflicts ? 1 : 0;
      mends.push_back(std::move(*mend));
    }
  }
  try {
    OfferShapes(walk, mends, error);
  } catch (const std::runtime_error&) {
    error.notes.emplace_back(
        "other input sizes were not searched, as their formulas grow too long");
  }
  // Where one fix ends every conflict, whatever comes to light after another is that one's doing.
  if (!std::ranges::all_of(mends, &Mend::leaves_conflicts)) {
    if (failures_.size() == 1)
      std::erase_if(mends, [](const Mend& mend) { return mend.leaves_conflicts; });
    for (Mend& mend : mends) mend.cost += mend.leaves_conflicts ? kCostOfLeavingConflicts : 0;
  }
  std::ranges::stable_sort(mends, {}, &Mend::cost);
  mends.resize(std::min(mends.size(), kMostFixes));
  for (const Mend& mend : mends) {
    const NodeId id = mend.fix.node_id;
    if (!walk.causes.contains(id)) walk.causes.emplace(id, CauseFor(mend.fix, walk));
    error.fixes.push_back(mend.fix);
  }
  return mends.empty() ? std::nullopt : std::optional(std::move(mends.front()));
}

}  // namespace shapewright
