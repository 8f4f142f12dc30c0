#pragma once

#include "core/infer/inference.h"
#include "core/infer/shape_solver.h"
#include "core/infer/size_names.h"
#include "core/infer/type_solver.h"

namespace shapewright {

// Turns what the solvers have found into an Inference.
class Conclusion {
 public:
  Conclusion(const Graph& graph, const Premises& premises, ShapeSolver& shapes);

  Inference Take(TypeSolver& types);

 private:
  static Knowledge& WithoutBlanks(const Graph& graph, Knowledge& knowledge);
  void TakeValues(TypeSolver& types);
  void TakeRules();
  void TakeErrors(TypeSolver& types);
  Diagnostic Describe(const Failure& failure);
  std::string ShapeText(ValueId value) const;

  const Graph& graph_;
  const Premises& premises_;
  ShapeSolver& shapes_;
  Knowledge& known_;
  SizeNames names_;
  Inference result_;
};

}  // namespace shapewright
