#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/infer/explain/mender.h"
#include "core/infer/explain/nearest_sizes.h"
#include "core/infer/explain/rearranged_shapes.h"

// The fixes of Mender that give a variable another shape.
namespace shapewright {
namespace {

constexpr size_t kMostVariables = 2;
constexpr double kCostOfRearranging = 0.7;
constexpr double kCostOfWanted = 0.9;
constexpr double kCostOfNearest = 1;
constexpr double kCostOfSecondSize = 0.5;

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
  return std::min(farthest, 1.5);
}

}  // namespace

const ShapeSpec* Mender::StatedShapeOf(ValueId value) const {
  const ShapePremise* const premise = tracer_.PremiseOf(value);
  return premise != nullptr && graph_.node(graph_.ProducerOf(value)).is_variable() ? premise->spec
                                                                                   : nullptr;
}

bool Mender::OfferShape(ValueId variable, const ShapeSpec& shape, double cost,
                        std::vector<Mend>& mends) {
  const NodeId id = graph_.ProducerOf(variable);
  const auto is_same = [&](const Mend& mend) {
    return mend.fix.node_id == id && mend.shape == shape;
  };
  if (std::ranges::any_of(mends, is_same)) return true;
  const std::optional<TrialResult> trial =
      Try(graph_, WithShape(tracer_.solved().premises, variable, shape));
  if (!trial || !MeetsNothingNew(*trial)) return false;
  Mend& mend = mends.emplace_back(Mend{.fix = {.node = graph_.node(id).name,
                                               .node_id = id,
                                               .attribute = "shape",
                                               .value = PythonLiteral(shape)},
                                       .cost = cost,
                                       .leaves_conflicts = !trial->failed.empty(),
                                       .shape = shape});
  mend.fix.message = fmt::format("give `{}` the shape {}", mend.fix.node, ToString(shape));
  if (tracer_.PremiseOf(variable)->witness != Witness::kDeclaration) return true;
  Fix edit = mend.fix;
  edit.source = graph_.node(id).location().source;
  edit.edits = edit_sites_.SetAttribute(id, "shape", edit.value);
  if (!edit.edits.empty() && HoldsInScript(edit, *trial)) mend.fix = std::move(edit);
  return true;
}

void Mender::OfferRearranged(ValueId variable, std::vector<Mend>& mends) {
  for (const auto& [shape, how] : RearrangeShape(*StatedShapeOf(variable), failure_)) {
    const size_t before = mends.size();
    OfferShape(variable, shape, kCostOfRearranging, mends);
    if (mends.size() == before) continue;
    mends.back().fix.message += fmt::format(", {}", how);
    return;
  }
}

// A label or a weight may simply be given the shape that its layer asks for.
void Mender::OfferWanted(std::vector<Mend>& mends) {
  const Node& node = graph_.node(failure_.node);
  const int slot = failure_.claim ? failure_.claim->slot_a : 1;
  if (slot < 0 || slot >= std::ssize(node.inputs) ||
      node.operation->inputs[slot].role == Role::kData ||
      StatedShapeOf(node.inputs[slot]) == nullptr)
    return;
  --budget_;
  if (const auto shape = ShapeWantedOf(graph_, tracer_.solved().premises, node.inputs[slot])) {
    OfferShape(node.inputs[slot], *shape, kCostOfWanted, mends);
  }
}

void Mender::OfferNearest(ValueId variable, std::span<const int> axes, std::vector<Mend>& mends,
                          Diagnostic& error) {
  const ShapeSpec& given = *StatedShapeOf(variable);
  const auto [below, above] =
      FindNearestShapes(graph_, tracer_.solved().premises, variable, given, axes);
  const bool fits_below =
      below && OfferShape(variable, *below, kCostOfNearest + CostOfDistance(given, *below), mends);
  const bool fits_above = above && OfferShape(variable, *above,
                                              kCostOfNearest + CostOfDistance(given, *above) +
                                                  (fits_below ? kCostOfSecondSize : 0),
                                              mends);
  const std::string name = graph_.NameOf(variable);
  if (fits_below && fits_above) {
    error.notes.push_back(
        fmt::format("the nearest shapes that work for `{}` are {} below and {} above", name,
                    ToString(*below), ToString(*above)));
  } else if (fits_below || fits_above) {
    error.notes.push_back(fmt::format("the nearest shape that works for `{}` is {}", name,
                                      ToString(fits_below ? *below : *above)));
  }
}

void Mender::OfferShapes(const ConflictWalk& walk, std::vector<Mend>& mends, Diagnostic& error) {
  OfferWanted(mends);
  std::map<ValueId, std::vector<int>> axes;
  for (const Site site : walk.input_sites) {
    const ShapeSpec* const spec = StatedShapeOf(site.value);
    if (spec != nullptr && (*spec)[site.axis].is_constant()) axes[site.value].push_back(site.axis);
  }
  for (const ConflictWalk::Suspect& suspect : walk.suspects) {
    const ValueId value = graph_.node(suspect.node).first_output;
    if (StatedShapeOf(value) != nullptr) axes.try_emplace(value);
  }
  if (axes.empty()) return;
  for (const VariableUse& variable : ListVariables(graph_)) {
    if (variable.role > Role::kData) axes.erase(variable.value);
  }
  while (axes.size() > kMostVariables) axes.erase(axes.begin());
  for (const auto& [variable, open_axes] : axes) {
    OfferRearranged(variable, mends);
    if (!open_axes.empty()) OfferNearest(variable, open_axes, mends, error);
  }
}

}  // namespace shapewright
