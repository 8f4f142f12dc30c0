#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>
#include <vector>

#include "core/dims/range.h"
#include "core/ops/family.h"
#include "core/ops/lowering.h"
#include "core/ops/mxnet/sliding.h"
#include "core/ops/shared/axes.h"
#include "core/ops/shared/window.h"

namespace shapewright::mxnet {
namespace {

void NeedSpatialAxes(Relations& r, const Dims& data) {
  if (data.size() >= 3 && data.size() <= 5) return;
  r.Reject("needs data with three, four or five axes, but gets " + ToString(data));
}

bool AllAtLeast(const Dims& sizes, int64_t least) {
  return std::ranges::all_of(sizes, [&](Dim size) { return RangeOf(size).high >= least; });
}

struct Pooling : Sliding {
  enum class Type : uint8_t { kMax, kAverage, kSum, kLp };
  enum class Convention : uint8_t { kValid, kFull, kSame };

  bool legacy = false;
  Type pool_type = Type::kMax;
  bool global_pool = false;
  Convention convention = Convention::kValid;
  std::optional<int64_t> p_value{};
  std::optional<bool> count_include_pad{};

  static std::vector<Pooling> Variants() { return {{}, {{}, true}}; }

  void Declare(auto& s) {
    s.Op(legacy ? "Pooling_v1" : "Pooling", "Reduces each window of a channel to one value.");
    s.Attr("kernel", kernel, "Window size on each spatial axis.");
    s.Choice("pool_type", pool_type, {"max", "avg", "sum", "lp"}, "How a window is reduced.");
    s.Attr("global_pool", global_pool, "Use one window that covers the whole map.");
    if (!legacy) s.Ignore({"cudnn_off"});
    s.Choice("pooling_convention", convention, {"valid", "full", "same"},
             "Drop a last window that overhangs, keep it, or give ceil(size / stride).");
    s.Attr("stride", stride, "Step between windows; 1 if empty.");
    s.Attr("pad", pad, "Padding on both sides of each spatial axis.");
    if (!legacy) {
      s.Attr("p_value", p_value, "The p of an lp pooling: 1, 2 or 3.");
      s.Attr("count_include_pad", count_include_pad, "Count padding in an average; so if None.");
      s.Choice("layout", layout, {"None", "NCW", "NCHW", "NCDHW", "NHWC", "NDHWC", "NWC"},
               "Order of the axes; channels first if None.");
    }
    s.Check(pool_type != Type::kLp || (p_value >= 1 && p_value <= 3),
            "needs a `p_value` of 1, 2 or 3");
    if (!global_pool) CheckLocalWindow(s);
    s.Input("data");
  }

  void CheckLocalWindow(Declaration& s) {
    // MXNet's pooling, unlike its convolution, passes over sizes that the kernel has no axis for.
    stride.resize(std::min(stride.size(), kernel.size()));
    pad.resize(std::min(pad.size(), kernel.size()));
    CheckWindow(s);
    s.Check(AllAtLeast(kernel, 1) && AllAtLeast(stride, 1) && AllAtLeast(pad, 0),
            "needs a `kernel` and a `stride` of at least 1, and a `pad` of at least 0");
    s.Check(convention != Convention::kSame || (kernel.size() == 1 && Along(0).pad_before == 0),
            "takes pooling_convention='same' only with one spatial axis and no `pad`");
  }

  Dims Counts(Relations& r, const Dims& data) const {
    if (global_pool) return Dims(data.size() - 2, 1);
    Dims counts =
        CountWindows(r, data, convention == Convention::kFull ? Overhang::kKeep : Overhang::kDrop);
    if (convention == Convention::kSame) {
      counts[0] = CeilDiv(data[FirstSpatialAxis(layout)], Along(0).stride);
    }
    return counts;
  }

  void Relate(Relations& r) const {
    const int spatial_axes = static_cast<int>(global_pool ? SpatialAxes(layout) : kernel.size());
    const std::optional<Dims> data = spatial_axes > 0 ? r.Ranked(r.Input(), spatial_axes + 2)
                                                      : ShapeRankedLike(r, r.Input(), r.Output());
    if (!data) return;
    NeedSpatialAxes(r, *data);
    r.Equal(r.Output(),
            InLayout(layout, data->front(), ChannelsOf(*data, layout), Counts(r, *data)));
  }

  Footprints FootprintsOf(const NodeShapes& shapes) const {
    if (!global_pool) return Sliding::FootprintsOf(shapes);
    const Dims& data = shapes.inputs[0];
    Footprints footprints;
    for (int i = 0; i < CountAxes(data) - 2; ++i) {
      const int axis = FirstSpatialAxis(layout) + i;
      footprints.push_back({axis, data[axis], data[axis]});
    }
    return footprints;
  }

