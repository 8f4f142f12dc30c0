#include <array>
#include <cstdint>
#include <vector>

#include "core/ops/family.h"
#include "core/ops/lowering.h"
#include "core/ops/mxnet/sliding.h"
#include "core/ops/shared/axes.h"
#include "core/ops/shared/window.h"

namespace shapewright::mxnet {
namespace {

// From -1 at the first of `count` pixels to 1 at the last.
Value Normalized(Value position, Dim count) { return position * 2 / (count - 1) - 1; }

// The x and the y of every pixel, each as (1, 1, height, width).
std::array<Value, 2> PixelPositions(Builder& b, Dim height, Dim width, DType dtype) {
  const Dims plane = {1, 1, height, width};
  return {BroadcastTo(b.Iota(width, dtype), plane),
          BroadcastTo(ExpandDims(b.Iota(height, dtype), 1), plane)};
}

// A grid (batch, 2, height, width) of x and y from 2 by 3 matrices (batch, 6).
Value AffineGrid(Value matrices, Dim height, Dim width) {
  Builder& b = matrices.builder();
  const auto [x, y] = PixelPositions(b, height, width, matrices.dtype());
  const std::array rows = {Normalized(x, width), Normalized(y, height),
                           b.Full(x.shape(), 1, x.dtype())};
  const Value points = Reshape(Concat(rows, 0), {3, height * width});
  return Reshape(MatMul(Reshape(matrices, {kRest, 3}), points),
                 {matrices.dim(0), 2, height, width});
}

// Interpolates `data` at the grid's points, with zeros outside it.
Value SampleAt(Value data, Value grid) {
  const Dim height = data.dim(2);
  const Dim width = data.dim(3);
  const Value pixels = Reshape(data, {data.dim(0), data.dim(1), height * width});
  const Value points = Reshape(grid, {grid.dim(0), 2, kRest});
  const Value x = (Slice(points, 1, 0, 1) + 1) * (width - 1) / 2;
  const Value y = (Slice(points, 1, 1, 1) + 1) * (height - 1) / 2;
  const auto weight = [](Value exact, Value whole, Dim size) {
    const Value inside = Apply(ScalarOp::kEqual, whole, Clip(whole, 0, size - 1));
    return inside * (1 - Apply(ScalarOp::kAbs, exact - whole));
  };
  Value sum;
  for (int corner = 0; corner < 4; ++corner) {
    const Value column = Apply(ScalarOp::kFloor, x) + corner % 2;
    const Value row = Apply(ScalarOp::kFloor, y) + corner / 2;
    const Value index = Cast(row, DType::kInt64) * width + Cast(column, DType::kInt64);
    const Value term = TakeAlong(pixels, index, 2, IndexMode::kClip) *
                       (weight(x, column, width) * weight(y, row, height));
    sum = sum ? sum + term : term;
  }
  return sum;
}

struct GridGenerator {
  enum class Transform : uint8_t { kAffine, kWarp };

  Transform transform = Transform::kAffine;
  Dims target_shape = {0, 0};

  void Declare(auto& s) {
    s.Op("GridGenerator", "The points, from -1 to 1, at which BilinearSampler is to read.");
    s.Choice("transform_type", transform, {"affine", "warp"},
             "The data holds 2 by 3 matrices, or an optical flow.")
        .Required();
    s.Attr("target_shape", target_shape, "The height and width, for affine.").AtLeast(0);
    s.Check(transform != Transform::kAffine || target_shape.size() == 2,
            "needs two sizes in `target_shape`");
    s.Input("data").Outputs({"output"}, 1);
  }

  void Relate(Relations& r) const {
    if (transform == Transform::kWarp) {
      r.Equal(r.Ranked(r.Input(), 4)[1], 2, {"needs a flow of {1} channels, but gets {0}"});
      r.Equal(r.Output(), r.Input());
      return;
    }
    const Dim batch = r.Ranked(r.Input(), 2)[0];
    r.Equal(r.Input(), {batch, 6});
    r.Equal(r.Output(), Joined({batch, 2}, target_shape));
  }

  Value Lower(Lowering& b) const {
    const Value data = b.Input();
    if (transform == Transform::kAffine) return AffineGrid(data, target_shape[0], target_shape[1]);
    const auto [x, y] = PixelPositions(b, data.dim(2), data.dim(3), data.dtype());
    return Concat(std::array{Normalized(Slice(data, 1, 0, 1) + x, data.dim(3)),
                             Normalized(Slice(data, 1, 1, 1) + y, data.dim(2))},
                  1);
  }
};

struct BilinearSampler {
  static void Declare(auto& s) {
    s.Op("BilinearSampler", "Interpolates images at the points of a grid, with zeros outside.");
    s.Ignore({"cudnn_off"});
    s.Input("data").Input("grid").Outputs({"output"}, 1);
  }

