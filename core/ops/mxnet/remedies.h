#pragma once

#include "core/infer/explain/remedies.h"

namespace shapewright::mxnet {

// The attributes of MXNet's operators that a fix may change.
const Remedies& OperatorRemedies();

}  // namespace shapewright::mxnet
