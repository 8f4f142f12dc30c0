#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <variant>

#include "core/graph/dtype.h"
#include "core/primitives/modes.h"

// What the libraries are asked to compute, in their own terms. Each problem lists the operands that
// its algorithms take; one that it does without is null. Alignments are in bytes.
namespace shapewright::cuda {

// Column-major, as cuBLAS has them.
struct Matrices {
  int64_t leading = 0;
  int64_t batch_stride = 0;
  bool transposed = false;
  int alignment = 0;

  auto operator<=>(const Matrices&) const = default;
};

// D (m, n) = relu(A (m, k) * B (k, n) + C + bias (m)). Operands: A, B, C, bias, D.
struct GemmProblem {
  DType input_type = DType::kFloat32;   // Of A and B.
  DType output_type = DType::kFloat32;  // Of the rest.
  bool allows_tf32 = false;
  int64_t m = 0;
  int64_t n = 0;
  int64_t k = 0;
  int64_t batches = 1;
  Matrices a{};
  Matrices b{};
  Matrices c{};
  Matrices d{};
  bool adds_c = false;
  bool adds_bias = false;
  bool relu = false;

  auto operator<=>(const GemmProblem&) const = default;
};

// (batch, channels, ...), of rank 4 or 5. The rest of each array is zeros.
struct Layout {
  std::array<int64_t, 5> dims{};
  std::array<int64_t, 5> strides{};
  int alignment = 0;

  auto operator<=>(const Layout&) const = default;
};

// A value for each of two or three spatial axes.
struct Sliding {
  int axes = 2;
  std::array<int64_t, 3> strides{};
  std::array<int64_t, 3> dilations{};
  std::array<int64_t, 3> pads_before{};
  std::array<int64_t, 3> pads_after{};

  auto operator<=>(const Sliding&) const = default;
};

// y = clip(correlate(x, w) + z + bias, 0, ceiling), in as many groups as w has fewer channels than
// x. Transposed, x is the gradient of that correlation for a given y, with no epilogue.
// Operands: x, w, z, bias, y.
struct ConvolutionProblem {
  DType dtype = DType::kFloat32;
  bool allows_tf32 = false;
  bool transposed = false;
  Sliding sliding{};
  Layout x{};
  Layout w{};
  Layout z{};
  Layout bias{};
  Layout y{};
  bool adds_z = false;
  bool adds_bias = false;
  bool clips = false;
  double ceiling = 0;

  auto operator<=>(const ConvolutionProblem&) const = default;
};

// With equal padding on both sides, and no dilation. Operands: x, y.
struct PoolProblem {
  DType dtype = DType::kFloat32;
  PoolOp op = PoolOp::kMax;
  std::array<int64_t, 3> window{};
  Sliding sliding{};
  Layout x{};
  Layout y{};

  auto operator<=>(const PoolProblem&) const = default;
};

// On a dense float32 (batch, channels, height, 1). A softmax is over the channels, and a
// normalisation over all else. Operands: x, y and, to normalise, a 1 and a 0 for each channel.
struct LineProblem {
  enum class Kind : uint8_t { kSoftmax, kLogSoftmax, kNormalize };

  Kind kind = Kind::kSoftmax;
  Layout layout{};
  double epsilon = 0;

  auto operator<=>(const LineProblem&) const = default;
};

// A stable sort of uint64 pairs, by the low bits of the keys.
// Operands: keys, values, sorted keys, sorted values.
struct SortProblem {
  int64_t count = 0;
  int bits = 0;

  auto operator<=>(const SortProblem&) const = default;
};

using Problem =
    std::variant<GemmProblem, ConvolutionProblem, PoolProblem, LineProblem, SortProblem>;

}  // namespace shapewright::cuda
