#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "core/dims/dim.h"
#include "core/graph/graph.h"
#include "core/infer/inference.h"
#include "core/primitives/builder.h"
#include "core/primitives/functions.h"
#include "core/primitives/program.h"

namespace shapewright {

// What an operator's `Lower` works with: a Builder that knows the inputs and outputs of one node.
class Lowering : public Builder {
 public:
  // Thrown on reading the output of a node that has set none.
  struct NotLowered {
    NodeId node;
  };

  // A dim of a node's first output that only running can tell.
  struct Measurement {
    NodeId node;
    int axis;
    Value size;
  };

  Lowering(Program& program, const Graph& graph, const Inference& inference, bool training);

  int input_count() const;
  int output_count() const;
  Value Input(int index = 0);
  // The operator must have declared this input, and with these attributes.
  Value Input(std::string_view name);
  std::vector<Value> Inputs();
  Dims OutputShape(int index = 0) const;
  DType OutputType(int index = 0) const;
  bool training() const { return training_; }

  // Says that `size`, one int64, is the first output's dim on `axis`, and gives that dim. The node
  // is lowered again once it has a number.
  Dim Measure(Value size, int axis);
  std::span<const Measurement> measurements() const { return measurements_; }

  // Each is reshaped to its output's shape and cast to its dtype. Values past the visible outputs
  // are dropped, and cost nothing.
  void SetOutputs(Value output);
  void SetOutputs(const std::vector<Value>& outputs);

  // What stands for a value of the graph: a variable, or an output that has been set. Throws Error
  // where even its rank is open.
  Value ValueOf(ValueId value);
  // The same, or no value if nothing stands for it yet.
  Value Find(ValueId value) const { return values_[value]; }

 private:
  Dims ShapeOf(ValueId value) const;
  DType TypeOf(ValueId value) const;

  const Graph& graph_;
  const Inference& inference_;
  bool training_;
  std::vector<Value> values_;
  std::vector<Measurement> measurements_;
};

}  // namespace shapewright
