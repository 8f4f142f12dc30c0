// In a file of its own, so that a program which loads in parts can link other definitions.
#include "core/ops/mxnet/dialect.h"

namespace shapewright::mxnet {

const Registry& Operators() { return AllOperators(); }

const Lowerings& OperatorLowerings() {
  static const Lowerings lowerings = AllLowerings();
  return lowerings;
}

}  // namespace shapewright::mxnet
