#include "core/infer/shape_solver.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "core/infer/size_names.h"

namespace shapewright {
namespace {

// Which variables are fed by the caller, as opposed to learned.
std::vector<bool> FindInputs(const Graph& graph) {
  std::vector<bool> is_input(graph.value_count(), true);
  for (const Node& node : graph.nodes()) {
    for (size_t i = 0; i < node.inputs.size(); ++i) {
      if (node.operation->inputs[i].role > Role::kData) is_input[node.inputs[i]] = false;
    }
  }
  return is_input;
}

}  // namespace

ShapeSolver::ShapeSolver(const Graph& graph, const Premises& premises)
    : graph_(graph), premises_(premises), known_(graph), progress_(graph.nodes().size()) {}

void ShapeSolver::Attempt(NodeId node, auto statements) {
  try {
    SolvingRelations relations(known_, graph_, node);
    statements(relations);
    relations.Finish();
  } catch (const Refutation& refutation) {
    Fail({node, refutation.claim});
  } catch (const Conflict& rejection) {
    Fail({node, std::nullopt, rejection.diagnostic().code, rejection.diagnostic().message});
  } catch (const std::domain_error&) {
    Fail({node, std::nullopt, "empty-axis", "would divide a size by zero"});
  } catch (const std::overflow_error& overflow) {
    throw Error(DiagnosticAt(graph_.node(node), "size-overflow",
                             fmt::format("cannot be worked out: {}", overflow.what())));
  }
}

void ShapeSolver::Solve() {
  AssumeVariables();
  auto premise = premises_.shapes.begin();
  for (NodeId id = 0; id < graph_.nodes().size(); ++id) {
    const Node& node = graph_.node(id);
    if (node.operation->rule) {
      Run(id);
    } else if (!node.is_variable()) {
      unknown_operators_.push_back(id);
    }
    // What the caller says of an inner tensor is held against what its node gives.
    for (; premise != premises_.shapes.end() && graph_.ProducerOf(premise->value) == id;
         ++premise) {
      if (!node.is_variable()) Assume(*premise, false);
    }
    if (known_.sizes.has_bindings_to_propagate()) Propagate(false);
  }
  RunToFixedPoint();
  AssumeSizesOfFoundAxes();
  ApplyDefaults();
  std::ranges::sort(failures_, {}, &Failure::node);
}

void ShapeSolver::FillBlanks() {
  const Range sizes = {graph_.shape_mode == ShapeMode::kClassic ? 1 : 0, Range::kNoHigh};
  for (ValueId value = 0; value < graph_.value_count(); ++value) {
    for (Dim& dim : known_.shapes.DimsOf(value)) {
      if (dim == ShapeStore::kBlank) dim = known_.sizes.AddSymbol(SizeKind::kInternal, sizes);
    }
  }
}

void ShapeSolver::AssumeVariables() {
  for (const auto& [name, size] : premises_.sizes) known_.pool.Alias(name, size);
  std::vector<bool> is_input;
  for (const ShapePremise& premise : premises_.shapes) {
    if (!graph_.node(graph_.ProducerOf(premise.value)).is_variable()) continue;
    if (premise.witness == Witness::kDeclaration && is_input.empty()) is_input = FindInputs(graph_);
    Assume(premise, premise.witness == Witness::kCaller ||
                        (premise.witness == Witness::kDeclaration && is_input[premise.value]));
  }
}

void ShapeSolver::Assume(const ShapePremise& premise, bool is_input) {
  const NodeId id = graph_.ProducerOf(premise.value);
  const Node& node = graph_.node(id);
  const int rank = static_cast<int>(premise.spec ? premise.spec->size() : premise.sizes.size());
  const bool zero_is_open = graph_.shape_mode == ShapeMode::kClassic;
  Attempt(id, [&](SolvingRelations& relations) {
    const Port port = relations.Output(static_cast<int>(premise.value - node.first_output));
    if (const auto known = known_.shapes.RankOf(port.value); known && *known != rank) {
      const Reason reason = {"gives a shape of rank {0}, but {3} is said to have rank {1}", -1,
                             "rank-mismatch"};
      throw Refutation{{reason, *known, rank, port.slot}};
    }
    relations.Rank(port, rank);
    for (int axis = 0; axis < rank; ++axis) {
      const DimSpec* const spec = premise.spec ? &(*premise.spec)[axis] : nullptr;
      Dim dim = spec ? spec->size() : premise.sizes[axis];
      if (spec && !spec->expression().empty()) {
        dim = SizeFrom(*spec, node);
      } else if (dim == -1 || (dim == 0 && zero_is_open)) {
        if (!is_input) continue;
        dim = OpenSize(node, axis);
      }
      relations.EqualAt(port, axis, dim, "gives size {0} on axis {2}, but {3} is said to have {1}");
    }
  });
}

// A script that read `data_0` from a shape may have used the name before the variable comes up.
Dim ShapeSolver::OpenSize(const Node& variable, int axis) {
  DimPool& pool = known_.pool;
  std::string name = NameForDim(variable.name, axis);
  while (pool.HasName(name)) {
    const std::optional<SymbolId> symbol = SymbolOf(pool.Named(name));
    if (!symbol || known_.sizes.KindOf(*symbol) == SizeKind::kNamed) return pool.Named(name);
    name += "_" + std::to_string(pool.symbol_count());  // Another variable is spelt alike.
  }
  return known_.sizes.AddSymbol(SizeKind::kOpen, {1, Range::kNoHigh}, std::move(name));
}

// The caller may give a value to `data_2` where only inference found that `data` has such an axis.
void ShapeSolver::AssumeSizesOfFoundAxes() {
  if (premises_.sizes.empty()) return;
  for (NodeId id = 0; id < graph_.nodes().size(); ++id) {
    const Node& node = graph_.node(id);
    const int rank = node.is_variable() ? known_.shapes.RankOf(node.first_output).value_or(0) : 0;
    for (int axis = 0; axis < rank; ++axis) {
      const Dim dim = known_.shapes.DimsOf(node.first_output)[axis];
      if (dim.is_constant() && dim != ShapeStore::kBlank) continue;
      const std::string name = NameForDim(node.name, axis);
      const auto given = std::ranges::find(premises_.sizes, name,
                                           [](auto& entry) -> auto& { return entry.first; });
      if (given == premises_.sizes.end()) continue;
      Attempt(id, [&](SolvingRelations& relations) {
        relations.EqualAt(relations.Output(), axis, given->second,
                          "needs size {0} on axis {2}, but is given {1}");
      });
    }
  }
  RunToFixedPoint();
}

Dim ShapeSolver::SizeFrom(const DimSpec& spec, const Node& node) {
  try {
    return known_.pool.Parse(spec.expression());
  } catch (const std::invalid_argument& error) {
    throw Error(DiagnosticAt(node, "bad-shape", fmt::format("has a bad shape: {}", error.what())));
  }
}

const Rule& ShapeSolver::RuleOf(NodeId node) {
  const Operation& operation = *graph_.node(node).operation;
  if (!operation.rule->has_named_sizes) return *operation.rule;
  if (progress_[node] == Progress::kUntried) {
    try {
      named_size_rules_.emplace_back(node, operation.rule->With(operation.attributes, known_.pool));
    } catch (const Error& error) {
      throw Conflict(error.diagnostic());  // The attribute is bad only at these sizes.
    }
  }
  return *std::ranges::lower_bound(named_size_rules_, node, {}, [](auto& entry) {
            return entry.first;
          })->second;
}

void ShapeSolver::Run(NodeId node) {
  const bool is_first_run = progress_[node] == Progress::kUntried;
  Attempt(node, [&](SolvingRelations& relations) {
    const Rule& rule = RuleOf(node);
    progress_[node] = Progress::kRun;
    rule.Relate(relations);
  });
  if (progress_[node] != Progress::kFailed || !is_first_run) return;
  // With nothing known of its outputs, whatever fails further on fails for a reason of its own.
  failures_.back().gave_no_outputs = true;
  const Node& failed = graph_.node(node);
  for (uint32_t i = 0; i < failed.output_count(); ++i)
    known_.shapes.Forget(failed.first_output + i);
}

void ShapeSolver::Fail(Failure failure) {
  known_.sizes.KeepUnknowns();
  if (std::exchange(progress_[failure.node], Progress::kFailed) == Progress::kFailed) return;
  failures_.push_back(std::move(failure));
}

void ShapeSolver::Propagate(bool thoroughly) {
  const SizeSolver::News news = known_.sizes.Propagate(thoroughly);
  for (const uint32_t tag : news.failed_tags) {
    if (tag == SizeSolver::kNoTag) {
      const auto last = static_cast<NodeId>(graph_.nodes().size() - 1);
      Fail({last, std::nullopt, "dim-mismatch", "depends on sizes that cannot all fit"});
    } else {
      Fail({known_.claims[tag].node, known_.claims[tag].claim});
    }
  }
  known_.shapes.woken.insert(known_.shapes.woken.end(), news.woken.begin(), news.woken.end());
}

void ShapeSolver::RunToFixedPoint() {
  std::vector<NodeId> round;
  while (true) {
    if (known_.shapes.woken.empty()) Propagate(true);
    if (known_.shapes.woken.empty()) return;
    round.clear();
    for (const NodeId node : known_.shapes.woken) {
      if (progress_[node] != Progress::kRun) continue;
      progress_[node] = Progress::kQueued;
      round.push_back(node);
    }
    known_.shapes.woken.clear();
    for (const NodeId node : round) {
      if (progress_[node] == Progress::kQueued) Run(node);
      if (known_.sizes.has_bindings_to_propagate()) Propagate(false);
    }
  }
}

void ShapeSolver::ApplyDefaults() {
  // Rules that run again may add more.
  for (size_t i = 0; i < known_.defaults.size(); ++i) {  // NOLINT(modernize-loop-convert)
    const DefaultShape fallback = known_.defaults[i];
    known_.unapplied_defaults.erase(fallback.port.value);
    if (progress_[fallback.node] == Progress::kFailed) continue;
    Attempt(fallback.node, [&](SolvingRelations& relations) {
      relations.FallBackTo(fallback.port, fallback.shape);
    });
    RunToFixedPoint();
  }
}

}  // namespace shapewright