  Value Gather(Value x, const Dims& output, PoolOp op) const {
    const Dims sizes = x.shape().slice(2);
    if (global_pool) {
      Window whole;
      for (const Dim size : sizes) whole.push_back({.size = size});
      return Pool(op, x, whole, Dims(sizes.size(), 1));
    }
    const size_t first = FirstSpatialAxis(layout);
    return Pool(op, x, ToWindow(), output.slice(first, first + sizes.size()));
  }

  // The first version pads with zeros, which may be the maximum, and always divides by the kernel.
  Value ReducedAsLegacy(Value x, const Dims& output) const {
    if (pool_type == Type::kAverage) return Gather(x, output, PoolOp::kSum) / Product(kernel);
    Window window = ToWindow();
    for (int axis = 2; WindowAxis& along : window) {
      x = Pad(x, axis++, along.pad_before, along.pad_after, PadMode::kConstant);
      along.pad_before = along.pad_after = 0;
    }
    return Pool(PoolOp::kMax, x, window, output.slice(2));
  }

  Value Reduced(Value x, const Dims& output) const {
    if (legacy && !global_pool && pool_type <= Type::kAverage) return ReducedAsLegacy(x, output);
    if (pool_type == Type::kMax) return Gather(x, output, PoolOp::kMax);
    if (pool_type == Type::kAverage) {
      return Gather(x, output,
                    count_include_pad.value_or(true) ? PoolOp::kMeanWithPadding : PoolOp::kMean);
    }
    if (pool_type == Type::kSum || p_value == 1) return Gather(x, output, PoolOp::kSum);
    if (p_value == 2) return Sqrt(Gather(x * x, output, PoolOp::kSum));
    return Apply(ScalarOp::kCbrt, Gather(x * x * x, output, PoolOp::kSum));
  }

  Value Lower(Lowering& b) const {
    return FromChannelsFirst(Reduced(ToChannelsFirst(b.Input(), layout), b.OutputShape()), layout);
  }
};

// Bin i of `count` covers floor(i * size / count) up to ceil((i + 1) * size / count).
Value AverageInBins(Value x, int64_t axis, Dim count) {
  Builder& b = x.builder();
  const Dim size = x.dim(axis);
  const Value bin = b.Iota(count, DType::kInt64);
  const Value position = ExpandDims(b.Iota(size, DType::kInt64), 1);
  const Value inside =
      Cast(Apply(ScalarOp::kGreaterEqual, position, bin * size / count) *
               Apply(ScalarOp::kLess, position, ((bin + 1) * size + (count - 1)) / count),
           x.dtype());
  const Value shares = inside / Reduce(ReduceOp::kSum, inside, {0});
  return SwapAxes(MatMul(SwapAxes(x, axis, -1), shares), axis, -1);
}

struct AdaptiveAveragePooling {
  Dims output_size;

  void Declare(auto& s) {
    s.Op("_contrib_AdaptiveAvgPooling2D", "Averages each channel over a fixed grid of bins.");
    s.Attr("output_size", output_size, "Height and width, or one size for both; 1 if empty.")
        .AtLeast(1);
    s.Check(output_size.size() <= 2, "takes at most two sizes in `output_size`");
    s.Input("data");
  }

  Dims Grid() const {
    return output_size.empty() ? Dims{1, 1} : Dims{output_size.front(), output_size.back()};
  }

  void Relate(Relations& r) const {
    r.Equal(r.Output(), Joined(r.Ranked(r.Input(), 4).slice(0, 2), Grid()));
  }

  // Of the widest bin. Where a size is named, the two are taken to share no factor.
  static Footprints FootprintsOf(const NodeShapes& shapes) {
    Footprints footprints;
    for (const int axis : {2, 3}) {
      const Dim size = shapes.inputs[0][axis];
      const Dim bins = shapes.outputs[0][axis];
      const int64_t shared =
          size.is_constant() && bins.is_constant() ? std::gcd(size.value(), bins.value()) : 1;
      footprints.push_back({axis, CeilDiv(size + bins - shared, bins), size, bins});
    }
    return footprints;
  }

  Value Lower(Lowering& b) const {
    const Value x = b.Input();
    const Dims grid = Grid();
    if (grid == Dims{1, 1}) {
      return Pool(PoolOp::kMean, x, {{.size = x.dim(2)}, {.size = x.dim(3)}}, grid);
    }
    return AverageInBins(AverageInBins(x, 3, grid[1]), 2, grid[0]);
  }
};

}  // namespace

struct Poolings : OperatorList<Pooling, AdaptiveAveragePooling> {};

}  // namespace shapewright::mxnet

template struct shapewright::Family<shapewright::mxnet::Poolings>;
