#include "core/model/binder.h"

#include <algorithm>
#include <utility>

#include "core/model/weight_checks.h"
#include "core/ops/mxnet/dialect.h"

namespace shapewright {
namespace {

bool IsSameNode(const Node& a, const Node& b) {
  return a.name == b.name && a.inputs == b.inputs && a.operation->op == b.operation->op &&
         a.operation->attributes == b.operation->attributes;
}

bool IsSameGraph(const Graph& a, const Graph& b) {
  return &a == &b || (a.outputs == b.outputs && a.shape_mode == b.shape_mode &&
                      std::ranges::equal(a.nodes(), b.nodes(), IsSameNode));
}

}  // namespace

Binder::Binder(Model model, std::shared_ptr<Backend> backend, BindOptions options)
    : model_(std::move(model)), backend_(std::move(backend)), options_(std::move(options)) {
  options_.weights.insert(model_.params().begin(), model_.params().end());
}

Executor Binder::Bind(const Built& built) {
  if (built.conflict) ThrowIfConflict(model_.Analyze(built).inference);
  if (!graph_ || !IsSameGraph(*graph_, *built.graph)) UseGraph(built);
  try {
    return network_->Bind(built.given);
  } catch (const Conflict&) {
    ThrowIfConflict(model_.Analyze(built).inference);  // With its causes and fixes.
    throw;
  }
}

void Binder::UseGraph(const Built& built) {
  if (built.given.params != nullptr) {
    Given given = built.given;
    given.params = &options_.weights;
    std::optional<Diagnostic> missing = CheckWeightNames(*built.graph, given, model_.params_name());
    if (missing && !options_.seed) {
      missing->severity = Severity::kError;
      throw Error(std::move(*missing));
    }
  }
  BindOptions options = options_;
  options.weights = WithoutInputs(std::move(options.weights), built.given);
  network_ = Network(built.graph, mxnet::OperatorLowerings(), backend_, std::move(options));
  graph_ = built.graph;
}

}  // namespace shapewright
