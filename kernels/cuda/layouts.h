#pragma once

#include <optional>

#include "kernels/cuda/ending.h"
#include "kernels/cuda/problems.h"
#include "kernels/cuda/recipe.h"

// Our operands in the terms of the libraries and of the bodies. Each function gives nullopt for
// what those cannot express.
namespace shapewright::cuda {

// (batches, rows, depth) by (batches, depth, columns). The ending has the rows of all batches.
struct Product {
  View left;
  View right;
  Ending ending;
};

// Whether the last two of three axes are matrices as cuBLAS has them.
bool IsMatrices(const View& view);
// cuBLAS is column-major, so it is asked for the transpose: A is `right`, and B is `left`.
std::optional<GemmProblem> DescribeProduct(const Product& product, bool allows_tf32);
// Whether cuBLASLt takes it: a float dtype, nothing empty, and sizes of 32 bits.
bool SuitsLibrary(const GemmProblem& problem);

// `weight` lies channels-last, and the output is `ending`'s in the shape `output_shape`.
std::optional<ConvolutionProblem> DescribeConvolution(const prim::Convolution& convolution,
                                                      const View& data, const View& weight,
                                                      const Ints& output_shape,
                                                      const Ending& ending, bool allows_tf32);
std::optional<PoolProblem> DescribePool(const prim::Pool& pool, const View& data,
                                        const View& output);
std::optional<LineProblem> DescribeLines(LineProblem::Kind kind, const View& lines, double epsilon);

// Throws Error past kSpatialAxes.
Windows WindowsOf(const Window& window, const View& data, const Ints& output_shape);
std::optional<Plane> PlaneOf(const Windows& windows, int64_t images);

// A channels-last view as (pixels, channels).
View PixelsOf(const View& images);

// Bodies that count in ints take operands of up to this many elements, which leaves room for sums.
inline constexpr int64_t kMostForInts = int64_t{1} << 29;

}  // namespace shapewright::cuda
