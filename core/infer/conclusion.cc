#include "core/infer/conclusion.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <stdexcept>
#include <utility>

#include "core/infer/requirements.h"
#include "core/infer/type_solver.h"

namespace shapewright {
namespace {

void CheckElementCount(const Graph& graph, ValueId value, std::span<const Dim> dims) {
  int64_t count = 1;
  for (const Dim dim : dims) {
    if (dim.is_constant() && __builtin_mul_overflow(count, dim.value(), &count)) {
      throw Error(DiagnosticAt(
          graph.node(graph.ProducerOf(value)), "size-overflow",
          fmt::format("has the shape {}, whose size does not fit in 64 bits", ToString(dims))));
    }
  }
}

Diagnostic UnknownOperatorWarning(const Node& node) {
  const std::string* const custom = FindAttribute(node.operation->attributes, "op_type");
  Diagnostic warning =
      DiagnosticAt(node, "unknown-operator",
                   fmt::format("is a {}{}, which is not known here, so its outputs stay open{}",
                               node.operation->op, custom ? fmt::format(" `{}`", *custom) : "",
                               node.operation->LeftOutNote()));
  warning.severity = Severity::kWarning;
  return warning;
}

}  // namespace

class Conclusion {
 public:
  Conclusion(const Graph& graph, const Premises& premises, ShapeSolver& shapes);

  Inference Take(TypeSolver& types, const Inspect& inspect);

 private:
  void TakeValues(TypeSolver& types);
  void TakeRules();
  void TakeErrors(TypeSolver& types, const Inspect& inspect);
  Diagnostic Describe(const Failure& failure);
  std::string ShapeText(ValueId value) const;

  const Graph& graph_;
  const Premises& premises_;
  ShapeSolver& shapes_;
  Knowledge& known_;
  SizeNames names_;
  Inference result_;
};

Conclusion::Conclusion(const Graph& graph, const Premises& premises, ShapeSolver& shapes)
    : graph_(graph),
      premises_(premises),
      shapes_(shapes),
      known_(shapes.knowledge()),
      names_(graph, known_) {}

Inference Conclusion::Take(TypeSolver& types, const Inspect& inspect) {
  result_.pool = names_.pool;
  result_.warnings = graph_.warnings;
  TakeValues(types);
  TakeRules();
  TakeErrors(types, inspect);
  for (Requirement& requirement : ListRequirements(known_, names_)) {
    const auto is_input = [&](Dim dim) { return names_.FactsOf(dim).is_input; };
    if (std::ranges::all_of(requirement.about, is_input)) {
      result_.requirements.push_back(std::move(requirement.text));
      result_.requirements_in_words.push_back(std::move(requirement.words));
    } else {
      result_.bounds.push_back(std::move(requirement.text));
    }
  }
  result_.symbols = std::move(names_.symbols);
  result_.definitions = std::move(names_.definitions);
  for (const SizeNames::Facts& facts : names_.facts) {
    result_.is_symbol_settled_.push_back(facts.is_settled);
  }
  // Every shown symbol is there because some shape or requirement uses it.
  result_.complete =
      result_.errors.empty() && std::ranges::all_of(names_.facts, &SizeNames::Facts::is_settled) &&
      std::ranges::all_of(result_.values_,
                          [](const Inference::Value& value) { return value.rank >= 0; });
  return std::move(result_);
}

void Conclusion::TakeValues(TypeSolver& types) {
  ShapeStore& store = known_.shapes;
  result_.dims_ = store.all_dims();
  result_.values_.resize(graph_.value_count());
  for (ValueId value = 0; value < graph_.value_count(); ++value) {
    const uint32_t first = store.FirstDimOf(value);
    const std::span<const Dim> dims = store.DimsOf(value);
    for (size_t axis = 0; axis < dims.size(); ++axis) {
      if (!dims[axis].is_constant()) result_.dims_[first + axis] = names_.Show(dims[axis]);
    }
    CheckElementCount(graph_, value, {result_.dims_.data() + first, dims.size()});
    result_.values_[value] = {first, static_cast<int8_t>(store.RankOf(value).value_or(-1)),
                              types.TypeOf(value)};
  }
}

void Conclusion::TakeRules() {
  for (const auto& [name, size] : premises_.sizes) names_.pool->Alias(name, size);
  for (const NodeId id : shapes_.unknown_operators()) {
    result_.warnings.push_back(UnknownOperatorWarning(graph_.node(id)));
  }
  for (const auto& [id, rule] : shapes_.named_size_rules()) {
    const Node& node = graph_.node(id);
    try {
      result_.named_size_rules_.emplace_back(id,
                                             rule->With(node.operation->attributes, *names_.pool));
    } catch (const Error& error) {
      const Diagnostic& why = error.diagnostic();
      result_.errors.push_back(DiagnosticAt(node, why.code, why.message));
    }
  }
}

void Conclusion::TakeErrors(TypeSolver& types, const Inspect& inspect) {
  std::map<NodeId, Diagnostic> of_shapes;
  for (const Failure& failure : shapes_.failures())
    of_shapes.emplace(failure.node, Describe(failure));
  if (inspect) inspect({premises_, known_, names_, shapes_.failures(), of_shapes});
  std::multimap<NodeId, Diagnostic> errors;
  errors.merge(of_shapes);
  for (auto& [node, conflict] : types.conflicts()) errors.emplace(node, std::move(conflict));
  for (auto& [node, error] : errors) result_.errors.push_back(std::move(error));
}

std::string Conclusion::ShapeText(ValueId value) const {
  const auto shape = result_.ShapeOf(value);
  return shape ? ToString(*shape) : "?";
}

Diagnostic Conclusion::Describe(const Failure& failure) {
  const Node& node = graph_.node(failure.node);
  const Ports ports(node);
  Diagnostic error = DiagnosticAt(node, failure.code, failure.message);
  if (failure.claim) {
    const auto& [reason, a, b, slot_a, slot_b] = *failure.claim;
    const std::string port = slot_a < 0 ? "" : DescribePort(graph_, node, ports.At(slot_a));
    error = DiagnosticAt(node, reason.code,
                         fmt::format(fmt::runtime(reason.text), ToString(names_.Show(a)),
                                     ToString(names_.Show(b)), reason.axis, port));
    if (slot_b >= 0 && slot_b < ports.input_count()) {
      error.label =
          ShapeText(ports.At(slot_a).value) + " against " + ShapeText(ports.At(slot_b).value);
      return error;
    }
  }
  constexpr int kMostShown = 4;
  for (int i = 0, shown = 0; i < ports.input_count() && shown <= kMostShown; ++i) {
    const bool is_at_fault = failure.claim && failure.claim->slot_a == i;
    if (node.operation->inputs[i].role > Role::kData && !is_at_fault) continue;
    error.label += shown == 0 ? "gets " : ", ";
    error.label += shown++ < kMostShown ? ShapeText(node.inputs[i]) : "...";
  }
  return error;
}

Inference Conclude(const Graph& graph, const Given& given, const Inspect& inspect) {
  const Premises premises = GatherPremises(graph, given);
  try {
    ShapeSolver shapes(graph, premises);
    shapes.Solve();
    shapes.FillBlanks();
    TypeSolver types(graph, premises.dtypes);
    return Conclusion(graph, premises, shapes).Take(types, inspect);
  } catch (const std::overflow_error& overflow) {
    throw Error("size-overflow", overflow.what());
  } catch (const std::domain_error& division) {
    throw Error("empty-axis", division.what());
  }
}

}  // namespace shapewright
