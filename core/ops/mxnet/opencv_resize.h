#pragma once

#include <cstdint>

#include "core/dims/dim.h"
#include "core/primitives/builder.h"

namespace shapewright::mxnet {

// The values are OpenCV's.
enum class Interpolation : uint8_t { kNearest, kLinear, kCubic, kArea, kLanczos };

// Of (..., height, width, channels). Nearest and linear give OpenCV's very bytes for uint8. The
// others round once, where OpenCV also rounds its weights, and so may differ from it by 1.
Value ResizeAsOpenCv(Value images, Dim height, Dim width, Interpolation how);

}  // namespace shapewright::mxnet
