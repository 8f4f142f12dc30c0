#include "core/infer/explain/mender.h"

#include <fmt/format.h>

#include <algorithm>

#include <stdexcept>
#include <utility>

#include "core/graph/tuple_text.h"
#include "core/infer/explain/wording.h"

namespace shapewright {
namespace {

constexpr size_t kMostFixes = 4;
constexpr int kMostPerAttribute = 2;
constexpr int kMostTriedPerConflict = 12;
constexpr double kFarFetched = 3;  // Beyond the cost of the best fix.
// A network that has been trained is sound, and it is its input that is wrong.
constexpr double kCostOfEditingTrained = 3;
constexpr double kCostOfNoEdit = 1;
// One literal, where a line gives each layer its own value.
constexpr double kCostOfLevelling = 1.5;
constexpr double kCostOfLeavingConflicts = 1.5;

std::string PythonLiteral(const std::string& text) {
  const bool is_word = text != "True" && text != "False" && text != "None" &&
                       text.find_first_of("(-0123456789") != 0;
  return is_word ? "'" + text + "'" : text;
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

std::optional<TrialResult> Mender::Try(const Graph& graph, const Premises& premises) {
  --budget_;
  return RunTrial(graph, premises, failure_.node);
}

std::optional<TrialResult> Mender::Try(const Candidate& candidate, std::span<const NodeId> nodes,
                                       Mend& mend) {
  mend.operations.clear();
  for (const NodeId id : nodes) {
    auto operation = tracer_.solved().remedies.Edit(*graph_.node(id).operation, candidate.attribute,
                                                    candidate.value);
    if (!operation) return std::nullopt;
    mend.operations.emplace_back(id, std::move(operation));
  }
  for (const auto& [id, operation] : mend.operations) edited_.SetOperation(id, operation);
  std::optional<TrialResult> trial = Try(edited_, tracer_.solved().premises);
  for (const NodeId id : nodes) edited_.SetOperation(id, graph_.node(id).operation);
  return trial;
}

bool Mender::MeetsNothingNew(const TrialResult& trial) const {
  return std::ranges::includes(failures_, trial.failed, {}, &Failure::node);
}

// A conflict leaves its outputs open, which can hide another one further on.
bool Mender::IsBlameless(const std::optional<TrialResult>& trial) {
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
bool Mender::HoldsInScript(const Fix& fix, const TrialResult& expected) {
  if (!rebuild_) return true;
  const std::optional<Graph> rebuilt = rebuild_(fix);
  if (!rebuilt) return false;
  try {
    const std::optional<TrialResult> trial =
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
               .cost = candidate.cost};
  const std::vector<NodeId> nodes =
      edit_sites_.NodesEditedWith(candidate.node, candidate.attribute);
  Fix& fix = mend.fix;
  fix.message = swaps ? fmt::format("use {} for `{}`", candidate.value, node.name)
                      : fmt::format("set {}={} on `{}`", fix.attribute, fix.value, node.name);
  std::optional<TrialResult> trial = Try(candidate, nodes, mend);
  if (nodes.size() > 1 && !(trial && trial->failed.empty())) {
    if (std::optional<Mend> borrowed = BorrowExpression(candidate, mend)) return borrowed;
  }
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
    if (nodes.size() > 1) trial = Try(candidate, {&candidate.node, 1}, mend);
    if (!IsBlameless(trial)) return std::nullopt;
    fix.message += " alone; its line also decides other layers";
    fix.source = nullptr;
    fix.edits.clear();
    mend.cost += kCostOfNoEdit;
  } else if (const size_t others = nodes.size() - 1; others > 0) {
    fix.message +=
        fmt::format(" and the {} other layer{} from that line", others, others == 1 ? "" : "s");
    const auto differs = [&](NodeId id) {
      const std::string* const own = FindAttribute(node.operation->attributes, fix.attribute);
      const std::string* const other =
          FindAttribute(graph_.node(id).operation->attributes, fix.attribute);
      return own != nullptr && other != nullptr && *own != *other;
    };
    if (std::ranges::any_of(nodes, differs)) mend.cost += kCostOfLevelling;
  }
  mend.leaves_conflicts = !trial->failed.empty();
  return mend;
}

// Where a line makes several layers, each may need its own value: `stride=stride`.
std::optional<Mend> Mender::BorrowExpression(const Candidate& candidate, Mend mend) {
  const auto expression =
      edit_sites_.ExpressionFor(candidate.node, candidate.attribute, candidate.value);
  if (!expression || !rebuild_) return std::nullopt;
  Fix& fix = mend.fix;
  fix.source = graph_.node(candidate.node).location().source;
  fix.edits = edit_sites_.SetAttribute(candidate.node, candidate.attribute, *expression);
  const std::optional<Graph> rebuilt = fix.edits.empty() ? std::nullopt : rebuild_(fix);
  if (!rebuilt || rebuilt->value_count() != graph_.value_count() ||
      rebuilt->nodes().size() != graph_.nodes().size())
    return std::nullopt;
  const std::string* const value =
      FindAttribute(rebuilt->node(candidate.node).operation->attributes, candidate.attribute);
  if (value == nullptr || SplitTuple(*value) != SplitTuple(candidate.value)) return std::nullopt;
  const std::optional<TrialResult> trial = Try(*rebuilt, tracer_.solved().premises);
  if (!IsBlameless(trial)) return std::nullopt;
  mend.operations.clear();
  for (const NodeId id : edit_sites_.NodesEditedWith(candidate.node, candidate.attribute)) {
    mend.operations.emplace_back(id, rebuilt->node(id).operation);
  }
  fix.message = fmt::format("set {}={}, which is {} for `{}`", fix.attribute, *expression,
                            fix.value, fix.node);
  mend.leaves_conflicts = !trial->failed.empty();
  return mend;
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
  if (given_.params != nullptr) {
    for (Mend& mend : mends) mend.cost += kCostOfEditingTrained;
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
