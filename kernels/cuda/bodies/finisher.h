#pragma once

#include <cstdint>

#include "kernels/cuda/bodies/numbers.h"
#include "kernels/scalar/maths.h"

namespace shapewright::cuda {

template <class T, int kWidth>
SHAPEWRIGHT_HOST_DEVICE void AddTo(Pack<T, kWidth>& totals, const Pack<T, kWidth>& more) {
  SHAPEWRIGHT_UNROLL
  for (int i = 0; i < kWidth; ++i) totals.at[i] = scalar::Add(totals.at[i], more.at[i]);
}

// An Epilogue, and where its results go, as rows of channels. What it lacks is null.
template <class Stored>
struct Finisher {
  using T = Wide<Stored>;

  // Bias plus residual. A kernel that starts its sums from these loads them in its shadow.
  template <int kWidth>
  SHAPEWRIGHT_HOST_DEVICE Pack<T, kWidth> Start(int64_t row, int64_t channel) const {
    Pack<T, kWidth> y{};
    if (bias != nullptr) y = LoadWide<kWidth>(bias + channel);
    if (residual != nullptr)
      AddTo(y, LoadWide<kWidth>(residual + row * residual_spacing + channel));
    return y;
  }

  // Of sums that include the Start.
  template <int kWidth>
  SHAPEWRIGHT_HOST_DEVICE void Store(int64_t row, int64_t channel, Pack<T, kWidth> y) const {
    if (slopes != nullptr) {
      const Pack<T, kWidth> slope = LoadWide<kWidth>(slopes + channel);
      SHAPEWRIGHT_UNROLL
      for (int i = 0; i < kWidth; ++i) y.at[i] = scalar::Leaky(y.at[i], slope.at[i]);
    }
    if (clips) {
      SHAPEWRIGHT_UNROLL
      for (int i = 0; i < kWidth; ++i) {
        y.at[i] = y.at[i] < low ? low : (y.at[i] > high ? high : y.at[i]);  // Passes on a NaN.
      }
    }
    PackAt<kWidth>(output + row * output_spacing + channel) = ConvertAll<Stored>(y);
  }

  // Of sums that do not.
  template <int kWidth>
  SHAPEWRIGHT_HOST_DEVICE void Finish(int64_t row, int64_t channel, Pack<T, kWidth> y) const {
    AddTo(y, Start<kWidth>(row, channel));
    Store(row, channel, y);
  }

  Stored* output;
  int64_t output_spacing;
  const Stored* bias;
  const Stored* residual;
  int64_t residual_spacing;
  const Stored* slopes;
  bool clips;
  T low;
  T high;
};

// Adds up the parts of sums that another kernel left, and finishes them. One part may be the
// output.
template <class Stored, int kWidth>
struct FinishSums {
  SHAPEWRIGHT_HOST_DEVICE void operator()(int64_t row) const {
    const int64_t channel = packs.Peel(row) * kWidth;
    const Stored* const first = sums + row * spacing + channel;
    auto total = finisher.template Start<kWidth>(row, channel);
#ifdef __CUDA_ARCH__
#pragma unroll 4
#endif
    for (int part = 0; part < parts; ++part) {
      AddTo(total, LoadWide<kWidth>(first + part * part_spacing));
    }
    finisher.Store(row, channel, total);
  }

  const Stored* sums;
  int64_t spacing;
  int parts;
  int64_t part_spacing;
  Divisor packs;  // In a row.
  Finisher<Stored> finisher;
};

}  // namespace shapewright::cuda
