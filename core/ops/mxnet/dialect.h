#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "core/graph/graph.h"
#include "core/ops/lowerings.h"
#include "core/ops/registry.h"

namespace shapewright::mxnet {

// By name or alias; null where there is none. It asks Operators() only for an uncommon one.
const Registry::Entry* FindOperator(std::string_view name);
// All of them, but a program that loads in parts gives an Error for those that it lacks so far.
const Registry& Operators();
const Lowerings& OperatorLowerings();

// Each of these is linked only into programs that call it.
const Registry& CommonOperators();
const Registry& AllOperators();
Lowerings CommonLowerings();
Lowerings AllLowerings();
std::vector<OperatorInfo> OperatorDocs();

// A variable with these attributes, of which `__shape__` and `__dtype__` are read. Throws an Error
// whose message continues "`data` ...".
std::shared_ptr<const Operation> VariableOperation(Attributes attributes, ShapeMode mode);

}  // namespace shapewright::mxnet
