#include <fmt/format.h>

#include <algorithm>

#include "core/infer/explain/explain.h"
#include "core/ops/mxnet/remedies.h"
#include "core/symbol/symbol.h"

// The questions that a Symbol answers by inference.
namespace shapewright {
namespace {

Inference InferOrThrow(const Graph& graph, const Given& given,
                       InferFunction infer = InferAndExplain) {
  Inference inference = infer(graph, given);
  ThrowIfConflict(inference);
  return inference;
}

template <class Describe>
auto ListEach(const Graph& graph, std::span<const VariableUse> variables, Describe describe) {
  Listed<decltype(describe(ValueId()))> listed;
  listed.arguments.reserve(variables.size());
  for (const VariableUse& variable : variables) {
    auto& list = variable.role == Role::kState ? listed.auxiliary_states : listed.arguments;
    list.push_back(describe(variable.value));
  }
  for (const ValueId output : graph.outputs) listed.outputs.push_back(describe(output));
  return listed;
}

Listed<Ints> ListSizes(const Graph& graph, std::span<const VariableUse> variables,
                       const Inference& inference, const std::vector<bool>& withheld = {}) {
  const int64_t open = graph.shape_mode == ShapeMode::kClassic ? 0 : -1;
  return ListEach(graph, variables, [&](ValueId value) {
    const auto shape = inference.ShapeOf(value);
    if (!shape || (!withheld.empty() && withheld[value]))
      return open == 0 ? Ints() : Ints{kOpenRank};
    Ints sizes;
    for (const Dim dim : *shape) sizes.push_back(dim.is_constant() ? dim.value() : open);
    return sizes;
  });
}

// MXNet's manual shows no shape for the parameters of a layer whose data has none, and callers test
// for that. Those that the caller or a declaration speaks of are left alone.
std::vector<bool> FindUnreachedParameters(const Graph& graph, const Given& given,
                                          const Inference& inference) {
  std::vector<bool> unreached(graph.value_count());
  if (given.params != nullptr) return unreached;
  for (const auto& [value, role, typical] : ListVariables(graph)) {
    const Node& variable = graph.node(graph.ProducerOf(value));
    const auto is_named = [&](const auto& entry) { return entry.first == variable.name; };
    unreached[value] = role >= Role::kLearned && !variable.operation->declared_shape &&
                       std::ranges::none_of(given.shapes, is_named);
  }
  for (const Node& node : graph.nodes()) {
    if (node.inputs.empty() || !inference.ShapeOf(node.inputs[0])) continue;
    for (const ValueId input : node.inputs) unreached[input] = false;
  }
  return unreached;
}

std::optional<ShapeSpec> SpecOf(const Inference& inference, ValueId value) {
  const auto shape = inference.ShapeOf(value);
  if (!shape) return std::nullopt;
  ShapeSpec spec;
  for (const Dim dim : *shape) {
    if (dim.is_constant()) {
      spec.emplace_back(dim.value());
    } else {
      spec.push_back(inference.IsSettled(dim) ? DimSpec(ToString(dim)) : DimSpec());
    }
  }
  return spec;
}

Diagnostic UndecidedWarning(const Graph& graph, const Inference& inference,
                            std::span<const ValueId> undecided) {
  constexpr size_t kMostNamed = 10;
  std::string list;
  for (const ValueId value : undecided.first(std::min(undecided.size(), kMostNamed))) {
    const std::optional<ShapeSpec> shape = SpecOf(inference, value);
    list += fmt::format("{}`{}` {}", list.empty() ? "" : ", ", graph.NameOf(value),
                        shape ? ToString(*shape) : "(of any rank)");
  }
  if (undecided.size() > kMostNamed)
    list += fmt::format(" and {} more", undecided.size() - kMostNamed);
  return {.severity = Severity::kWarning,
          .code = "undecided-shapes",
          .message = "cannot decide the shape of " + list};
}

}  // namespace

Inference InferAndExplain(const Graph& graph, const Given& given) {
  return Diagnose(graph, given, mxnet::OperatorRemedies());
}

Given Symbol::ByPosition(std::span<const std::optional<ShapeSpec>> shapes) const {
  const std::vector<std::string> arguments = ListArguments();
  if (shapes.size() > arguments.size()) {
    throw Error("bad-shape", fmt::format("{} shapes are given, but the symbol has {} arguments",
                                         shapes.size(), arguments.size()));
  }
  Given given;
  for (size_t i = 0; i < shapes.size(); ++i) {
    if (const std::optional<ShapeSpec>& shape = shapes[i])
      given.shapes.emplace_back(arguments[i], *shape);
  }
  return given;
}

ShapeAnswer Symbol::InferShape(const Given& given, InferFunction infer) const {
  const Graph graph = ToGraph();
  const Inference inference = InferOrThrow(graph, given, infer);
  const std::vector<VariableUse> variables = ListVariables(graph);
  std::vector<ValueId> undecided;
  for (const auto& [value, role, typical] : variables) {
    const auto shape = inference.ShapeOf(value);
    const bool is_parameter = role >= Role::kLearned;
    if (!shape || !(is_parameter ? AllConstant(*shape) : inference.IsSettled(value))) {
      undecided.push_back(value);
    }
  }
  for (ValueId value = 0; undecided.empty() && !inference.complete && value < graph.value_count();
       ++value) {
    if (!inference.IsSettled(value)) undecided.push_back(value);
  }
  if (!undecided.empty()) return {std::nullopt, UndecidedWarning(graph, inference, undecided)};
  return {ListSizes(graph, variables, inference), std::nullopt};
}

Listed<Ints> Symbol::InferShapePartial(const Given& given, InferFunction infer) const {
  const Graph graph = ToGraph();
  const Inference inference = InferOrThrow(graph, given, infer);
  if (inference.complete) return ListSizes(graph, ListVariables(graph), inference);
  return ListSizes(graph, ListVariables(graph), inference,
                   FindUnreachedParameters(graph, given, inference));
}

Listed<std::optional<DType>> Symbol::InferType(const Given& given) const {
  const Graph graph = ToGraph();
  const Inference inference = Infer(graph, given);
  for (const Diagnostic& error : inference.errors) {
    if (error.code == "dtype-mismatch") throw Conflict(error);
  }
  return ListEach(graph, ListVariables(graph),
                  [&](ValueId value) { return inference.TypeOf(value); });
}

std::vector<std::pair<std::string, std::optional<ShapeSpec>>> Symbol::Shapes(
    const Given& given) const {
  const Graph graph = ToGraph();
  const Inference inference = InferOrThrow(graph, given);
  std::vector<std::pair<std::string, std::optional<ShapeSpec>>> shapes;
  shapes.reserve(graph.value_count());
  for (ValueId value = 0; value < graph.value_count(); ++value) {
    shapes.emplace_back(graph.NameOf(value), SpecOf(inference, value));
  }
  return shapes;
}

std::optional<ShapeSpec> Symbol::ShapeOf(std::string_view tensor, const Given& given) const {
  const Graph graph = ToGraph();
  const ValueId value = FindValue(graph, tensor);
  return SpecOf(InferOrThrow(graph, given), value);
}

std::optional<ShapeSpec> Symbol::Shape(const Given& given) const {
  if (output_count() != 1) {
    throw Error("bad-inputs",
                fmt::format("a symbol with {} outputs has no one shape; pick an output first",
                            output_count()));
  }
  const Graph graph = ToGraph();
  return SpecOf(InferOrThrow(graph, given), graph.outputs[0]);
}

}  // namespace shapewright
