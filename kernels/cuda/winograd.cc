#include <fmt/format.h>

#include "kernels/cuda/convolution.h"
#include "kernels/cuda/products.h"

namespace shapewright::cuda {
namespace {

constexpr int64_t kFloatBytes = sizeof(float);

template <int kTile>
Place TransformWeights(Recipe& recipe, int64_t channels, int64_t filters) {
  const auto derive = [=](Recipe& within, Place weight, Place points) {
    within.Launch(channels * filters, [=](const Addresses& at) {
      return WinogradWeights<kTile>{at(weight), at(points), Divisor::Of(filters), channels};
    });
  };
  constexpr int64_t kPoints = int64_t{kTile + 2} * (kTile + 2);
  return recipe.Derived(1, {-kTile}, kPoints * channels * filters * kFloatBytes, derive);
}

template <int kTile>
bool AddWinograd(Recipe& recipe, const Layer& layer, const Plane& tiles, const ProductSize& size,
                 const Multiplier& multiplier) {
  const auto [points, rows, channels, filters] = size;
  const Place weights = TransformWeights<kTile>(recipe, channels, filters);
  const Place data = recipe.Scratch(points * rows * channels * kFloatBytes);
  const Place sums = recipe.Scratch(points * rows * filters * kFloatBytes);
  recipe.Launch(rows * channels, [=](const Addresses& at) {
    return WinogradData<kTile>{at(layer.data.place), at(data), tiles, Divisor::Of(size.depth),
                               size.rows * size.depth};
  });
  const Product product = {
      View::Dense(data, DType::kFloat32, {points, rows, channels}),
      View::Dense(weights, DType::kFloat32, {points, channels, filters}),
      Ending::Bare(View::Dense(sums, DType::kFloat32, {points * rows, filters}))};
  if (!multiplier.write(recipe, product)) return false;
  recipe.Launch(rows * filters, [=](const Addresses& at) {
    return WinogradResults<kTile>{at(sums),
                                  layer.ending.Resolve<float>(at),
                                  Divisor::Of(size.columns),
                                  tiles.output_height,
                                  tiles.output_width,
                                  static_cast<int>(layer.plane->output_height.count),
                                  static_cast<int>(layer.plane->output_width.count),
                                  size.rows * size.columns};
  });
  return true;
}

template <int kTile>
void AddWaysOfTile(Ways& ways, const Layer& layer) {
  Plane tiles = *layer.plane;
  tiles.stride_down = tiles.stride_across = kTile;
  tiles.output_height = Divisor::Of(DivideUp(tiles.output_height.count, kTile));
  tiles.output_width = Divisor::Of(DivideUp(tiles.output_width.count, kTile));
  const ProductSize size = {
      int64_t{kTile + 2} * (kTile + 2),
      layer.data.shape[0] * tiles.output_height.count * tiles.output_width.count,
      layer.data.shape[1], layer.filters};
  const int64_t floats = size.batches * size.rows * (size.depth + size.columns);
  if (floats > std::min(MostScratchBytes(layer.target) / kFloatBytes, kMostForInts)) return;
  Multipliers multipliers = TiledMultipliers(size, *layer.target.device);
  for (const Multiplier& more : GeneralMultipliers(size, 4)) multipliers.push_back(more);
  for (const Multiplier& multiplier : multipliers) {
    ways.push_back(
        {fmt::format("Winograd {0}x{0}, {1}", kTile, multiplier.name),
         [=](Recipe& recipe) { return AddWinograd<kTile>(recipe, layer, tiles, size, multiplier); },
         multiplier.is_last_resort});
  }
}

}  // namespace

void AddWinogradWays(Ways& ways, const Layer& layer) {
  // With few channels, the transforms cost more than they save.
  constexpr int64_t kFewestChannels = 24;
  if (!layer.HasWindow(3) || layer.plane->stride_down != 1 || layer.plane->stride_across != 1)
    return;
  if (std::min(layer.data.shape[1], layer.filters) < kFewestChannels) return;
  AddWaysOfTile<4>(ways, layer);
  AddWaysOfTile<2>(ways, layer);
}

}  // namespace shapewright::cuda
