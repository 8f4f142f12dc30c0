#include "kernels/cuda/convolution.h"

#include <fmt/format.h>

#include <algorithm>

#include "kernels/cuda/elementwise.h"
#include "kernels/cuda/products.h"

namespace shapewright::cuda {
namespace {

constexpr int kLibraryRanks = 8;

bool IsPointwise(const Layer& layer) {
  return std::ranges::all_of(layer.convolution.window, [](const WindowAxis& axis) {
    return axis.size == 1 && axis.stride == 1 && axis.pad_before == 0 && axis.pad_after == 0;
  });
}

View OneBatch(const View& matrix) {
  return {
      matrix.place, matrix.dtype, {1, matrix.shape[0], matrix.shape[1]}, {0, matrix.strides[0], 1}};
}

bool AddLibraryCall(Recipe& recipe, const Layer& layer, const Ending& ending, int rank) {
  View weight = recipe.Input(1);
  weight.place = layer.Weights(recipe, true).place;
  const std::optional<ConvolutionProblem> problem =
      DescribeConvolution(layer.convolution, layer.data, weight, layer.step.output.shape, ending,
                          layer.target.precision == Precision::kTf32);
  if (!problem) return false;
  Place x = layer.data.place;
  Place y = ending.output.place;
  if (problem->transposed) std::swap(x, y);
  return recipe.Call(*problem, rank, {x, weight.place, ending.residual.place, ending.bias, y});
}

// Every engine takes a dense output, so the sums go to one.
bool AddLibraryCallApart(Recipe& recipe, const Layer& layer, int rank) {
  View sums = layer.ending.output;
  const bool is_dense = sums.strides[0] == layer.filters && sums.place.alignment >= kVectorBytes;
  if (is_dense && layer.ending.is_bare()) return false;
  if (!is_dense) {
    const auto bytes = static_cast<int64_t>(ByteSize(sums.dtype, sums.shape));
    sums = View::Dense(recipe.Scratch(bytes), sums.dtype, sums.shape);
  }
  if (!AddLibraryCall(recipe, layer, Ending::Bare(sums), rank)) return false;
  AddEnding(recipe, sums, layer.ending);
  return true;
}

void AddLibraryWays(Ways& ways, const Layer& layer, int ranks) {
  for (int rank = 0; rank < ranks; ++rank) {
    ways.push_back({fmt::format("cuDNN {}", rank), [=](Recipe& recipe) {
                      return AddLibraryCall(recipe, layer, layer.ending, rank);
                    }});
  }
  for (int rank = 0; rank < DivideUp(ranks, 2); ++rank) {
    ways.push_back({fmt::format("cuDNN {}, ending apart", rank),
                    [=](Recipe& recipe) { return AddLibraryCallApart(recipe, layer, rank); }});
  }
}

template <class Element>
void CopyPatchesTo(Recipe& recipe, const Layer& layer, Place patches) {
  const auto launch = [&]<int kWidth>() {
    recipe.Launch(layer.pixels * layer.depth / kWidth, [=](const Addresses& at) {
      return CopyPatches<Element, kWidth>{at(layer.data.place), at(patches), layer.windows,
                                          Divisor::Of(layer.data.shape[1] / kWidth)};
    });
  };
  constexpr int kWidest = kWidthOf<Element>;
  PixelsOf(layer.data).HasPacksOf(kWidest) ? launch.template operator()<kWidest>()
                                           : launch.template operator()<1>();
}

// A row for each window: the data itself, for a pointwise layer.
View Patches(Recipe& recipe, const Layer& layer) {
  if (IsPointwise(layer)) return PixelsOf(layer.data);
  const Ints shape = {layer.pixels, layer.depth};
  const DType dtype = layer.data.dtype;
  const Place patches = recipe.Scratch(static_cast<int64_t>(ByteSize(dtype, shape)));
  if (SizeOf(dtype) == 2) CopyPatchesTo<uint16_t>(recipe, layer, patches);
  if (SizeOf(dtype) == 4) CopyPatchesTo<uint32_t>(recipe, layer, patches);
  if (SizeOf(dtype) == 8) CopyPatchesTo<uint64_t>(recipe, layer, patches);
  return View::Dense(patches, dtype, shape);
}

void AddProductWays(Ways& ways, const Layer& layer) {
  const bool is_pointwise = IsPointwise(layer);
  const int64_t most_elements = MostScratchBytes(layer.target) / 8;
  if (!is_pointwise && layer.pixels > most_elements / layer.depth) return;
  const bool filters_first = !IsTrueFloat32(layer.data.dtype, layer.target);
  const ProductSize size = {1, layer.pixels, layer.depth, layer.filters};
  for (const Multiplier& multiplier : GeneralMultipliers(size, is_pointwise ? 8 : 3)) {
    const auto write = [=](Recipe& recipe) {
      return multiplier.write(recipe, {OneBatch(Patches(recipe, layer)),
                                       layer.Weights(recipe, filters_first), layer.ending});
    };
    ways.push_back(
        {(is_pointwise ? "" : "patches, ") + multiplier.name, write, multiplier.is_last_resort});
  }
}

void AddTiledWays(Ways& ways, const Layer& layer) {
  const ProductSize size = {1, layer.pixels, layer.depth, layer.filters};
  for (const Tiling& tiling : TilingsFor(size, *layer.target.device)) {
    ways.push_back({tiling.name, [=](Recipe& recipe) {
                      const Product product = {PixelsOf(layer.data), layer.Weights(recipe, false),
                                               layer.ending};
                      return AddTiles(recipe, tiling, product, *layer.plane);
                    }});
  }
}

void AddPlainLoops(Recipe& recipe, const Layer& layer) {
  const View weight = recipe.Input(1);
  const bool transposed = layer.convolution.transposed;
  const int64_t channels = layer.data.shape[1] / layer.convolution.groups;
  const int64_t filters = layer.filters / layer.convolution.groups;
  const int64_t outer = weight.shape[1] * layer.taps;
  WithLayerType(layer.data.dtype, [&]<class Stored>(Stored) {
    recipe.Launch(layer.pixels * layer.filters, [=](const Addresses& at) {
      return Convolve<Stored>{.data = at(layer.data.place),
                              .weight = at(weight.place),
                              .windows = layer.windows,
                              .finisher = layer.ending.Resolve<Stored>(at),
                              .filters = Divisor::Of(layer.filters),
                              .filters_per_group = Divisor::Of(filters),
                              .channels_per_group = channels,
                              .group_spacing = (transposed ? channels : filters) * outer,
                              .filter_spacing = transposed ? layer.taps : outer,
                              .channel_spacing = transposed ? outer : layer.taps,
                              .transposed = transposed};
    });
  });
}

}  // namespace

Layer::Layer(const prim::Convolution& convolution, const Step& step, const Target& target)
    : convolution(convolution),
      step(step),
      target(target),
      data(Recipe(step, target).Input(0)),
      ending(Ending::Of(Recipe(step, target), convolution.epilogue, 1)),
      windows(WindowsOf(convolution.window, data, step.output.shape)),
      plane(PlaneOf(windows, data.shape[0])),
      pixels(ending.output.shape[0]),
      filters(ending.output.shape[1]),
      taps(Operand{.shape = step.inputs[1].shape.slice(2)}.size()),
      depth(taps * step.inputs[1].shape[1]) {}

bool Layer::HasWindow(int64_t side) const {
  return convolution.window.size() == 2 &&
         std::ranges::all_of(convolution.window, [&](const WindowAxis& axis) {
           return axis.size == side && axis.dilation == 1;
         });
}

View Layer::Weights(Recipe& recipe, bool filters_first) const {
  View from = recipe.Input(1);
  const int64_t count = from.shape[0];
  const int64_t channels = from.shape[1];
  from = View::Dense(from.place, from.dtype, {count, channels, taps});
  View to = from;
  to.strides = filters_first ? Ints{depth, 1, channels} : Ints{1, count, channels * count};
  const bool lies_so = filters_first && (taps == 1 || channels == 1);
  return {lies_so ? from.place : Rearranged(recipe, from, to).place,
          from.dtype,
          {1, depth, count},
          filters_first ? Ints{0, 1, depth} : Ints{0, count, 1}};
}

Ways WaysOf(const prim::Convolution& convolution, const Step& step, const Target& target) {
  const Layer layer(convolution, step, target);
  Ways ways;
  if (layer.data.size() > 0 && IsFloat(layer.data.dtype)) {
    const bool is_product = convolution.groups == 1 && !convolution.transposed;
    const bool has_own = is_product && layer.plane && IsTrueFloat32(layer.data.dtype, target);
    AddDepthwiseWays(ways, layer);
    const bool has_rivals = has_own || !ways.empty();
    if (is_product && IsPointwise(layer)) AddProductWays(ways, layer);
    AddLibraryWays(ways, layer, has_rivals ? kLibraryRanks / 2 : kLibraryRanks);
    if (has_own) AddTiledWays(ways, layer);
    if (has_own) AddWinogradWays(ways, layer);
    if (is_product && !IsPointwise(layer)) AddProductWays(ways, layer);
  }
  constexpr int64_t kFewTerms = 128;  // As in narrow groups, which libraries are slow at.
  ways.push_back(Always(
      "loops", [=](Recipe& recipe) { AddPlainLoops(recipe, layer); },
      convolution.groups == 1 || layer.depth > kFewTerms));
  return ways;
}

}  // namespace shapewright::cuda
