#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "core/infer/premises.h"
#include "core/infer/rule.h"
#include "core/infer/solving_relations.h"

namespace shapewright {

// A node whose relations cannot hold: a claim that failed, or else the rule's own words.
struct Failure {
  bool is_about_rank() const {
    return !claim || std::string_view(claim->reason.code) == "rank-mismatch";
  }

  NodeId node;
  std::optional<Claim> claim;
  std::string code{};
  std::string message{};
  bool gave_no_outputs = false;  // What is known of them then comes from their readers.
};

// Runs every rule of a graph, then those that waited, to a fixed point; then the defaults.
class ShapeSolver {
 public:
  ShapeSolver(const Graph& graph, const Premises& premises);

  void Solve();
  // Makes a symbol of each dim that nothing has spoken of, so that it can be shown.
  void FillBlanks();

  Knowledge& knowledge() { return known_; }
  const std::vector<NodeId>& unknown_operators() const { return unknown_operators_; }
  const auto& named_size_rules() const { return named_size_rules_; }
  // In graph order.
  const std::vector<Failure>& failures() const { return failures_; }

 private:
  enum class Progress : uint8_t { kUntried, kRun, kQueued, kFailed };

  void AssumeVariables();
  void Assume(const ShapePremise& premise, bool is_input);
  void AssumeSizesOfFoundAxes();
  Dim OpenSize(const Node& variable, int axis);
  Dim SizeFrom(const DimSpec& spec, const Node& node);
  const Rule& RuleOf(NodeId node);
  void Run(NodeId node);
  // Runs `statements` for the node, and records it as failed where they cannot hold.
  void Attempt(NodeId node, auto statements);
  void Fail(Failure failure);
  void Propagate(bool thoroughly);
  void RunToFixedPoint();
  void ApplyDefaults();

  const Graph& graph_;
  const Premises& premises_;
  Knowledge known_;
  std::vector<Progress> progress_;
  std::vector<std::pair<NodeId, std::unique_ptr<Rule>>> named_size_rules_;  // By node.
  std::vector<NodeId> unknown_operators_;
  std::vector<Failure> failures_;
};

}  // namespace shapewright
