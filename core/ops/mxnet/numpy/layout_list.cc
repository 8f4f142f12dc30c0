#include "core/ops/family_list.h"

namespace shapewright::mxnet {

struct NumpyLayoutFamilies : FamilyList<> {};

}  // namespace shapewright::mxnet

template struct shapewright::FamilyGroup<shapewright::mxnet::NumpyLayoutFamilies>;
