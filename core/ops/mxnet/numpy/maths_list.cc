#include "core/ops/family_list.h"

namespace shapewright::mxnet {

struct NumpyMathsFamilies : FamilyList<> {};

}  // namespace shapewright::mxnet

template struct shapewright::FamilyGroup<shapewright::mxnet::NumpyMathsFamilies>;
