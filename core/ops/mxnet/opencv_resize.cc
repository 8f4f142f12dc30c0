#include "core/ops/mxnet/opencv_resize.h"

#include <numbers>

#include "core/primitives/functions.h"

namespace shapewright::mxnet {
namespace {

using enum ScalarOp;
using enum Interpolation;

constexpr int kRowAxis = -3;
constexpr int kColumnAxis = -2;

// The pixels along one axis that each result is made of. Both are (results, taps), and a position
// past the border stands for the border.
struct Taps {
  Value positions;
  Value weights;
};

// How the results along one axis lie among its pixels.
struct Scale {
  Scale(Value images, int axis, Dim count)
      : pixels(images.dim(axis)),
        results(count),
        result(ExpandDims(images.builder().Iota(count, DType::kFloat64), 1)),
        zoom(images.builder().Size(count, DType::kFloat64) / pixels),
        step(1 / zoom) {}

  // In float32, since its rounding shows in the weights for bytes.
  Value Centres() const { return Cast((result + 0.5) * step - 0.5, DType::kFloat32); }

  Dim pixels;
  Dim results;
  Value result;  // 0, 1, ... as a column.
  Value zoom;
  Value step;  // Not pixels / results, which rounds otherwise and so picks other pixels.
};

Value Sinc(Value x) {
  const Value angle = x * std::numbers::pi;
  return Where(x, Apply(kSin, angle) / angle, 1);
}

Value Kernel(Interpolation how, Value distance) {
  if (how == kLinear) return 1 - distance;
  if (how == kLanczos) {
    const Value weights = Sinc(distance) * Sinc(distance / 4);
    return weights / Reduce(ReduceOp::kSum, weights, {1});
  }
  constexpr double kSlope = -0.75;  // Of the cubic, at a distance of 1.
  return Where(Apply(kLess, distance, 1),
               (distance * (kSlope + 2) - (kSlope + 3)) * distance * distance + 1,
               (((distance - 5) * distance + 8) * distance - 4) * kSlope);
}

Taps KernelTaps(Interpolation how, Value centres) {
  const int reach = static_cast<int>(how);  // The codes happen to be 1, 2 and 4.
  const Value positions =
      Apply(kFloor, centres) + (centres.builder().Iota(2 * reach, centres.dtype()) - (reach - 1));
  return {positions, Kernel(how, Apply(kAbs, positions - centres))};
}

// Each pixel counts by how much of a result it covers. Unless the image shrinks on both axes,
// OpenCV reads only the first two.
Taps AreaTaps(const Scale& scale, Value shrinks) {
  const Value start = scale.result * scale.step;
  const Value first = Apply(kFloor, start);
  const Value tap = start.builder().Iota(CeilDiv(scale.pixels, scale.results) + 1, start.dtype());
  const Value positions = first + tap;
  const Value covered =
      Relu(Minimum(positions + 1, start + scale.step) - Maximum(positions, start));
  const Value beyond = Relu(scale.result + 1 - (first + 1) * scale.zoom);
  const Value share = Cast(Cast(beyond, DType::kFloat32), start.dtype());
  const Value of_two = Relu(1 - Apply(kAbs, tap - Apply(kMod, share, 1)));
  return {positions, Where(shrinks, covered * scale.zoom, of_two)};
}

// With an axis of taps after the resized one.
Value Tapped(Value images, int axis, const Taps& taps) {
  return Take(images, taps.positions, axis, IndexMode::kClip);
}

Value WeightsFor(Value images, int axis, const Taps& taps) {
  Dims shape = taps.weights.shape();
  shape.resize(1 - axis, 1);
  return Reshape(Cast(taps.weights, images.dtype()), shape);
}

Value SumTaps(Value terms, int axis) {
  Dims shape = terms.shape();
  shape.erase(shape.end() + axis);
  return Reshape(Reduce(ReduceOp::kSum, terms, {axis}), shape);
}

Value Blend(Value images, int axis, const Taps& taps) {
  return SumTaps(Tapped(images, axis, taps) * WeightsFor(images, axis, taps), axis);
}

// OpenCV's fixed point: weights have 11 bits, and the 22 of a product go as 4, 16 and 2.
Value BlendBytes(Value images, const Scale& rows, const Scale& columns) {
  const auto term = [](Value x, int axis, Value centres, int tap) {
    const Taps taps = KernelTaps(kLinear, centres);
    const Value weights = Apply(kRoundHalfEven, Slice(taps.weights, 1, tap, 1) * 2048);
    const Value pixels = Take(x, Ravel(Slice(taps.positions, 1, tap, 1)), axis, IndexMode::kClip);
    return Cast(pixels, DType::kInt64) *
           AlongAxis(Cast(Ravel(weights), DType::kInt64), axis, x.rank());
  };
  const Value across = Clip(columns.Centres(), 0, columns.pixels - 1);
  const Value lines =
      (term(images, kColumnAxis, across, 0) + term(images, kColumnAxis, across, 1)) / 16;
  const auto down = [&](int tap) { return term(lines, kRowAxis, rows.Centres(), tap) / 65536; };
  return (down(0) + down(1) + 2) / 4;
}

Value BlendReals(Value images, const Scale& rows, const Scale& columns, Interpolation how) {
  if (how == kLinear) {
    return Resize(Resize(images, kColumnAxis, columns.results, ResizeMode::kLinear), kRowAxis,
                  rows.results, ResizeMode::kLinear);
  }
  const Value shrinks = Apply(kLessEqual, Maximum(rows.zoom, columns.zoom), 1);
  const auto taps = [&](const Scale& scale) {
    return how == kArea ? AreaTaps(scale, shrinks) : KernelTaps(how, scale.Centres());
  };
  return Blend(Blend(images, kColumnAxis, taps(columns)), kRowAxis, taps(rows));
}

}  // namespace

Value ResizeAsOpenCv(Value images, Dim height, Dim width, Interpolation how) {
  CheckOperands(images.dim(kRowAxis) != 0 && images.dim(kColumnAxis) != 0, "something to resize");
  const Scale rows(images, kRowAxis, height);
  const Scale columns(images, kColumnAxis, width);
  const DType dtype = images.dtype();
  if (how == kNearest) {
    const auto pick = [](Value x, int axis, const Scale& scale) {
      return Take(x, Ravel(scale.result * scale.step), axis, IndexMode::kClip);
    };
    return pick(pick(images, kRowAxis, rows), kColumnAxis, columns);
  }
  if (IsFloat(dtype)) {
    return Cast(BlendReals(Cast(images, WidenedType(dtype)), rows, columns, how), dtype);
  }
  if (how == kLinear && dtype == DType::kUint8)
    return Cast(BlendBytes(images, rows, columns), dtype);
  CheckOperands(dtype == DType::kUint8 || dtype == DType::kInt8,
                "floats or bytes, unless `interp` is 0");
  // Cubic and Lanczos weights overshoot, which must not wrap.
  const int low = dtype == DType::kInt8 ? -128 : 0;
  const Value blend = BlendReals(Cast(images, DType::kFloat32), rows, columns, how);
  return Cast(Clip(Apply(kRoundHalfEven, blend), low, low + 255), dtype);
}

}  // namespace shapewright::mxnet
