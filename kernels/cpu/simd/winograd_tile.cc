#include "kernels/cpu/simd/winograd_tile.h"

#include <algorithm>

#include "kernels/cpu/simd/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/simd/winograd_tile.cc"
#include <hwy/foreach_target.h>  // Includes this file again per target.

#include "kernels/cpu/simd/tile-inl.h"

HWY_BEFORE_NAMESPACE();
namespace shapewright::cpu::HWY_NAMESPACE {
namespace {

template <size_t kSize>
struct Line {
  Floats at[kSize];
};

HWY_INLINE Floats AddScaled(Floats x, float factor, Floats y) {
  return MultiplyAdd(Splat(factor), y, x);
}
HWY_INLINE Floats Scaled(float factor, Floats x) { return hn::Mul(Splat(factor), x); }

// F(2, 3), at the points 0, 1, -1 and infinity.
struct PatchOf2 {
  static constexpr size_t kPatch = 2;
  static constexpr size_t kPoints = 4;

  static HWY_INLINE Line<4> Weights(const Line<3>& line) {
    const auto& g = line.at;
    const Floats even = hn::Add(g[0], g[2]);
    return {{g[0], Scaled(0.5F, hn::Add(even, g[1])), Scaled(0.5F, hn::Sub(even, g[1])), g[2]}};
  }
  static HWY_INLINE Line<4> Input(const Line<4>& line) {
    const auto& d = line.at;
    return {{hn::Sub(d[0], d[2]), hn::Add(d[2], d[1]), hn::Sub(d[2], d[1]), hn::Sub(d[3], d[1])}};
  }
  static HWY_INLINE Line<2> Output(const Line<4>& line) {
    const auto& m = line.at;
    return {{hn::Add(m[0], hn::Add(m[1], m[2])), hn::Add(m[3], hn::Sub(m[1], m[2]))}};
  }
};

// F(4, 3), at the points 0, a, -a, b, -b and infinity. With a * b near 1 the transforms are better
// conditioned than at the customary 1 and 2, and these values keep every factor below exact.
struct PatchOf4 {
  static constexpr size_t kPatch = 4;
  static constexpr size_t kPoints = 6;
  static constexpr float kA = 0.625F;
  static constexpr float kB = 1.5F;
  static constexpr float kA2 = kA * kA;
  static constexpr float kB2 = kB * kB;

