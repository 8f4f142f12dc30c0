#include "core/ops/lowering.h"

#include <fmt/format.h>

#include <optional>
#include <utility>

#include "core/graph/diagnostic.h"
#include "core/infer/ports.h"

namespace shapewright {

Lowering::Lowering(Program& program, const Graph& graph, const Inference& inference, bool training)
    : Builder(program),
      graph_(graph),
      inference_(inference),
      training_(training),
      values_(graph.value_count()) {}

int Lowering::input_count() const { return Ports(graph_.node(node)).input_count(); }
int Lowering::output_count() const { return Ports(graph_.node(node)).output_count(); }

Value Lowering::Input(int index) { return ValueOf(graph_.node(node).inputs[index]); }
Value Lowering::Input(std::string_view name) {
  return ValueOf(Ports(graph_.node(node)).Input(name).value);
}

std::vector<Value> Lowering::Inputs() {
  std::vector<Value> inputs;
  inputs.reserve(input_count());
  for (int index = 0; index < input_count(); ++index) inputs.push_back(Input(index));
  return inputs;
}

Dims Lowering::OutputShape(int index) const {
  return ShapeOf(graph_.node(node).first_output + index);
}
DType Lowering::OutputType(int index) const {
  return TypeOf(graph_.node(node).first_output + index);
}

Dim Lowering::Measure(Value size, int axis) {
  measurements_.push_back({node, axis, Reshape(size, {})});
  return OutputShape()[axis];
}

void Lowering::SetOutputs(Value output) { SetOutputs(std::vector{output}); }

void Lowering::SetOutputs(const std::vector<Value>& outputs) {
  CheckOperands(std::cmp_greater_equal(outputs.size(), output_count()), "a value for each output");
  for (int index = 0; index < output_count(); ++index) {
    values_[graph_.node(node).first_output + index] =
        Cast(Reshape(outputs[index], OutputShape(index)), OutputType(index));
  }
}

Value Lowering::ValueOf(ValueId value) {
  if (!values_[value]) {
    const NodeId producer = graph_.ProducerOf(value);
    if (!graph_.node(producer).is_variable()) throw NotLowered{producer};
    values_[value] = Variable(value, ShapeOf(value), TypeOf(value));
  }
  return values_[value];
}

Dims Lowering::ShapeOf(ValueId value) const {
  const std::optional<std::span<const Dim>> shape = inference_.ShapeOf(value);
  if (!shape) {
    throw Error("open-shape", fmt::format("needs the shape of `{}`", graph_.NameOf(value)));
  }
  return Dims(*shape);
}

DType Lowering::TypeOf(ValueId value) const {
  const std::optional<DType> dtype = inference_.TypeOf(value);
  if (!dtype)
    throw Error("open-type", fmt::format("needs the dtype of `{}`", graph_.NameOf(value)));
  return *dtype;
}

}  // namespace shapewright
