#pragma once

#include <memory>
#include <vector>

#include "core/graph/graph.h"
#include "core/ops/lowerings.h"
#include "core/ops/registry.h"

namespace shapewright::mxnet {

// MXNet's operators. Each of the three is linked only into programs that call it.
const Registry& Operators();
const Lowerings& OperatorLowerings();
std::vector<OperatorInfo> OperatorDocs();

// A variable with these attributes, of which `__shape__` and `__dtype__` are read. Throws an Error
// whose message continues "`data` ...".
std::shared_ptr<const Operation> VariableOperation(Attributes attributes, ShapeMode mode);

}  // namespace shapewright::mxnet
