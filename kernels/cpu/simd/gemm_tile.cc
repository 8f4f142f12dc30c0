#include "kernels/cpu/simd/gemm_tile.h"

#include <algorithm>
#include <array>
#include <utility>

#include "kernels/cpu/simd/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/simd/gemm_tile.cc"
#include <hwy/foreach_target.h>  // Includes this file again per target.

#include "kernels/cpu/simd/tile-inl.h"

HWY_BEFORE_NAMESPACE();
namespace shapewright::cpu::HWY_NAMESPACE {
namespace {

// The sums, one row of weights and one broadcast input must all fit in registers.
#if HWY_ARCH_ARM_A64 || (HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3)  // 32 registers.
constexpr size_t kTileRows = 6;
constexpr size_t kTileVectors = 4;
#else  // 16 registers.
constexpr size_t kTileRows = 6;
constexpr size_t kTileVectors = 2;
#endif

HWY_INLINE void Prefetch(const std::byte* address) {
#if HWY_ARCH_WASM  // It has no such instruction, but a steady load sets the processor's own going.
  static_cast<void>(*reinterpret_cast<const volatile char*>(address));
#else
  __builtin_prefetch(address, 0, 2);  // To the second level.
#endif
}

template <size_t kRows, size_t kVectors>
HWY_INLINE void Accumulate(Tile<kRows, kVectors>& tile, PanelProduct& product,
                           const Pixel* pixels) {
  constexpr size_t kWidth = kVectors * kLanes;
  const std::byte* upcoming = product.upcoming.data();
  const std::byte* const end = upcoming + product.upcoming.size();
  for (const TapRun& run : product.runs) {
    const float* inputs[kRows];
    for (size_t row = 0; row < kRows; ++row) {
      inputs[row] = product.input + (pixels[row].input + run.input);
    }
    const float* weights = product.weights + run.first_tap * product.depth * kWidth;
    const size_t length = run.tap_count * product.depth;
    const bool has_room = length * product.prefetch_step < static_cast<size_t>(end - upcoming);
    const size_t prefetch_step = has_room ? product.prefetch_step : 0;
    for (size_t k = 0; k < length; ++k, weights += kWidth, upcoming += prefetch_step) {
      Prefetch(upcoming);
      tile.ForEach([&](Floats& sum, size_t row, size_t offset) HWY_ATTR {
        sum = MultiplyAdd(Splat(inputs[row][k]), WholeVector::Load(weights + offset), sum);
      });
    }
  }
  product.upcoming = {upcoming, end};
}

template <size_t kRows, size_t kVectors>
void MultiplyTile(PanelProduct& product, size_t first_row) {
  constexpr size_t kWidth = kVectors * kLanes;
  const Pixel* const pixels = product.pixels.data() + first_row;
  float* const sums = product.sums + first_row * kWidth;
  Tile<kRows, kVectors> tile;
  if (product.resumes) {
    tile.Restore(sums);
  } else {
    tile.Fill(0);
  }
  Accumulate(tile, product, pixels);
  if (product.epilogue && product.channel_count == kWidth) {
    Finish(tile, *product.epilogue, pixels, product.first_channel);
    return;
  }
  tile.Save(sums);
  if (product.epilogue) {
    FinishSaved(sums, kWidth, *product.epilogue, pixels, kRows, product.first_channel,
                product.channel_count);
  }
}

template <size_t... kIndex>
constexpr auto TileTable(std::index_sequence<kIndex...> /*indices*/) {
  return std::array{&MultiplyTile<kIndex % kTileRows + 1, kIndex / kTileRows + 1>...};
}

// Each row of weights is a stream of its own, and several streams draw more from memory than one.
constexpr size_t kRowsAtOnce = 8;

template <size_t kRows>
HWY_INLINE void DotRows(const RowProduct& product, size_t channel, float* dots) {
  const float* const weights =
      product.weights + static_cast<ptrdiff_t>(channel) * product.weight_stride;
  Tile<kRows, 1> tile;
  tile.Fill(0);
  ForEachVector(product.depth, [&](size_t k, auto memory) HWY_ATTR {
    const Floats input = memory.Load(product.input + k);
    tile.ForEach([&](Floats& sum, size_t row, size_t) HWY_ATTR {
      const float* const weight = weights + static_cast<ptrdiff_t>(row) * product.weight_stride;
      sum = MultiplyAdd(input, memory.Load(weight + k), sum);
    });
  });
  tile.ForEach([&](Floats& sum, size_t row, size_t)
                   HWY_ATTR { dots[row] = hn::ReduceSum(kFloats, sum); });
}

}  // namespace

TileShape ChosenTileShape() { return {kLanes, kTileRows, kTileVectors}; }

void MultiplyPanel(PanelProduct& product) {
  static constexpr auto kTiles = TileTable(std::make_index_sequence<kTileRows * kTileVectors>());
  const size_t first_of_width = (hwy::DivCeil(product.channel_count, kLanes) - 1) * kTileRows;
  const size_t count = product.pixels.size();
  for (size_t row = 0; row < count;) {
    // The last two tiles share what is left, since a tile of one or two rows waits for its loads.
    const size_t left = count - row;
    const size_t rows = left <= kTileRows ? left : std::min(kTileRows, (left + 1) / 2);
    kTiles[first_of_width + rows - 1](product, row);
    row += rows;
  }
}

void MultiplyRows(const RowProduct& product) {
  constexpr size_t kBatch = std::max(kLanes, kRowsAtOnce);
  const size_t end = product.first_channel + product.channel_count;
  for (size_t channel = product.first_channel; channel < end; channel += kBatch) {
    const size_t count = std::min(kBatch, end - channel);
    float dots[kBatch] = {};
    size_t row = 0;
    for (; row + kRowsAtOnce <= count; row += kRowsAtOnce) {
      DotRows<kRowsAtOnce>(product, channel + row, dots + row);
    }
    for (; row < count; ++row) DotRows<1>(product, channel + row, dots + row);
    FinishSaved(dots, 0, *product.epilogue, &product.pixel, 1, channel, count);
  }
}

}  // namespace shapewright::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace shapewright::cpu {

HWY_EXPORT(ChosenTileShape);
HWY_EXPORT(MultiplyPanel);
HWY_EXPORT(MultiplyRows);

TileShape ChosenTileShape() { return HWY_DYNAMIC_DISPATCH(ChosenTileShape)(); }
void MultiplyPanel(PanelProduct& product) { HWY_DYNAMIC_DISPATCH(MultiplyPanel)(product); }
void MultiplyRows(const RowProduct& product) { HWY_DYNAMIC_DISPATCH(MultiplyRows)(product); }

}  // namespace shapewright::cpu
#endif
