#include "core/infer/explain/mender.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/infer/explain/nearest_sizes.h"
#include "core/infer/explain/wording.h"

namespace shapewright {
namespace {

constexpr size_t kMostFixes = 4;
constexpr int kMostTriedPerConflict = 12;
constexpr int kMostInferences = 120;  // For all the conflicts of a graph.
constexpr double kCostOfInputSize = 1.3;
constexpr double kCostOfNoEdit = 1;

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

}  // namespace

Mender::Mender(Tracer& tracer, std::span<const Failure> failures, const Given& given,
               const Rebuild& rebuild)
    : tracer_(tracer),
      graph_(tracer.solved().graph),
      failures_(failures),
      given_(given),
      rebuild_(rebuild),
      edit_sites_(graph_),
      inferences_left_(kMostInferences) {}

bool Mender::GetsPast(const Graph& graph, const Premises& premises, NodeId failed) {
  --inferences_left_;
  ShapeSolver solver(graph, premises);
  try {
    solver.Solve();
  } catch (const std::runtime_error&) {  // The edit makes a size overflow.
    return false;
  }
  return std::ranges::all_of(solver.failures(), [&](const Failure& failure) {
    return failure.node != failed &&
           std::ranges::find(failures_, failure.node, &Failure::node) != failures_.end();
  });
}

bool Mender::GetsPastWith(const Candidate& candidate, std::span<const NodeId> nodes,
                          NodeId failed) {
  if (!edited_) edited_ = graph_;
  const bool is_taken = std::ranges::all_of(nodes, [&](NodeId id) {
    auto operation = tracer_.solved().remedies.Edit(*graph_.node(id).operation, candidate.attribute,
                                                    candidate.value);
    if (!operation) return false;
    edited_->SetOperation(id, std::move(operation));
    return true;
  });
  const bool gets_past = is_taken && GetsPast(*edited_, tracer_.solved().premises, failed);
  for (const NodeId id : nodes) edited_->SetOperation(id, graph_.node(id).operation);
  return gets_past;
}

// The edited text may feed more than the attribute, and only running it again can tell.
bool Mender::HoldsInScript(const Fix& fix, NodeId failed) {
  if (!rebuild_) return true;
  const std::optional<Graph> rebuilt = rebuild_(fix);
  try {
    return rebuilt && GetsPast(*rebuilt, GatherPremises(*rebuilt, given_), failed);
  } catch (const Error&) {
    return false;
  }
}

std::optional<Mender::Ranked> Mender::Verify(const Candidate& candidate, NodeId failed) {
  const Node& node = graph_.node(candidate.node);
  const bool swaps = candidate.attribute == Remedies::kOperator;
  Fix fix = {.node = node.name,
             .node_id = candidate.node,
             .attribute = std::string(candidate.attribute),
             .value = PythonLiteral(candidate.value),
             .source = node.location().source};
  fix.message = swaps ? fmt::format("use {} for `{}`", candidate.value, node.name)
                      : fmt::format("set {}={} on `{}`", fix.attribute, fix.value, node.name);
  const std::vector<NodeId> nodes =
      edit_sites_.NodesEditedWith(candidate.node, candidate.attribute);
  const bool all_pass = GetsPastWith(candidate, nodes, failed);
  if (all_pass) {
    if (!edit_sites_.IsInScript(candidate.node)) return Ranked{candidate.cost, fix};
    Fix edit = fix;
    edit.edits =
        swaps ? edit_sites_.SetOperator(candidate.node, tracer_.solved().remedies.module_prefix(),
                                        candidate.value)
              : edit_sites_.SetAttribute(candidate.node, candidate.attribute, fix.value);
    if (nodes.size() > 1) {
      edit.message += fmt::format(" and the {} other layer{} from that line", nodes.size() - 1,
                                  nodes.size() == 2 ? "" : "s");
    }
    if (!edit.edits.empty() && HoldsInScript(edit, failed)) return Ranked{candidate.cost, edit};
  }
  if (nodes.size() == 1 ? !all_pass : !GetsPastWith(candidate, {&candidate.node, 1}, failed))
    return std::nullopt;
  fix.message += " alone; its line also builds other layers";
  fix.source = nullptr;
  return Ranked{candidate.cost + kCostOfNoEdit, fix};
}

Fix Mender::ShapeFix(ValueId variable, const ShapeSpec& shape, NodeId failed) {
  const NodeId id = graph_.ProducerOf(variable);
  Fix fix = {.node = graph_.node(id).name,
             .node_id = id,
             .attribute = "shape",
             .value = PythonLiteral(shape)};
  fix.message = fmt::format("give `{}` the shape {}", fix.node, ToString(shape));
  if (tracer_.PremiseOf(variable)->witness != Witness::kDeclaration) return fix;
  Fix edit = fix;
  edit.source = graph_.node(id).location().source;
  edit.edits = edit_sites_.SetAttribute(id, "shape", fix.value);
  return edit.edits.empty() || !HoldsInScript(edit, failed) ? fix : edit;
}

void Mender::OfferShapes(const ConflictWalk& walk, NodeId failed, std::vector<Ranked>& fixes,
                         Diagnostic& error) {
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
    NearestShapes nearest = FindNearestShapes(graph_, premises, variable, given, open_axes);
    std::string note;
    for (const auto& [shape, side] :
         {std::pair(nearest.below, "below"), std::pair(nearest.above, "above")}) {
      if (!shape || !GetsPast(graph_, WithShape(premises, variable, *shape), failed)) continue;
      note += fmt::format("{}{} {}", note.empty() ? "" : " and ", ToString(*shape), side);
      const double extra = note.find(" and ") == std::string::npos ? 0 : 1;
      fixes.push_back({kCostOfInputSize + extra, ShapeFix(variable, *shape, failed)});
    }
    if (!note.empty()) {
      error.notes.push_back(
          fmt::format("the nearest that works for `{}` is {}", graph_.NameOf(variable), note));
    }
  }
}

void Mender::Mend(const Failure& failure, ConflictWalk& walk, Diagnostic& error) {
  if (inferences_left_ <= 0) return;
  std::vector<Ranked> fixes;
  const int stop_at = inferences_left_ - kMostTriedPerConflict;
  size_t with_edits = 0;
  for (const Candidate& candidate : FindCandidates(tracer_, failure, walk, edit_sites_)) {
    if (with_edits == kMostFixes || inferences_left_ <= stop_at) break;
    if (std::optional<Ranked> ranked = Verify(candidate, failure.node)) {
      with_edits += ranked->cost == candidate.cost ? 1 : 0;
      fixes.push_back(std::move(*ranked));
    }
  }
  try {
    OfferShapes(walk, failure.node, fixes, error);
  } catch (const std::runtime_error&) {
    error.notes.emplace_back(
        "other input sizes were not searched, as their formulas grow too long");
  }
  std::ranges::stable_sort(fixes, {}, &Ranked::cost);
  fixes.resize(std::min(fixes.size(), kMostFixes));
  for (auto& [cost, fix] : fixes) {
    const auto suspect =
        std::ranges::find(walk.suspects, fix.node_id, &ConflictWalk::Suspect::node);
    if (suspect != walk.suspects.end() && suspect->site && !walk.causes.contains(fix.node_id)) {
      walk.causes.emplace(fix.node_id, CauseAt(graph_.node(fix.node_id),
                                               "keeps " + SizeText(tracer_, *suspect->site)));
    }
    error.fixes.push_back(std::move(fix));
  }
}

}  // namespace shapewright
