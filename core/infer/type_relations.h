#pragma once

#include <optional>

#include "core/graph/dtype.h"
#include "core/infer/ports.h"

namespace shapewright {

class TypeSolver;

// Where an operator states what is true of its dtypes. What nothing settles becomes float32.
class TypeRelations : public Ports {
 public:
  TypeRelations(TypeSolver& solver, const Node& node) : Ports(node), solver_(solver) {}

  // As far as the caller and the nodes before this one settle it.
  std::optional<DType> SoFar(Port port);

  void Is(Port port, DType dtype);
  void Same(Port a, Port b);
  void AllSame();  // Every input and output.
  // dtype(port) == derive(dtype(from)), applied once the latter is known.
  void Derived(Port port, Port from, DType (*derive)(DType));
  // The same of two. One that nothing settles takes the other's dtype.
  void Derived(Port port, Port a, Port b, DType (*combine)(DType, DType));
  // What the port takes if nothing else settles it.
  void Default(Port port, DType dtype);
  void DefaultLike(Port port, Port other);

 private:
  TypeSolver& solver_;
};

}  // namespace shapewright
