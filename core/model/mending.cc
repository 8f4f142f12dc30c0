#include "core/model/mending.h"

#include <fmt/format.h>

#include <algorithm>

namespace shapewright {
namespace {

const Fix* BestEdit(const Graph& graph, Mending& mending) {
  const auto is_of_an_input = [&](const Fix& fix) { return graph.node(fix.node_id).is_variable(); };
  for (const Diagnostic& conflict : mending.conflicts_left) {
    // Trained weights vouch for the layers, so it is the input that is wrong.
    const bool keeps_layers =
        !mending.model.params().empty() && std::ranges::any_of(conflict.fixes, is_of_an_input);
    const auto best = std::ranges::find_if(conflict.fixes, [&](const Fix& fix) {
      return mending.model.CanEdit(fix) && (!keeps_layers || is_of_an_input(fix));
    });
    if (best == conflict.fixes.end()) continue;
    mending.advice.insert(mending.advice.end(), conflict.fixes.begin(), best);
    return &*best;
  }
  return nullptr;
}

const Fix* Picked(const Diagnostic& conflict, size_t pick, Mending& mending) {
  if (pick < 1 || pick > conflict.fixes.size()) {
    throw Error("bad-option", fmt::format("there is no fix {}: the conflict at `{}` has {}", pick,
                                          conflict.node, conflict.fixes.size()));
  }
  const Fix& fix = conflict.fixes[pick - 1];
  if (mending.model.CanEdit(fix)) return &fix;
  mending.advice.push_back(fix);
  return nullptr;
}

}  // namespace

Mending Mend(const Model& model, const Given& given, std::optional<size_t> pick) {
  constexpr size_t kMostFixes = 100;
  Mending mending = {model, Revision(model.text())};
  while (true) {
    const Analysis analysis = mending.model.Infer(given);
    mending.conflicts_left = analysis.inference.errors;
    if (mending.conflicts_left.empty() || mending.made.size() == kMostFixes) break;
    const Fix* const fix = pick && mending.made.empty()
                               ? Picked(mending.conflicts_left[0], *pick, mending)
                               : BestEdit(*analysis.graph, mending);
    if (fix == nullptr) break;
    mending.revision.Apply(fix->edits);
    mending.model = mending.model.Edited(*fix);
    mending.made.push_back(*fix);
  }
  return mending;
}

}  // namespace shapewright
