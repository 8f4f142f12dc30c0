#include "core/infer/type_solver.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "core/infer/rule.h"
#include "core/infer/type_relations.h"

namespace shapewright {

std::optional<DType> TypeRelations::SoFar(Port port) { return solver_.TypeOf(port.value); }

void TypeRelations::Is(Port port, DType dtype) { solver_.Assign(port, dtype); }

void TypeRelations::Same(Port a, Port b) { solver_.Unite(a, b); }

void TypeRelations::AllSame() {
  const Port first = input_count() > 0 ? Input(0) : Output(0);
  for (int i = 1; i < input_count(); ++i) solver_.Unite(first, Input(i));
  for (int i = 0; i < output_count(); ++i) solver_.Unite(first, Output(i));
}

void TypeRelations::Derived(Port port, Port from, DType (*derive)(DType)) {
  const TypeSolver::Deferred step = {solver_.node_, port, from.value, derive, DType::kFloat32};
  if (!solver_.TryDeriving(step)) solver_.deferred_.push_back(step);
}

void TypeRelations::Derived(Port port, Port a, Port b, DType (*combine)(DType, DType)) {
  const TypeSolver::Deferred step = {solver_.node_,   port,    a.value, nullptr,
                                     DType::kFloat32, b.value, combine};
  if (!solver_.TryDeriving(step)) solver_.deferred_.push_back(step);
}

void TypeRelations::Default(Port port, DType dtype) {
  solver_.deferred_.push_back({solver_.node_, port, std::nullopt, nullptr, dtype});
}

void TypeRelations::DefaultLike(Port port, Port other) {
  solver_.deferred_.push_back({solver_.node_, port, other.value, nullptr, DType::kFloat32});
}

TypeSolver::TypeSolver(const Graph& graph, std::span<const TypePremise> premises)
    : graph_(graph),
      parents_(graph.value_count()),
      dtypes_(graph.value_count()),
      origins_(graph.value_count()) {
  std::iota(parents_.begin(), parents_.end(), 0);
  for (const auto& [value, dtype] : premises) {
    dtypes_[value] = dtype;
    origins_[value] = graph.ProducerOf(value);
  }
  std::vector<ValueId> opaque;
  for (; node_ < graph.nodes().size(); ++node_) {
    const Node& node = graph.node(node_);
    if (const Rule* const rule = node.operation->rule.get()) {
      TypeRelations relations(*this, node);
      rule->RelateTypes(relations);
    } else if (!node.is_variable()) {
      for (uint32_t i = 0; i < node.output_count(); ++i) opaque.push_back(node.first_output + i);
    }
  }
  SettleDeferred();
  // What an unknown operator gives is not ours to choose.
  std::erase_if(opaque, [&](ValueId value) { return TypeOf(value).has_value(); });
  for (std::optional<DType>& dtype : dtypes_) dtype = dtype.value_or(DType::kFloat32);
  for (const ValueId value : opaque) dtypes_[RootOf(value)].reset();
}

bool TypeSolver::TryDeriving(const Deferred& step) {
  if (step.derive == nullptr && step.combine == nullptr) return false;
  const std::optional<DType> first = TypeOf(*step.from);
  const std::optional<DType> second = step.combine ? TypeOf(step.other) : first;
  if (!first || !second) return false;
  node_ = step.node;
  Assign(step.port, step.combine ? step.combine(*first, *second) : step.derive(*first));
  return true;
}

void TypeSolver::SettleDeferred() {
  std::erase_if(deferred_, [&](const Deferred& step) { return TryDeriving(step); });
  for (const Deferred& step : deferred_) {
    node_ = step.node;
    if (step.combine) {
      // Only a float is passed on: `x * (x > 0)` must not make x a bool.
      const std::optional<DType> known =
          TypeOf(*step.from).or_else([&] { return TypeOf(step.other); });
      const DType dtype = known && IsFloat(*known) ? *known : step.fallback;
      for (const ValueId value : {*step.from, step.other}) {
        if (!TypeOf(value)) Assign({value, 0}, dtype);
      }
      TryDeriving(step);
      continue;
    }
    if (step.derive == nullptr && TypeOf(step.port.value)) continue;
    DType dtype = step.fallback;
    if (step.from) {
      std::optional<DType>& source = dtypes_[RootOf(*step.from)];
      // Saved float64 statistics say more of the data than the default does.
      const std::optional<DType> result = TypeOf(step.port.value);
      if (!source) {
        source = result && step.derive && step.derive(*result) == *result ? *result : dtype;
        origins_[RootOf(*step.from)] = node_;
      }
      dtype = step.derive ? step.derive(*source) : *source;
    }
    Assign(step.port, dtype);
  }
}

ValueId TypeSolver::RootOf(ValueId value) {
  while (parents_[value] != value) value = parents_[value] = parents_[parents_[value]];
  return value;
}

void TypeSolver::Assign(Port port, DType dtype) {
  std::optional<DType>& known = dtypes_[RootOf(port.value)];
  if (!known) {
    known = dtype;
    origins_[RootOf(port.value)] = node_;
  }
  if (*known == dtype) return;
  Fail(fmt::format("needs {} for {}, but gets {}", NameOf(dtype),
                   DescribePort(graph_, graph_.node(node_), port), NameOf(*known)),
       {port.value});
}

void TypeSolver::Unite(Port a, Port b) {
  const ValueId root_a = RootOf(a.value);
  const ValueId root_b = RootOf(b.value);
  if (root_a == root_b) return;
  const std::optional<DType> of_a = dtypes_[root_a];
  const std::optional<DType> of_b = dtypes_[root_b];
  if (of_a && of_b && *of_a != *of_b) {
    const Node& node = graph_.node(node_);
    return Fail(
        fmt::format("needs one dtype, but {} is {} and {} is {}", DescribePort(graph_, node, a),
                    NameOf(*of_a), DescribePort(graph_, node, b), NameOf(*of_b)),
        {a.value, b.value});
  }
  const auto [root, child] = std::minmax(root_a, root_b);
  parents_[child] = root;
  dtypes_[root] = of_a ? of_a : of_b;
  origins_[root] = origins_[of_a ? root_a : root_b];
}

void TypeSolver::Fail(std::string_view message, std::initializer_list<ValueId> values) {
  if (!conflicts_.empty() && conflicts_.back().first == node_) return;
  Diagnostic error = DiagnosticAt(graph_.node(node_), "dtype-mismatch", message);
  for (const ValueId value : values) {
    const Node& origin = graph_.node(origins_[RootOf(value)]);
    error.causes.push_back(
        {origin.name, fmt::format("{} starts here", NameOf(*TypeOf(value))), origin.location()});
  }
  conflicts_.emplace_back(node_, std::move(error));
}

}  // namespace shapewright
