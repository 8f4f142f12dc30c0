// In a file of its own, so that a program which loads in parts can link another definition.
#include "core/ops/mxnet/dialect.h"

namespace shapewright::mxnet {

const Registry& Operators() { return AllOperators(); }

}  // namespace shapewright::mxnet
