#include "core/ops/family_list.h"

namespace shapewright::mxnet {

struct NumpyBinaryMaps;
struct NumpyCreations;
struct NumpyDraws;
struct NumpyNorms;
struct NumpyReductions;
struct NumpyUnaryMaps;

struct NumpyMathsFamilies : FamilyList<NumpyBinaryMaps, NumpyCreations, NumpyDraws, NumpyNorms,
                                       NumpyReductions, NumpyUnaryMaps> {};

}  // namespace shapewright::mxnet

template struct shapewright::FamilyGroup<shapewright::mxnet::NumpyMathsFamilies>;
