#include <fmt/format.h>

#include "kernels/cuda/convolution.h"

namespace shapewright::cuda {
namespace {

template <class Stored, int kWidth>
Way AnyWindow(const Layer& layer) {
  return Always("depthwise", [=](Recipe& recipe) {
    const Place weight = layer.Weights(recipe, false).place;
    recipe.Launch(layer.pixels * layer.filters / kWidth, [=](const Addresses& at) {
      return ConvolveDepthwise<Stored, kWidth>{at(layer.data.place), at(weight), layer.windows,
                                               layer.ending.Resolve<Stored>(at),
                                               Divisor::Of(layer.filters / kWidth)};
    });
  });
}

template <class Stored, int kStride, int kRun>
Way InRuns(const Layer& layer) {
  return Always(fmt::format("depthwise in runs of {}", kRun), [=](Recipe& recipe) {
    const Place weight = layer.Weights(recipe, false).place;
    const Plane& plane = *layer.plane;
    const int64_t packs = layer.filters / 4;
    const int64_t runs = DivideUp(plane.output_height.count, kRun);
    recipe.Launch(
        layer.data.shape[0] * runs * plane.output_width.count * packs, [=](const Addresses& at) {
          return ConvolveDepthwise3x3<Stored, kStride, kRun>{
              at(layer.data.place), at(weight),       plane, layer.ending.Resolve<Stored>(at),
              Divisor::Of(packs),   Divisor::Of(runs)};
        });
  });
}

}  // namespace

void AddDepthwiseWays(Ways& ways, const Layer& layer) {
  const prim::Convolution& convolution = layer.convolution;
  if (convolution.groups != layer.filters || convolution.groups != layer.data.shape[1]) return;
  if (convolution.transposed || !IsTuned(layer.data.dtype)) return;
  WithTunedType(layer.data.dtype, [&]<class Stored>(Stored) {
    if (!PixelsOf(layer.data).HasPacksOf(4) || !layer.ending.HasPacksOf(4)) {
      ways.push_back(AnyWindow<Stored, 1>(layer));
      return;
    }
    const auto has_stride = [&](int stride) {
      return layer.plane && layer.HasWindow(3) && layer.pixels * layer.filters <= kMostForInts &&
             layer.plane->stride_down == stride;
    };
    if (has_stride(1)) {
      ways.insert(ways.end(), {InRuns<Stored, 1, 4>(layer), InRuns<Stored, 1, 7>(layer),
                               InRuns<Stored, 1, 1>(layer)});
    } else if (has_stride(2)) {
      ways.insert(ways.end(), {InRuns<Stored, 2, 4>(layer), InRuns<Stored, 2, 1>(layer)});
    } else {
      ways.push_back(AnyWindow<Stored, 4>(layer));
    }
  });
}

}  // namespace shapewright::cuda
