#include "core/ops/family_list.h"

namespace shapewright::mxnet {

struct NumpyDiagonals;
struct NumpyDifferences;
struct NumpyEdits;
struct NumpyJoins;
struct NumpyPaddings;
struct NumpyProducts;
struct NumpyRearrangements;

struct NumpyLayoutFamilies : FamilyList<NumpyDiagonals, NumpyDifferences, NumpyEdits, NumpyJoins,
                                        NumpyPaddings, NumpyProducts, NumpyRearrangements> {};

}  // namespace shapewright::mxnet

template struct shapewright::FamilyGroup<shapewright::mxnet::NumpyLayoutFamilies>;
