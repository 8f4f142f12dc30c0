#include "kernels/cuda/ways.h"

namespace shapewright::cuda {

Ways WaysOf(const prim::Suppress& suppress, const Step& step, const Target& target) {
  const int64_t lists = step.output.shape[0];
  const int64_t count = step.output.shape[1];
  Ways ways;
  AddGroupSizes(ways, target, lists, count, true, [=](Recipe& recipe, int lanes) {
    WithFloatType(recipe.Output().dtype, [&]<class T>(T) {
      const auto body = [=, boxes = recipe.Input(0).place,
                         kept = recipe.Output().place](const Addresses& at) {
        return SuppressBoxes<T>{at(boxes), at(kept), count, static_cast<T>(suppress.threshold),
                                static_cast<T>(suppress.margin)};
      };
      recipe.Launch(lists, body, lanes);
    });
  });
  return ways;
}

Ways WaysOf(const prim::PoolRegions& pool, const Step&, const Target&) {
  return {Always("plain", [=](Recipe& recipe) {
    const View data = recipe.Input(0);
    const View output = recipe.Output();
    const scalar::RegionImages images = {pool.op, pool.samples, data.shape[0], data.shape[1],
                                         data.shape[2]};
    WithFloatType(output.dtype, [&]<class T>(T) {
      recipe.Launch(output.size(), [=, regions = recipe.Input(1).place](const Addresses& at) {
        return PoolEachRegion<T>{at(data.place), at(regions), at(output.place), images,
                                 Divisor::Of(data.shape[3])};
      });
    });
  })};
}

}  // namespace shapewright::cuda