  static void Relate(Relations& r) {
    const Dims data = r.Ranked(r.Input(0), 4);
    const Dims size = r.Ranked(r.Input(1), 4).slice(2);
    r.Equal(r.Input(1), Joined({data[0], 2}, size));
    r.Equal(r.Output(), Joined(data.slice(0, 2), size));
  }

  static Value Lower(Lowering& b) { return SampleAt(b.Input(0), b.Input(1)); }
};

struct SpatialTransformer {
  enum class Transform : uint8_t { kAffine };
  enum class Sampler : uint8_t { kBilinear };

  Dims target_shape = {0, 0};
  Transform transform = Transform::kAffine;
  Sampler sampler = Sampler::kBilinear;

  void Declare(auto& s) {
    s.Op("SpatialTransformer", "Warps each image by a 2 by 3 matrix of its own.");
    s.Attr("target_shape", target_shape, "The output's height and width.").AtLeast(0);
    s.Choice("transform_type", transform, {"affine"}, "The kind of warp.").Required();
    s.Choice("sampler_type", sampler, {"bilinear"}, "How pixels are interpolated.").Required();
    s.Ignore({"cudnn_off"});
    s.Check(target_shape.size() == 2, "needs two sizes in `target_shape`");
    s.Input("data").Input("loc").Outputs({"output"}, 2);
  }

  void Relate(Relations& r) const {
    const Dims data = r.Ranked(r.Input(), 4);
    r.Equal(r.Input(1), {data[0], 6});
    r.Equal(r.Output(), Joined(data.slice(0, 2), target_shape));
  }

  Value Lower(Lowering& b) const {
    return SampleAt(b.Input(0), AffineGrid(b.Input(1), target_shape[0], target_shape[1]));
  }
};

struct Correlation {
  Dim kernel_size = 1;
  Dim max_displacement = 1;
  Dim stride1 = 1;
  Dim stride2 = 1;
  Dim pad_size = 0;
  bool is_multiply = true;

  void Declare(auto& s) {
    s.Op("Correlation", "Compares each patch of one map with the nearby patches of another.");
    s.Attr("kernel_size", kernel_size, "The side of a patch; odd.").AtLeast(1);
    s.Attr("max_displacement", max_displacement, "How far apart two patches may be.").AtLeast(0);
    s.Attr("stride1", stride1, "The step between the patches of data1.").AtLeast(1);
    s.Attr("stride2", stride2, "The step between displacements.").AtLeast(1);
    s.Attr("pad_size", pad_size, "Zeros added on every side.").AtLeast(0);
    s.Attr("is_multiply", is_multiply, "Compare by products, not by absolute differences.");
    s.Input("data1").Input("data2").Outputs({"output"}, 2);
  }

  void Relate(Relations& r) const {
    r.Equal(r.Input(0), r.Input(1));
    const Dims data = r.Ranked(r.Input(), 4);
    r.Quotient(kernel_size - 1, 2, {"needs an odd `kernel_size`"});
    const SlidingAxis reach = {kernel_size + 2 * max_displacement, stride1, 1, pad_size, pad_size};
    const Dim side = 2 * FloorDiv(max_displacement, stride2) + 1;
    r.Equal(r.Output(), {data[0], side * side, CountWindows(r, data[2], reach, 2),
                         CountWindows(r, data[3], reach, 3)});
  }

  Value Lower(Lowering& b) const {
    const int64_t step = NeedNumber(stride2, "stride2");
    const int64_t farthest = NeedNumber(max_displacement, "max_displacement") / step * step;
    CheckOperands(farthest / step <= 256, "at most 256 displacements on each side");
    std::array maps = {b.Input(0), b.Input(1)};
    for (Value& map : maps) {
      for (const int axis : {2, 3}) map = Pad(map, axis, pad_size, pad_size, PadMode::kConstant);
    }
    const auto moved = [&](Value map, int64_t down, int64_t across) {
      map = Slice(map, 2, max_displacement + down, map.dim(2) - 2 * max_displacement);
      return Slice(map, 3, max_displacement + across, map.dim(3) - 2 * max_displacement);
    };
    const Value x = moved(maps[0], 0, 0);
    std::vector<Value> means;
    for (int64_t down = -farthest; down <= farthest; down += step) {
      for (int64_t across = -farthest; across <= farthest; across += step) {
        const Value y = moved(maps[1], down, across);
        means.push_back(Mean(is_multiply ? x * y : Apply(ScalarOp::kAbs, x - y), {1}));
      }
    }
    const WindowAxis patch = {kernel_size, NeedNumber(stride1, "stride1")};
    return Pool(PoolOp::kMean, Concat(means, 1), {patch, patch}, b.OutputShape().slice(2));
  }
};

}  // namespace

struct Warpings : OperatorList<GridGenerator, BilinearSampler, SpatialTransformer, Correlation> {};

}  // namespace shapewright::mxnet

template struct shapewright::Family<shapewright::mxnet::Warpings>;
