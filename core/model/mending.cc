#include "core/model/mending.h"

#include <fmt/format.h>

#include <algorithm>

namespace shapewright {
namespace {

const Fix* BestEdit(const std::vector<Diagnostic>& conflicts, Mending& mending) {
  for (const Diagnostic& conflict : conflicts) {
    const auto best = std::ranges::find_if(
        conflict.fixes, [&](const Fix& fix) { return mending.model.CanEdit(fix); });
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
    mending.conflicts_left = mending.model.Infer(given).inference.errors;
    if (mending.conflicts_left.empty() || mending.made.size() == kMostFixes) break;
    const Fix* const fix = pick && mending.made.empty()
                               ? Picked(mending.conflicts_left[0], *pick, mending)
                               : BestEdit(mending.conflicts_left, mending);
    if (fix == nullptr) break;
    mending.revision.Apply(fix->edits);
    mending.model = mending.model.Edited(*fix);
    mending.made.push_back(*fix);
  }
  return mending;
}

}  // namespace shapewright
