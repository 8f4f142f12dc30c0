#include "core/infer/explain/explain.h"

#include <algorithm>

#include "core/infer/conclusion.h"
#include "core/infer/explain/mender.h"
#include "core/infer/explain/wording.h"

namespace shapewright {
namespace {

constexpr size_t kMostExplained = 20;
constexpr size_t kMostSteps = 1000;

}  // namespace

Inference Diagnose(const Graph& graph, const Given& given, const Remedies& remedies,
                   const Rebuild& rebuild) {
  return Conclude(graph, given, [&](const Solution& solution, std::span<Diagnostic* const> errors) {
    const std::vector<Failure>& failures = solution.failures;
    if (failures.empty()) return;
    const Solved solved = {graph, solution.premises, solution.knowledge, solution.names, remedies};
    Tracer tracer(solved);
    std::optional<Derivation> derivation;
    Mender mender(tracer, failures, given, rebuild);
    for (size_t i = 0; i < std::min(failures.size(), kMostExplained); ++i) {
      ConflictWalk walk(tracer, failures[i], derivation);
      mender.Mend(failures[i], walk, *errors[i]);
      for (auto& [node, cause] : walk.causes) errors[i]->causes.push_back(std::move(cause));
      if (walk.is_cut_short)
        errors[i]->notes.emplace_back("the sizes go back further than is shown");
    }
  });
}

std::optional<std::vector<DimStory>> Why(const Graph& graph, const Given& given,
                                         const Remedies& remedies, ValueId value) {
  std::optional<std::vector<DimStory>> stories;
  Conclude(graph, given, [&](const Solution& solution, std::span<Diagnostic* const> /*errors*/) {
    const std::optional<int> rank = solution.knowledge.shapes.RankOf(value);
    if (!rank) return;
    const Solved solved = {graph, solution.premises, solution.knowledge, solution.names, remedies};
    Tracer tracer(solved);
    const Derivation derivation(tracer);
    stories.emplace();
    for (int axis = 0; axis < *rank; ++axis) {
      DimStory& story = stories->emplace_back(DimStory{SizeText(tracer, {value, axis}), {}});
      for (Derivation::Step& step : derivation.StepsTo({value, axis}, kMostSteps)) {
        story.steps.push_back(std::move(step.cause));
      }
    }
  });
  return stories;
}

std::string ApplyEdits(const Fix& fix) {
  std::string text = fix.source->text();
  for (auto edit = fix.edits.rbegin(); edit != fix.edits.rend(); ++edit) {
    text.replace(edit->span.begin, edit->span.end - edit->span.begin, edit->text);
  }
  return text;
}

}  // namespace shapewright
