#pragma once

#include <memory>
#include <span>

#include "core/dims/dim.h"
#include "core/graph/operation.h"

namespace shapewright {

class DimPool;
class Relations;
class TypeRelations;

// The settled shapes around one node.
struct NodeShapes {
  std::span<const Dims> inputs;
  std::span<const Dims> outputs;
};

// How an operator reads its first input along one axis: each output element sees `span` neighbours,
// and the next one sees those `stride / spread` further on.
struct Footprint {
  int axis;
  Dim span;
  Dim stride = 1;
  Dim spread = 1;  // More than 1 where the operator enlarges the axis.
};
using Footprints = SmallVector<Footprint, 3>;

// All that the solver knows of an operator with its attributes. core/ops makes these.
class Rule {
 public:
  virtual ~Rule() = default;

  virtual void Relate(Relations& relations) const = 0;
  virtual void RelateTypes(TypeRelations& relations) const = 0;
  // Of convolutions and matrix products; zero for all else.
  virtual Dim MultiplyAdds(const NodeShapes& shapes) const = 0;
  // For the spatial axes of a window. Empty for any other operator.
  virtual Footprints FootprintsOf(const NodeShapes& /*shapes*/) const { return {}; }
  // The same operator with `attributes`, whose named sizes are symbols of `pool`.
  virtual std::unique_ptr<Rule> With(const Attributes& attributes, DimPool& pool) const = 0;

  // An attribute names a size, as in `shape=(N, -1)`. Only the result of `With` may then be run.
  bool has_named_sizes = false;
  bool has_multiply_adds = false;  // MultiplyAdds can be other than zero.
};

}  // namespace shapewright
