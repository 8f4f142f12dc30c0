#include "tests/support/programs.h"

#include <algorithm>
#include <numeric>
#include <string>
#include <utility>

#include "core/plan/passes.h"
#include "core/plan/plan.h"
#include "core/primitives/elements.h"
#include "core/runtime/binding.h"

namespace shapewright {
namespace {

// The variables, each called by its id, and a node that stands for all the rest.
std::shared_ptr<const Graph> GraphOf(size_t variables, size_t outputs) {
  auto graph = std::make_shared<Graph>();
  auto variable = std::make_shared<Operation>();
  variable->output_suffixes = {""};
  for (size_t id = 0; id <= variables; ++id) {
    graph->Add({.name = std::to_string(id), .operation = variable});
  }
  graph->outputs.assign(outputs, static_cast<ValueId>(variables));
  return graph;
}

}  // namespace

Tensor MakeTensor(const Ints& shape, const std::vector<double>& elements, DType dtype) {
  Tensor tensor(DType::kFloat64, {static_cast<int64_t>(elements.size())});
  std::ranges::copy(elements, tensor.mutable_values<double>().begin());
  return Converted(tensor, dtype).Reshaped(shape);
}

Tensor Counting(const Ints& shape, DType dtype) {
  std::vector<double> elements(ByteSize(DType::kUint8, shape));
  std::iota(elements.begin(), elements.end(), 0);
  return MakeTensor(shape, elements, dtype);
}

std::vector<double> ElementsOf(const Tensor& tensor) {
  const Tensor wide = Converted(tensor, DType::kFloat64);
  return {wide.values<double>().begin(), wide.values<double>().end()};
}

Value TestProgram::AddVariable(const Tensor& tensor, bool is_constant) {
  const auto id = static_cast<uint32_t>(variables.size());
  variables.push_back(tensor);
  if (!is_constant) inputs.emplace(std::to_string(id), tensor);
  return Add(prim::Variable{id, is_constant}, {}, ToDims(tensor.shape()), tensor.dtype());
}

Executor TestProgram::Bind(std::shared_ptr<Backend> backend, bool optimize) const {
  BoundVariables bound;
  for (uint32_t id = 0; id < variables.size(); ++id) {
    const std::string name = std::to_string(id);
    if (inputs.contains(name)) {
      bound.uses[name] = BoundVariables::Use::kInput;
      bound.inputs.push_back({name, variables[id].shape(), variables[id].dtype()});
    } else {
      bound.weights[id] = {variables[id], id};
    }
  }
  Program needed = program;
  RemoveDeadCode(needed);
  auto context = std::make_shared<BindContext>(
      BindContext{GraphOf(variables.size(), program.outputs.size()), std::move(backend), {}});
  return Executor(
      std::make_shared<Binding>(std::move(context), MakePlan(std::move(needed), optimize), bound),
      {});
}

Tensor TestProgram::Evaluate(Value value, std::shared_ptr<Backend> backend) {
  program.outputs = {value.id()};
  return Bind(std::move(backend)).Forward(inputs)[0];
}

}  // namespace shapewright
