#pragma once

#include <string>
#include <vector>

#include "core/ops/schema.h"

namespace shapewright::script {

// What a script may write after `mx.sym.` to call the operator with its own attributes: "Concat",
// "concat", "contrib.ROIAlign". A name that starts with `_` is given only if there is no other.
std::vector<std::string> PathsOf(const OperatorInfo& op);

}  // namespace shapewright::script
