#pragma once

#include <memory>
#include <vector>

#include "core/graph/tensor.h"
#include "core/primitives/builder.h"
#include "core/primitives/program.h"
#include "core/runtime/backend.h"
#include "core/runtime/executor.h"

// Runs primitives without a graph of operators around them.
namespace shapewright {

Tensor MakeTensor(const Ints& shape, const std::vector<double>& elements,
                  DType dtype = DType::kFloat32);
// 0, 1, 2, ...
Tensor Counting(const Ints& shape, DType dtype = DType::kFloat32);
std::vector<double> ElementsOf(const Tensor& tensor);

// A program together with the elements of its variables.
class TestProgram : public Builder {
 public:
  TestProgram() : Builder(program) {}

  Value Input(const Tensor& tensor) { return AddVariable(tensor, false); }
  Value Weight(const Tensor& tensor) { return AddVariable(tensor, true); }
  void Output(Value value) { program.outputs.push_back(value.id()); }

  Executor Bind(std::shared_ptr<Backend> backend, bool optimize = true) const;
  // Makes `value` the only output, and runs once.
  Tensor Evaluate(Value value, std::shared_ptr<Backend> backend);

  Program program;
  TensorMap inputs;
  std::vector<Tensor> variables;  // By id.

 private:
  Value AddVariable(const Tensor& tensor, bool is_constant);
};

}  // namespace shapewright
