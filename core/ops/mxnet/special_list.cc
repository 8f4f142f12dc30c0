#include "core/ops/family_list.h"

namespace shapewright::mxnet {

struct Attentions;
struct Boxes;
struct Pixels;
struct Regions;
struct Warpings;

struct SpecialFamilies : FamilyList<Attentions, Boxes, Pixels, Regions, Warpings> {};

}  // namespace shapewright::mxnet

template struct shapewright::FamilyGroup<shapewright::mxnet::SpecialFamilies>;
