#include "core/ops/family_list.h"

namespace shapewright::mxnet {

struct Attentions;
struct Boxes;
struct Equations;
struct Factorizations;
struct Likelihoods;
struct Matchings;
struct Pixels;
struct Regions;
struct Selections;
struct Triangles;
struct Warpings;

struct SpecialFamilies : FamilyList<Attentions, Boxes, Equations, Factorizations, Likelihoods,
                                    Matchings, Pixels, Regions, Selections, Triangles, Warpings> {};

}  // namespace shapewright::mxnet

template struct shapewright::FamilyGroup<shapewright::mxnet::SpecialFamilies>;
