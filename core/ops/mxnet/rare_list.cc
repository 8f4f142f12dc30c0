#include "core/ops/family_list.h"

namespace shapewright::mxnet {

struct Assignments;
struct Bookkeeping;
struct Densities;
struct FeatureMaps;
struct ImageColours;
struct ImageGeometry;
struct Patches;
struct Positions;
struct RotatedRegions;
struct Summaries;

struct RareFamilies : FamilyList<Assignments, Bookkeeping, Densities, FeatureMaps, ImageColours,
                                 ImageGeometry, Patches, Positions, RotatedRegions, Summaries> {};

}  // namespace shapewright::mxnet

template struct shapewright::FamilyGroup<shapewright::mxnet::RareFamilies>;