  // The filter's value at each point, over the product of that point's distances to the others.
  static HWY_INLINE Line<6> Weights(const Line<3>& line) {
    const auto& g = line.at;
    constexpr float kAtA = 1 / (2 * kA2 * (kA2 - kB2));
    constexpr float kAtB = 1 / (2 * kB2 * (kB2 - kA2));
    const Floats even_a = AddScaled(g[0], kA2, g[2]);
    const Floats even_b = AddScaled(g[0], kB2, g[2]);
    return {{Scaled(1 / (kA2 * kB2), g[0]), Scaled(kAtA, AddScaled(even_a, kA, g[1])),
             Scaled(kAtA, AddScaled(even_a, -kA, g[1])), Scaled(kAtB, AddScaled(even_b, kB, g[1])),
             Scaled(kAtB, AddScaled(even_b, -kB, g[1])), g[2]}};
  }
  // For each point, the coefficients of the polynomial that is zero at all the others.
  static HWY_INLINE Line<6> Input(const Line<6>& line) {
    const auto& d = line.at;
    const Floats even_a = AddScaled(d[4], -kB2, d[2]);
    const Floats odd_a = AddScaled(d[3], -kB2, d[1]);
    const Floats even_b = AddScaled(d[4], -kA2, d[2]);
    const Floats odd_b = AddScaled(d[3], -kA2, d[1]);
    return {{AddScaled(AddScaled(d[4], -(kA2 + kB2), d[2]), kA2 * kB2, d[0]),
             AddScaled(even_a, kA, odd_a), AddScaled(even_a, -kA, odd_a),
             AddScaled(even_b, kB, odd_b), AddScaled(even_b, -kB, odd_b),
             AddScaled(AddScaled(d[5], -(kA2 + kB2), d[3]), kA2 * kB2, d[1])}};
  }
  // Output i weighs each point by its i-th power.
  static HWY_INLINE Line<4> Output(const Line<6>& line) {
    const auto& m = line.at;
    const Floats even_a = hn::Add(m[1], m[2]);
    const Floats odd_a = hn::Sub(m[1], m[2]);
    const Floats even_b = hn::Add(m[3], m[4]);
    const Floats odd_b = hn::Sub(m[3], m[4]);
    return {{hn::Add(m[0], hn::Add(even_a, even_b)), AddScaled(Scaled(kA, odd_a), kB, odd_b),
             AddScaled(Scaled(kA2, even_a), kB2, even_b),
             AddScaled(AddScaled(m[5], kA2 * kA, odd_a), kB2 * kB, odd_b)}};
  }
};

// Applies a transform along the columns of a square and then along its rows. `load` and `store`
// take an index that counts row by row.
template <size_t kFrom, size_t kTo, Line<kTo> (*kTransform)(const Line<kFrom>&), class Load,
          class Store>
HWY_INLINE void TransformSquare(const Load& load, const Store& store) {
  Line<kFrom> rows[kTo];
  HWY_UNROLL(6)
  for (size_t x = 0; x < kFrom; ++x) {
    Line<kFrom> column;
    HWY_UNROLL(6)
    for (size_t y = 0; y < kFrom; ++y) column.at[y] = load(y * kFrom + x);
    const Line<kTo> transformed = kTransform(column);
    HWY_UNROLL(6)
    for (size_t y = 0; y < kTo; ++y) rows[y].at[x] = transformed.at[y];
  }
  HWY_UNROLL(6)
  for (size_t y = 0; y < kTo; ++y) {
    const Line<kTo> transformed = kTransform(rows[y]);
    HWY_UNROLL(6)
    for (size_t x = 0; x < kTo; ++x) store(y * kTo + x, transformed.at[x]);
  }
}

template <class Form>
void TransformWeights(const float* taps, size_t count, float* points, size_t point_stride) {
  for (size_t i = 0; i < count; i += kLanes) {
    TransformSquare<3, Form::kPoints, Form::Weights>(
        [&](size_t tap) HWY_ATTR { return WholeVector::Load(taps + tap * count + i); },
        [&](size_t point, Floats x)
            HWY_ATTR { WholeVector::Store(x, points + point * point_stride + i); });
  }
}

template <class Form>
HWY_NOINLINE void TransformInputVectors(const float* const* pixels, size_t channels, float* points,
                                        size_t point_stride) {
  for (size_t channel = 0; channel < channels; channel += kLanes) {
    float* to = points + channel;
    TransformSquare<Form::kPoints, Form::kPoints, Form::Input>(
        [&](size_t pixel) HWY_ATTR { return WholeVector::Load(pixels[pixel] + channel); },
        [&](size_t, Floats x) HWY_ATTR {
          WholeVector::Store(x, to);
          to += point_stride;
        });
  }
}

template <class Form>
void TransformInput(const float* const* pixels, size_t channels, float* points,
                    size_t point_stride) {
  constexpr size_t kPixels = Form::kPoints * Form::kPoints;
  const size_t whole = channels - channels % kLanes;
  TransformInputVectors<Form>(pixels, whole, points, point_stride);
  if (whole == channels) return;
  float padded[kPixels][kLanes];
  const float* padded_pixels[kPixels];
  HWY_UNROLL(1)
  for (size_t pixel = 0; pixel < kPixels; ++pixel) {
    WholeVector::Store(FirstLanes{channels - whole}.Load(pixels[pixel] + whole), padded[pixel]);
    padded_pixels[pixel] = padded[pixel];
  }
  TransformInputVectors<Form>(padded_pixels, kLanes, points + whole, point_stride);
}

template <class Form>
void TransformOutput(const WinogradOutput& output) {
  constexpr size_t kPatch = Form::kPatch;
  const bool inside = output.rows == kPatch && output.columns == kPatch;
  for (size_t offset = 0; offset < output.channel_count; offset += kLanes) {
    Tile<kPatch * kPatch, 1> tile;
    const float* const points = output.points + offset;
    TransformSquare<Form::kPoints, kPatch, Form::Output>(
        [&](size_t point)
            HWY_ATTR { return WholeVector::Load(points + point * output.point_stride); },
        [&](size_t pixel, Floats x) HWY_ATTR { tile.at[pixel][0] = x; });
    const size_t channel = output.first_channel + offset;
    const size_t lanes = std::min(kLanes, output.channel_count - offset);
    if (inside && lanes == kLanes) {
      Finish(tile, *output.epilogue, output.pixels, channel);
      continue;
    }
    float sums[kPatch * kPatch * kLanes];
    tile.Save(sums);
    for (size_t row = 0; row < output.rows; ++row) {
      FinishSaved(sums + row * kPatch * kLanes, kLanes, *output.epilogue,
                  output.pixels + row * kPatch, output.columns, channel, lanes);
    }
  }
}

}  // namespace

void TransformWinogradWeights(size_t patch, const float* taps, size_t count, float* points,
                              size_t point_stride) {
  (patch == 2 ? TransformWeights<PatchOf2> : TransformWeights<PatchOf4>)(taps, count, points,
                                                                         point_stride);
}

void TransformWinogradInput(size_t patch, const float* const* pixels, size_t channels,
                            float* points, size_t point_stride) {
  const auto transform = patch == 2 ? TransformInput<PatchOf2> : TransformInput<PatchOf4>;
  transform(pixels, channels, points, point_stride);
}

void TransformWinogradOutput(size_t patch, const WinogradOutput& output) {
  (patch == 2 ? TransformOutput<PatchOf2> : TransformOutput<PatchOf4>)(output);
}

}  // namespace shapewright::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace shapewright::cpu {

HWY_EXPORT(TransformWinogradWeights);
HWY_EXPORT(TransformWinogradInput);
HWY_EXPORT(TransformWinogradOutput);

void TransformWinogradWeights(size_t patch, const float* taps, size_t count, float* points,
                              size_t point_stride) {
  HWY_DYNAMIC_DISPATCH(TransformWinogradWeights)(patch, taps, count, points, point_stride);
}

void TransformWinogradInput(size_t patch, const float* const* pixels, size_t channels,
                            float* points, size_t point_stride) {
  HWY_DYNAMIC_DISPATCH(TransformWinogradInput)(patch, pixels, channels, points, point_stride);
}

void TransformWinogradOutput(size_t patch, const WinogradOutput& output) {
  HWY_DYNAMIC_DISPATCH(TransformWinogradOutput)(patch, output);
}

}  // namespace shapewright::cpu
#endif
