#pragma once

#include <cstdint>
#include <string>

#include "core/graph/tensor.h"

namespace shapewright::cli {

// A line that says what came from the seed, or "" where nothing did.
std::string DescribeDrawn(const TensorMap& weights, const TensorMap& inputs, uint64_t seed);

}  // namespace shapewright::cli
