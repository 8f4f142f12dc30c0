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
