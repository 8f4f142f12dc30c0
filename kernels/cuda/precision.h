#pragma once

#include <cstdint>

#include "core/graph/dtype.h"

namespace shapewright {

// What a GPU multiplies the factors of float32 convolutions and matrix products in. All but the
// first use tensor cores, and all sum in float32.
enum class Precision : uint8_t { kFloat32, kTf32, kFloat16, kBfloat16 };

// What those factors are stored as.
constexpr DType StorageOf(Precision precision) {
  if (precision == Precision::kFloat16) return DType::kFloat16;
  return precision == Precision::kBfloat16 ? DType::kBfloat16 : DType::kFloat32;
}

}  // namespace shapewright
