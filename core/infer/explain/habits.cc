#include "core/infer/explain/habits.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace shapewright {
namespace {

constexpr size_t kMostSettings = 512;
// What it is worth to have any twin at all, and each doubling of their number.
constexpr double kWorthOfTwin = 0.5;
constexpr double kWorthOfDoubling = 0.04;

// Widths differ from stage to stage where windows do not, so the two are counted apart.
bool IsWidth(const Knob& knob) { return !knob.is_tuple && !knob.sizes.empty(); }

bool AreAlike(const std::vector<Knob>& a, const std::vector<Knob>& b, bool with_widths) {
  return std::ranges::equal(a, b, [&](const Knob& x, const Knob& y) {
    return (IsWidth(x) && !with_widths) || x.current == y.current;
  });
}

double WorthOf(int twins) {
  return twins <= 0 ? 0 : kWorthOfTwin + kWorthOfDoubling * std::log2(twins);
}

}  // namespace

const std::vector<Habits::Setting>& Habits::SettingsOf(const std::string& op) {
  const auto [entry, is_new] = settings_.try_emplace(op);
  std::vector<Setting>& settings = entry->second;
  std::unordered_map<const Operation*, size_t> positions;
  const Graph& graph = tracer_.solved().graph;
  for (NodeId id = 0; is_new && id < graph.nodes().size() && settings.size() < kMostSettings;
       ++id) {
    const Operation* const operation = graph.node(id).operation.get();
    if (operation->op != op) continue;
    const auto [position, is_first] = positions.try_emplace(operation, settings.size());
    if (is_first) settings.push_back({&tracer_.KnobsOf(id), 0});
    ++settings[position->second].count;
  }
  return settings;
}

double Habits::CostOfChange(NodeId node, const std::vector<Knob>& before,
                            const std::vector<Knob>& after) {
  const Remedies& remedies = tracer_.solved().remedies;
  double cost = remedies.Oddness(after) - remedies.Oddness(before);
  const auto& settings = SettingsOf(tracer_.solved().graph.node(node).operation->op);
  for (const bool with_widths : {false, true}) {
    if (AreAlike(before, after, with_widths)) continue;
    int like_before = -1;  // The node itself is among them.
    int like_after = 0;
    for (const auto& [knobs, count] : settings) {
      like_before += AreAlike(*knobs, before, with_widths) ? count : 0;
      like_after += AreAlike(*knobs, after, with_widths) ? count : 0;
    }
    cost += WorthOf(like_before) - WorthOf(like_after);
  }
  return cost;
}

}  // namespace shapewright
