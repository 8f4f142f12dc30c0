#pragma once

#include <functional>
#include <string>
#include <vector>

#include "kernels/cuda/layouts.h"
#include "kernels/cuda/recipe.h"

// The ways to multiply matrices, which the ways of several primitives are built on.
namespace shapewright::cuda {

struct Multiplier {
  std::string name;
  std::function<bool(Recipe&, const Product&)> write;
  bool is_last_resort = false;
};
using Multipliers = std::vector<Multiplier>;

struct ProductSize {
  int64_t batches;
  int64_t rows;
  int64_t depth;
  int64_t columns;
};

// cuBLASLt's first `ranks` algorithms, with the ending fused and without; then one that takes any
// product of matrices.
Multipliers GeneralMultipliers(const ProductSize& size, int ranks);

// One size of MultiplyTiles, and how many parts the depth is cut into.
struct Tiling {
  int shape;
  int parts;
  std::string name;
};
// Those that might suit.
std::vector<Tiling> TilingsFor(const ProductSize& size, const Device& device);

// As `product`, but that its rows are the windows of `plane` over `product.left`, whose last axis
// is the channels. It takes float32 in which the columns are neighbours.
bool AddTiles(Recipe& recipe, const Tiling& tiling, const Product& product, const Plane& plane);
Multipliers TiledMultipliers(const ProductSize& size, const Device& device);

// Whether our own tiles compete: with tensor cores, they cannot.
inline bool IsTrueFloat32(DType dtype, const Target& target) {
  return dtype == DType::kFloat32 && target.precision != Precision::kTf32;
}

}  // namespace shapewright::cuda
