#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "kernels/cuda/products.h"

namespace shapewright::cuda {
namespace {

struct TileKernel {
  int rows;
  int columns;
  int depth;
  int slices;
  size_t shared_bytes;
  std::array<int, 2> bodies;  // That fetch one channel at a time, and four.
};

template <class... Shapes>
constexpr auto ListKernels(TileShapeList<Shapes...>) {
  return std::array{TileKernel{Shapes::kRows,
                               Shapes::kColumns,
                               Shapes::kDepth,
                               Shapes::kSlices,
                               sizeof(typename MultiplyTiles<Shapes, 4>::Shared),
                               {AllBodies::PositionOf<MultiplyTiles<Shapes, 1>>(),
                                AllBodies::PositionOf<MultiplyTiles<Shapes, 4>>()}}...};
}
constexpr auto kKernels = ListKernels(TileShapes());

bool FitsInts(const View& view) {
  int64_t extent = 0;
  for (size_t axis = 0; axis < view.shape.size(); ++axis) {
    if (view.shape[axis] > 1 && view.strides[axis] < 0) return false;
    extent += (view.shape[axis] - 1) * view.strides[axis];
  }
  return extent < kMostForInts && view.size() > 0;
}

// A matrix is images of one pixel.
std::optional<Plane> PlaneOfRows(const View& left) {
  if (!FitsInts(left) || (left.shape[2] > 1 && left.strides[2] != 1)) return std::nullopt;
  const Divisor one = Divisor::Of(1);
  const auto spacing = static_cast<int>(left.shape[1] > 1 ? left.strides[1] : 0);
  return Plane{1, 1, 0, spacing, 1, 1, 1, 1, 0, 0, one, one, one};
}

}  // namespace

std::vector<Tiling> TilingsFor(const ProductSize& size, const Device& device) {
  std::vector<Tiling> tilings;
  for (int shape = 0; shape < std::ssize(kKernels); ++shape) {
    const TileKernel& kernel = kKernels[shape];
    const int64_t blocks =
        size.batches * DivideUp(size.rows, kernel.rows) * DivideUp(size.columns, kernel.columns);
    // Slices and parts are for when there are too few results to fill the GPU.
    const bool is_needless = kernel.slices > 1 && blocks > 8 * device.processors;
    if (kernel.shared_bytes > device.shared_bytes || is_needless) continue;
    if (kernel.rows >= 2 * std::max<int64_t>(size.rows, 16)) continue;
    if (kernel.columns >= 2 * std::max<int64_t>(size.columns, 24)) continue;
    const std::string name =
        fmt::format("tiles {}x{}x{}", kernel.rows, kernel.columns, kernel.depth);
    tilings.push_back({shape, 1, name});
    int64_t last = 1;
    for (const int waves : {1, 2, 4}) {
      const int64_t parts = std::min({waves * device.processors / blocks,
                                      size.depth / std::max(2 * kernel.depth, 64), int64_t{32}});
      if (size.batches > 1 || parts <= last) continue;
      tilings.push_back(
          {shape, static_cast<int>(parts), fmt::format("{} in {} parts", name, parts)});
      last = parts;
    }
  }
  return tilings;
}

bool AddTiles(Recipe& recipe, const Tiling& tiling, const Product& product, const Plane& plane) {
  const auto& [left, right, ending] = product;
  if (left.dtype != DType::kFloat32 || !right.HasPacksOf(4) || !ending.HasPacksOf(4)) return false;
  if (!FitsInts(right) || ending.output.shape[0] * tiling.parts > kMostForInts) return false;
  const TileKernel& kernel = kKernels[tiling.shape];
  const auto small = [](int64_t number) { return static_cast<int>(number); };
  const int64_t batches = right.shape[0];
  const int64_t depth = right.shape[1];
  const int64_t columns = right.shape[2];
  const int64_t rows = ending.output.shape[0] / batches;
  const int64_t depth_per_part = RoundUp(DivideUp(depth, tiling.parts), kernel.depth);
  const int64_t parts = DivideUp(depth, depth_per_part);
  if ((depth + kernel.depth) * right.strides[1] > 2 * kMostForInts) return false;
  const TiledProduct sizes = {.data = nullptr,
                              .weight = nullptr,
                              .plane = plane,
                              .finisher = {},
                              .channels = Divisor::Of(left.shape.back()),
                              .row_tiles = Divisor::Of(DivideUp(rows, kernel.rows)),
                              .column_tiles = Divisor::Of(DivideUp(columns, kernel.columns)),
                              .rows = small(rows),
                              .columns = small(columns),
                              .depth = small(depth),
                              .weight_spacing = small(right.strides[1]),
                              .depth_per_part = small(depth_per_part),
                              .depth_between_parts = small(parts > 1 ? depth_per_part : 0),
                              .data_between_parts = small(batches > 1 ? left.strides[0] : 0),
                              .weight_between_parts = small(batches > 1 ? right.strides[0] : 0)};
  const int64_t blocks = batches * parts * sizes.row_tiles.count * sizes.column_tiles.count;
  if (blocks > kMostForInts) return false;
  const Ending first = parts == 1
                           ? ending
                           : Ending::Bare(View::Dense(recipe.Workspace(parts * rows * columns * 4),
                                                      DType::kFloat32, {rows, columns}));
  recipe.Add([=, position = kernel.bodies[left.HasPacksOf(4) ? 1 : 0], data = left.place,
              weight = right.place](Device& device, const Addresses& at) {
    TiledProduct body = sizes;
    body.data = at(data);
    body.weight = at(weight);
    body.finisher = first.Resolve<float>(at);
    device.Launch({position, &body, blocks, 1});
  });
  if (parts > 1) AddEnding(recipe, first.output, ending, small(parts));
  return true;
}

Multipliers TiledMultipliers(const ProductSize& size, const Device& device) {
  Multipliers multipliers;
  for (const Tiling& tiling : TilingsFor(size, device)) {
    multipliers.push_back({tiling.name, [=](Recipe& recipe, const Product& product) {
                             const std::optional<Plane> plane = PlaneOfRows(product.left);
                             return plane && AddTiles(recipe, tiling, product, *plane);
                           }});
  }
  return multipliers;
}

}  // namespace shapewright::cuda
