#pragma once

#include <cstdint>

// The choices that primitives offer. Device code includes this file, so it holds nothing else.
namespace shapewright {

enum class ReduceOp : uint8_t {
  kSum,
  kProduct,
  kMax,  // These two pass on a NaN.
  kMin,
  kArgMax,  // These two give the int64 position of the first extreme, and pass over NaNs.
  kArgMin,
};
enum class PoolOp : uint8_t {
  kMax,
  kSum,
  kMean,             // Of the elements that lie in the input.
  kMeanWithPadding,  // Padding counts as zeros; what overhangs the padding does not count.
};
enum class RegionOp : uint8_t {
  kMax,  // These two are of whole pixels.
  kMean,
  kInterpolate,  // The mean at evenly spaced points. One that is over a pixel outside gives 0.
};
enum class IndexMode : uint8_t { kClip, kWrap };
enum class ScatterOp : uint8_t { kReplace, kAdd };

// With the matrices that one item gives, and the parts of its result.
enum class RoutineOp : uint8_t {
  // a (n, n), b (n, k): x (n, k) with a x = b, and n pivots whose product is the determinant.
  kSolve,
  // a (n, n), of which the lower triangle is read: the lower l with a = l l'. NaN where none is.
  kCholesky,
  // a (m, n) with m <= n: q (m, n) with orthonormal rows, and the lower l (m, m) with a = l q.
  kLq,
  // a (m, n): w (m, n) with orthogonal rows, longest first, and the orthogonal g with g a = w.
  kOrthogonalize,
  // a (n, n): eigenvectors as rows, and their eigenvalues in ascending order.
  kSymmetricEigen,
  // a (n, n): the real parts of eigenvectors, as rows whose greatest element is 1, and eigenvalues.
  kEigen,
  // Logarithms of chances (steps, classes), and a row of the number of steps that count, the blank,
  // the number of labels and the labels: the loss.
  kCtcLoss,
  // Pairs of vertices (count, 2), and the most to take (1, 1): each vertex's partner, or -1. A pair
  // is taken in its turn unless it starts with -1 or has a vertex that is taken.
  kMatch,
  // For each mark a base rate, a branching ratio, a decay and a memory (marks, 4); and a row of the
  // number of events and the end time, then each event's lag and mark (1 + events, 2): the
  // log-likelihood, and the memories at the end.
  kHawkes,
};

// Where position i of m results falls among n inputs.
enum class ResizeMode : uint8_t {
  kNearest,        // floor(i * n / m)
  kLinear,         // (i + 0.5) * n / m - 0.5, clamped
  kLinearCorners,  // i * (n - 1) / (m - 1)
};
enum class Distribution : uint8_t {
  kUniform,  // In [0, 1).
  kNormal,   // Standard.
  kBits,     // Any uint64.
  kGamma,    // Of scale 1. The input holds each element's shape parameter.
  kPoisson,  // The input holds each element's rate.
};

// With the order of the gates in their weights.
enum class Cell : uint8_t {
  kRelu,
  kTanh,
  kLstm,  // i, f, g, o
  kGru,   // r, z, n, with n = tanh(x_n + r * (U_n h + bias_n)) and h' = (1 - z) * n + z * h
};

}  // namespace shapewright
