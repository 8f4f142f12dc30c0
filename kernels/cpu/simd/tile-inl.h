// A register tile, and its epilogue. Included once per Highway target.
#if defined(SHAPEWRIGHT_CPU_TILE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SHAPEWRIGHT_CPU_TILE_INL_H
#undef SHAPEWRIGHT_CPU_TILE_INL_H
#else
#define SHAPEWRIGHT_CPU_TILE_INL_H
#endif

#include "kernels/cpu/simd/tile.h"
#include "kernels/cpu/simd/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace shapewright::cpu::HWY_NAMESPACE {

// A row per pixel and a column per vector of channels. It stays in registers as long as every
// loop over it is unrolled.
template <size_t kRows, size_t kColumns>
struct Tile {
  Floats at[kRows][kColumns];

  // Calls `visit(vector, row, offset)`, where `offset` is the column's first lane.
  template <class Visit>
  HWY_INLINE void ForEach(const Visit& visit) {
    HWY_UNROLL(16)
    for (size_t row = 0; row < kRows; ++row) {
      HWY_UNROLL(16)
      for (size_t column = 0; column < kColumns; ++column) {
        visit(at[row][column], row, column * kLanes);
      }
    }
  }

  HWY_INLINE void Fill(float value) {
    ForEach([&](Floats& x, size_t, size_t) HWY_ATTR { x = Splat(value); });
  }
  // To and from rows of kColumns vectors, end to end.
  HWY_INLINE void Save(float* to) {
    ForEach([&](Floats& x, size_t row, size_t offset)
                HWY_ATTR { WholeVector::Store(x, to + row * kColumns * kLanes + offset); });
  }
  HWY_INLINE void Restore(const float* from) {
    ForEach([&](Floats& x, size_t row, size_t offset)
                HWY_ATTR { x = WholeVector::Load(from + row * kColumns * kLanes + offset); });
  }
};

// Applies the epilogue to the channels from `channel` on, and writes them to the output.
template <size_t kRows, size_t kColumns, class Memory = WholeVector>
HWY_INLINE void Finish(Tile<kRows, kColumns>& tile, const TileEpilogue& epilogue,
                       const Pixel* pixels, size_t channel, Memory memory = {}) {
  if (const float* bias = epilogue.bias) {
    tile.ForEach([&](Floats& x, size_t, size_t offset)
                     HWY_ATTR { x = hn::Add(x, memory.Load(bias + channel + offset)); });
  }
  if (const float* residual = epilogue.residual) {
    tile.ForEach([&](Floats& x, size_t row, size_t offset) HWY_ATTR {
      x = hn::Add(x, memory.Load(residual + pixels[row].residual + channel + offset));
    });
  }
  if (epilogue.clips) {
    const Floats low = Splat(epilogue.low);
    const Floats high = Splat(epilogue.high);
    tile.ForEach([&](Floats& x, size_t, size_t) HWY_ATTR { x = AtMost(AtLeast(x, low), high); });
  } else if (const float* slopes = epilogue.slopes) {
    tile.ForEach([&](Floats& x, size_t, size_t offset)
                     HWY_ATTR { x = Leaky(x, memory.Load(slopes + channel + offset)); });
  }
  float* rows[kRows];  // Read first: as the compiler sees it, a vector store may change anything.
  for (size_t row = 0; row < kRows; ++row)
    rows[row] = epilogue.output + pixels[row].output + channel;
  tile.ForEach([&](Floats& x, size_t row, size_t offset)
                   HWY_ATTR { memory.Store(x, rows[row] + offset); });
}

// The same for sums in memory, `stride` floats a pixel. Tiles at the output's edges come here, so
// that the unrolled code needs no masks.
HWY_NOINLINE inline void FinishSaved(const float* sums, size_t stride, const TileEpilogue& epilogue,
                                     const Pixel* pixels, size_t pixel_count, size_t channel,
                                     size_t channel_count) {
  for (size_t row = 0; row < pixel_count; ++row) {
    ForEachVector(channel_count, [&](size_t offset, auto memory) HWY_ATTR {
      Tile<1, 1> tile;
      tile.Restore(sums + row * stride + offset);
      Finish(tile, epilogue, pixels + row, channel + offset, memory);
    });
  }
}

}  // namespace shapewright::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
