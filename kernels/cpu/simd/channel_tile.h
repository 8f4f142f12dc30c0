#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "kernels/cpu/simd/tile.h"

namespace shapewright::cpu {

// Four pixels by two vectors are eight independent sums, which hide a multiply-add's latency.
inline constexpr size_t kChannelTileRows = 4;
inline constexpr size_t kChannelTileVectors = 2;

// A window that slides over each channel on its own.
struct ChannelWindow {
  enum class Kind : uint8_t {
    kWeighted,  // A depthwise convolution.
    kMaximum,
    kScaledSum,
  };

  Kind kind;
  const float* input;
  std::span<const Pixel> pixels{};
  std::span<const TapRun> taps{};  // Single taps.
  size_t first_channel = 0;
  size_t channel_count = 0;
  const float* weights = nullptr;  // For kWeighted: [tap][channel].
  size_t weight_stride = 0;
  float scale = 1;  // For kScaledSum.
  const TileEpilogue* epilogue;
};
void SlideOverChannels(const ChannelWindow& window);

}  // namespace shapewright::cpu
