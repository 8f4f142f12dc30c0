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

// All that the solver knows of an operator with its attributes. core/ops makes these.
class Rule {
 public:
  virtual ~Rule() = default;

  virtual void Relate(Relations& relations) const = 0;
  virtual void RelateTypes(TypeRelations& relations) const = 0;
  // Of convolutions and matrix products; zero for all else.
  virtual Dim MultiplyAdds(const NodeShapes& shapes) const = 0;
  // The same operator with `attributes`, whose named sizes are symbols of `pool`.
  virtual std::unique_ptr<Rule> With(const Attributes& attributes, DimPool& pool) const = 0;

  // An attribute names a size, as in `shape=(N, -1)`. Only the result of `With` may then be run.
  bool has_named_sizes = false;
};

}  // namespace shapewright
