#include "kernels/cpu/simd/channel_tile.h"

#include <limits>

#include "kernels/cpu/simd/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/simd/channel_tile.cc"
#include <hwy/foreach_target.h>  // Includes this file again per target.

#include "kernels/cpu/simd/tile-inl.h"

HWY_BEFORE_NAMESPACE();
namespace shapewright::cpu::HWY_NAMESPACE {
namespace {

using Kind = ChannelWindow::Kind;

template <Kind kKind, size_t kRows, size_t kVectors, class Memory>
HWY_INLINE void SlideTile(const ChannelWindow& window, const Pixel* pixels, size_t channel,
                          Memory memory) {
  const float* inputs[kRows];
  for (size_t row = 0; row < kRows; ++row) inputs[row] = window.input + pixels[row].input + channel;
  Tile<kRows, kVectors> tile;
  tile.Fill(kKind == Kind::kMaximum ? std::numeric_limits<float>::lowest() : 0);
  for (const TapRun& tap : window.taps) {
    tile.ForEach([&](Floats& result, size_t row, size_t offset) HWY_ATTR {
      const Floats x = memory.Load(inputs[row] + tap.input + offset);
      if constexpr (kKind == Kind::kWeighted) {
        const float* const weights = window.weights + tap.first_tap * window.weight_stride;
        result = MultiplyAdd(x, memory.Load(weights + channel + offset), result);
      } else {
        result = kKind == Kind::kMaximum ? Maximum(result, x) : hn::Add(result, x);
      }
    });
  }
  if constexpr (kKind == Kind::kScaledSum) {
    tile.ForEach([&](Floats& x, size_t, size_t) HWY_ATTR { x = hn::Mul(x, Splat(window.scale)); });
  }
  Finish(tile, *window.epilogue, pixels, channel, memory);
}

template <Kind kKind, size_t kRows>
HWY_INLINE void SlidePixels(const ChannelWindow& window, const Pixel* pixels) {
  size_t channel = window.first_channel;
  const size_t end = channel + window.channel_count;
  constexpr size_t kWidth = kChannelTileVectors * kLanes;
  for (; channel + kWidth <= end; channel += kWidth) {
    SlideTile<kKind, kRows, kChannelTileVectors>(window, pixels, channel, WholeVector{});
  }
  ForEachVector(end - channel, [&](size_t offset, auto memory) HWY_ATTR {
    SlideTile<kKind, kRows, 1>(window, pixels, channel + offset, memory);
  });
}

template <Kind kKind>
void Slide(const ChannelWindow& shared_window) {
  // Copies, which the compiler can keep in registers across stores to the output.
  const TileEpilogue epilogue = *shared_window.epilogue;
  ChannelWindow window = shared_window;
  window.epilogue = &epilogue;
  constexpr size_t kRows = kChannelTileRows;
  size_t row = 0;
  for (; row + kRows <= window.pixels.size(); row += kRows) {
    SlidePixels<kKind, kRows>(window, &window.pixels[row]);
  }
  for (; row < window.pixels.size(); ++row) SlidePixels<kKind, 1>(window, &window.pixels[row]);
}

}  // namespace

void SlideOverChannels(const ChannelWindow& window) {
  switch (window.kind) {
    case Kind::kWeighted:
      return Slide<Kind::kWeighted>(window);
    case Kind::kMaximum:
      return Slide<Kind::kMaximum>(window);
    case Kind::kScaledSum:
      return Slide<Kind::kScaledSum>(window);
  }
}

}  // namespace shapewright::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace shapewright::cpu {

HWY_EXPORT(SlideOverChannels);

void SlideOverChannels(const ChannelWindow& window) {
  HWY_DYNAMIC_DISPATCH(SlideOverChannels)(window);
}

}  // namespace shapewright::cpu
#endif
