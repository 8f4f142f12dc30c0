#include "core/infer/explain/explain.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "core/infer/conclusion.h"
#include "core/infer/explain/mender.h"
#include "core/infer/explain/wording.h"

namespace shapewright {
namespace {

constexpr size_t kMostWalked = 100;
constexpr size_t kMostMended = 20;
constexpr size_t kMostCausesShown = 32;
constexpr int kMostInferences = 200;  // For all the conflicts of a graph.
constexpr size_t kMostSteps = 1000;

// Two conflicts whose sizes come about in the very same steps are one mistake.
std::string StoryOf(const ConflictWalk& walk, const Diagnostic& error) {
  std::string story = error.message.substr(error.node.size() + 2);
  for (const auto& [node, cause] : walk.causes)
    story += std::to_string(node) + cause.message + '\n';
  return story;
}

// Of a long chain: its ends, the variables, and the layers that a fix points at.
void TakeCauses(const Graph& graph, ConflictWalk& walk, Diagnostic& error) {
  size_t position = 0;
  for (auto& [node, cause] : walk.causes) {
    const bool is_at_an_end =
        std::min(position, walk.causes.size() - 1 - position) < kMostCausesShown / 2;
    ++position;
    if (is_at_an_end || graph.node(node).is_variable() ||
        std::ranges::find(error.fixes, node, &Fix::node_id) != error.fixes.end()) {
      error.causes.push_back(std::move(cause));
    }
  }
  if (walk.is_cut_short || error.causes.size() < walk.causes.size()) {
    error.notes.emplace_back("more layers shape these sizes than are shown");
  }
}

// Explains conflicts in graph order. Behind each one it goes on as if its best fix had been made,
// so that the next is seen with real sizes, and what that fix also ends is not reported again.
class Diagnosis {
 public:
  Diagnosis(const Remedies& remedies, const Given& given, const Rebuild& rebuild)
      : remedies_(remedies), given_(given), rebuild_(rebuild) {}

  void Run(const Graph& graph, const Solution& first) {
    const std::map<NodeId, Diagnostic> as_written = first.errors;
    std::optional<Mend> mend = ExplainUpToAFix(graph, first);
    std::optional<Graph> mended;
    while (mend && mend->leaves_conflicts) {
      if (!mended) mended = graph;
      Make(*mend, *mended);
      Conclude(*mended, given_,
               [&](const Solution& next) { mend = ExplainUpToAFix(*mended, next); });
    }
    for (auto& [node, error] : explained_) {
      const auto plain = as_written.find(node);
      if (plain != as_written.end() && plain->second.message == error.message) continue;
      error.notes.emplace_back(
          "these are the sizes once the conflicts before it have their first fix");
    }
    first.errors = std::move(explained_);
  }

 private:
  std::optional<Mend> ExplainUpToAFix(const Graph& graph, const Solution& solution) {
    const Solved solved = {graph, solution.premises, solution.knowledge, solution.names, remedies_};
    Tracer tracer(solved);
    std::optional<Derivation> derivation;
    const Rebuild rebuild = [this](const Fix& fix) { return rebuild_(WithEarlierEdits(fix)); };
    for (const Failure& failure : solution.failures) {
      if (!seen_.insert(failure.node).second) continue;
      Diagnostic& error = explained_[failure.node] = solution.errors.at(failure.node);
      if (seen_.size() > kMostWalked) continue;
      ConflictWalk walk(tracer, failure, derivation);
      const std::string story = StoryOf(walk, error);
      if (!walk.causes.empty() && unmended_stories_.contains(story)) {
        explained_.erase(failure.node);  // The same sizes have met again.
        continue;
      }
      std::optional<Mend> mend;
      if (budget_ > 0 && explained_.size() <= kMostMended) {
        const Rebuild& check = rebuild_ && text_follows_ ? rebuild : no_rebuild_;
        mend = Mender(tracer, solution.failures, failure, given_, check, budget_).Run(walk, error);
      }
      TakeCauses(graph, walk, error);
      if (mend) return mend;
      unmended_stories_.insert(story);
    }
    return std::nullopt;
  }

  void Make(const Mend& mend, Graph& graph) {
    if (mend.shape) given_.shapes.emplace_back(mend.fix.node, *mend.shape);
    for (const auto& [node, operation] : mend.operations) graph.SetOperation(node, operation);
    text_follows_ = text_follows_ && !mend.fix.edits.empty();
    edits_ = WithEarlierEdits(mend.fix).edits;
  }

  Fix WithEarlierEdits(Fix fix) const {
    for (const TextEdit& earlier : edits_) {
      const auto overlaps = [&](const TextEdit& edit) {
        return edit.span.begin < earlier.span.end && earlier.span.begin < edit.span.end;
      };
      if (std::ranges::none_of(fix.edits, overlaps)) fix.edits.push_back(earlier);
    }
    std::ranges::sort(fix.edits, {}, [](const TextEdit& edit) { return edit.span.begin; });
    return fix;
  }

  const Remedies& remedies_;
  Given given_;
  const Rebuild& rebuild_;
  const Rebuild no_rebuild_;
  std::vector<TextEdit> edits_;  // Of the fixes made so far.
  bool text_follows_ = true;     // Each of those had edits.
  int budget_ = kMostInferences;
  std::set<NodeId> seen_;
  std::set<std::string> unmended_stories_;
  std::map<NodeId, Diagnostic> explained_;
};

}  // namespace

Inference Diagnose(const Graph& graph, const Given& given, const Remedies& remedies,
                   const Rebuild& rebuild) {
  return Conclude(graph, given, [&](const Solution& solution) {
    if (!solution.failures.empty()) Diagnosis(remedies, given, rebuild).Run(graph, solution);
  });
}

std::optional<std::vector<DimStory>> Why(const Graph& graph, const Given& given,
                                         const Remedies& remedies, ValueId value) {
  std::optional<std::vector<DimStory>> stories;
  Conclude(graph, given, [&](const Solution& solution) {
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
