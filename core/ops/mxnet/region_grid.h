#pragma once

#include <utility>

#include "core/dims/dim.h"
#include "core/infer/relations.h"

// What the operators that pool regions of images have in common.
namespace shapewright::mxnet {

// States that input 0 holds images and input 1 a row for each region, which is (image, x1, y1, x2,
// y2) unless it has more `numbers`. Gives the number of regions and of channels.
inline std::pair<Dim, Dim> RelateRegions(Relations& r, int numbers = 5) {
  const Dims regions = r.Ranked(r.Input(1), 2);
  r.Equal(regions[1], numbers, {"needs {1} numbers for each region, but gets {0}"});
  return {regions[0], r.Ranked(r.Input(0), 4)[1]};
}

struct RegionGrid {
  Dims pooled_size;
  double spatial_scale = 1;

  void DeclareGrid(auto& s) {
    s.Attr("pooled_size", pooled_size, "The grid's height and width.").Required().AtLeast(1);
    s.Attr("spatial_scale", spatial_scale, "From a region's units to the map's.")
        .Required()
        .AtLeast(0)
        .AtMost(1);
    s.Check(pooled_size.size() == 2, "needs two sizes in `pooled_size`");
    s.Input("data").Input("rois");
  }
};

}  // namespace shapewright::mxnet
