#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/ops/family.h"
#include "core/ops/lowering.h"
#include "core/ops/mxnet/sliding.h"
#include "core/ops/shared/window.h"
#include "core/primitives/boxes.h"

namespace shapewright::mxnet {
namespace {

struct Filtering : Sliding {
  Dim num_filter;
  Dim num_group = 1;
  bool no_bias = false;

  void DeclareFilters(auto& s) {
    s.Attr("num_filter", num_filter, "Output channels.").Required().AtLeast(1);
    s.Attr("num_group", num_group, "Groups of channels that are filtered apart.").AtLeast(1);
  }

  void DeclareBiasAndLayout(auto& s) {
    s.Ignore({"workspace"});
    s.Attr("no_bias", no_bias, "Leave out the bias input.");
    s.Ignore({"cudnn_tune", "cudnn_off"});
    s.Choice("layout", layout, {"None", "NCW", "NCHW", "NCDHW", "NHWC", "NDHWC"},
             "Order of the axes; channels first if None.");
    CheckWindow(s);
    s.Input("data").Learned("weight").Learned("bias", Typical::kOffset).If(!no_bias);
  }

  Dim ChannelsPerGroup(Relations& r, const Dims& data) const {
    return PerGroup(r, ChannelsOf(data, layout), "cannot split {0} input channels into {1} groups");
  }
  Dim FiltersPerGroup(Relations& r) const {
    return PerGroup(r, num_filter, "cannot split {0} filters into {1} groups");
  }

  // The weight is input `weight`, and any bias follows it. Gives the output's spatial dims.
  Dims RelateConvolution(Relations& r, const Dims& data, int weight) const {
    FiltersPerGroup(r);
    r.Equal(r.Input(weight), InLayout(layout, num_filter, ChannelsPerGroup(r, data), kernel));
    if (!no_bias) r.Equal(r.Input(weight + 1), {num_filter});
    Dims counts = CountWindows(r, data);
    r.Equal(r.Output(), InLayout(layout, data[0], num_filter, counts));
    return counts;
  }

  Value LowerWith(Lowering& b, Value (*convolve)(Value, Value, Window, int64_t),
                  const Window& window) const {
    Value sums = convolve(ToChannelsFirst(b.Input("data"), layout),
                          ToChannelsFirst(b.Input("weight"), layout), window,
                          NeedNumber(num_group, "num_group"));
    if (!no_bias) sums = sums + AlongAxis(b.Input("bias"), 1, rank());
    return FromChannelsFirst(sums, layout);
  }

 private:
  Dim PerGroup(Relations& r, Dim count, const char* reason) const {
    return num_group == 1 ? count : r.Quotient(count, num_group, {reason});
  }
};

struct Convolution : Filtering {
  const char* name = "Convolution";

  static std::vector<Convolution> Variants() { return {{}, {{}, "Convolution_v1"}}; }

  void Declare(auto& s) {
    s.Op(name, "Slides learned filters over one, two or three spatial axes.");
    DeclareWindow(s);
    DeclareFilters(s);
    DeclareBiasAndLayout(s);
  }

  void Relate(Relations& r) const { RelateConvolution(r, r.Ranked(r.Input(), rank()), 1); }

  static Dim MultiplyAdds(const NodeShapes& shapes) {
    return Product(shapes.outputs[0]) * Product(shapes.inputs[1].slice(1));
  }

  Value Lower(Lowering& b) const { return LowerWith(b, Convolve, ToWindow()); }
};

struct Deconvolution : Filtering {
  Dims adj;
  Dims target_shape;

  Deconvolution() { no_bias = true; }

  void Declare(auto& s) {
    s.Op("Deconvolution", "The transpose of a convolution, which enlarges the spatial axes.");
    DeclareWindow(s);
    s.Attr("adj", adj, "Added to each spatial size of the output; less than the stride.")
        .AtLeast(0);
    s.Attr("target_shape", target_shape, "Spatial sizes of the output, in place of pad and adj.")
        .AtLeast(0);
    DeclareFilters(s);
    DeclareBiasAndLayout(s);
    s.Check(adj.empty() || adj.size() == kernel.size(),
            "needs as many sizes in `adj` as in `kernel`");
    s.Check(!HasTarget() || target_shape.size() == kernel.size(),
            "needs as many sizes in `target_shape` as in `kernel`");
  }

  bool HasTarget() const {
    return std::ranges::any_of(target_shape, [](Dim size) { return size != 0; });
  }

  // The output's size on a spatial axis before any padding is taken off.
  Dim FullSize(const Dims& data, size_t i) const {
    SlidingAxis unpadded = Along(i);
    unpadded.pad_before = unpadded.pad_after = 0;
    return SizeForWindows(data[FirstSpatialAxis(layout) + i], unpadded);
  }

  Dim RelateSize(Relations& r, const Dims& data, size_t i) const {
    const int axis = FirstSpatialAxis(layout) + static_cast<int>(i);
    const SlidingAxis window = Along(i);
    if (!HasTarget()) {
      const Dim extra = adj.empty() ? 0 : adj[i];
      r.AtLeast(window.stride - 1, extra, {"allows an adj of {0} on axis {2}, but has {1}", axis});
      return SizeForWindows(data[axis], window) + extra;
    }
    const Dim full = FullSize(data, i);
    r.AtLeast(full, target_shape[i], {"reaches {0} on axis {2}, short of its target {1}", axis});
    r.AtLeast(
        window.stride - 1, Mod(full - target_shape[i], 2),
        {"cannot reach its target on axis {2}: at stride 1 it must trim both sides alike", axis});
    return target_shape[i];
  }

  void Relate(Relations& r) const {
    const Dims data = r.Ranked(r.Input(), rank());
    ChannelsPerGroup(r, data);
    r.Equal(r.Input(1), InLayout(layout, ChannelsOf(data, layout), FiltersPerGroup(r), kernel));
    if (!no_bias) r.Equal(r.Input(2), {num_filter});
    Dims sizes;
    for (size_t i = 0; i < kernel.size(); ++i) sizes.push_back(RelateSize(r, data, i));
    r.Equal(r.Output(), InLayout(layout, data[0], num_filter, sizes));
  }

  static Dim MultiplyAdds(const NodeShapes& shapes) {
    return Product(shapes.inputs[0]) * Product(shapes.inputs[1].slice(1));
  }

  Footprints FootprintsOf(const NodeShapes& shapes) const {
    Footprints footprints = Sliding::FootprintsOf(shapes);
    for (Footprint& each : footprints)
      each = {each.axis, CeilDiv(each.span, each.stride), 1, each.stride};
    return footprints;
  }

  Value Lower(Lowering& b) const {
    Window window = ToWindow();
    for (size_t i = 0; i < window.size(); ++i) {
      const Dim trimmed =
          FullSize(b.Input().shape(), i) - b.OutputShape()[FirstSpatialAxis(layout) + i];
      if (HasTarget()) window[i].pad_before = CeilDiv(trimmed, 2);
      window[i].pad_after = trimmed - window[i].pad_before;
    }
    return LowerWith(b, ConvolveTransposed, window);
  }
};

struct DeformableConvolution : Filtering {
  bool modulated = false;
  Dim num_deformable_group = 1;

  static std::vector<DeformableConvolution> Variants() { return {{}, {{}, true}}; }

  void Declare(auto& s) {
    s.Op(modulated ? "_contrib_ModulatedDeformableConvolution" : "_contrib_DeformableConvolution",
         "A convolution whose taps are moved by `offset`, and weighted by any `mask`.");
    DeclareWindow(s);
    DeclareFilters(s);
    s.Attr("num_deformable_group", num_deformable_group, "Groups of channels that share offsets.")
        .AtLeast(1);
    s.Ignore({"workspace"});
    s.Attr("no_bias", no_bias, "Leave out the bias input.");
    if (modulated) s.Ignore({"im2col_step"});
    s.Choice("layout", layout, {"None", "NCW", "NCHW", "NCDHW"}, "Order of the axes.");
    CheckWindow(s);
    s.Check(kernel.size() == 2, "needs a kernel of two sizes");
    s.Input("data").Input("offset");
    if (modulated) s.Input("mask");
    s.Learned("weight").Learned("bias", Typical::kOffset).If(!no_bias);
  }

  void Relate(Relations& r) const {
    const Dims data = r.Ranked(r.Input(), 4);
    r.Quotient(data[1], num_deformable_group,
               {"cannot split {0} input channels into {1} deformable groups"});
    const Dims counts = RelateConvolution(r, data, modulated ? 3 : 2);
    const Dim taps = num_deformable_group * Product(kernel);
    r.Equal(r.Input(1), InLayout(layout, data[0], 2 * taps, counts));
    if (modulated) r.Equal(r.Input(2), InLayout(layout, data[0], taps, counts));
  }

  Dim MultiplyAdds(const NodeShapes& shapes) const {
    return Product(shapes.outputs[0]) * Product(shapes.inputs[modulated ? 3 : 2].slice(1));
  }

  // Points are (images and their groups, two axes of taps, two of results).
  Value Lower(Lowering& b) const {
    const Dims output = b.OutputShape();
    const DType dtype = WidenedType(b.OutputType());
    const Dim height = b.Input().dim(2);
    const Dim width = b.Input().dim(3);
    const Dim count = output[0] * num_deformable_group;
    const Value offsets =
        Reshape(Cast(b.Input(1), dtype), {count, kernel[0], kernel[1], 2, output[2], output[3]});
    const auto points = [&](int axis) {
      const SlidingAxis window = Along(axis);
      return AlongAxis(b.Iota(output[2 + axis], dtype), 3 + axis, 5) * window.stride -
             window.pad_before +
             AlongAxis(b.Iota(kernel[axis], dtype), 1 + axis, 5) * window.dilation +
             Column(MoveAxis(offsets, 3, -1), axis);
    };
    const Value y = points(0);
    const Value x = points(1);
    const auto is_inside = [](Value at, Dim size) {
      return Apply(ScalarOp::kGreaterEqual, at, 0) * Apply(ScalarOp::kLess, at, size);
    };
    // The plain kind repeats the last pixel and stops at the edge. The other fades to zeros.
    const int border = modulated ? 1 : 0;
    Value images = MoveAxis(Reshape(b.Input(), {count, kRest, height, width}), 1, -1);
    for (const int axis : {1, 2}) images = Pad(images, axis, border, border, PadMode::kConstant);
    const Value weights = modulated ? Reshape(Cast(b.Input(2), dtype), y.shape())
                                    : is_inside(y, height) * is_inside(x, width);
    const Value taps =
        Interpolate(images, AlongAxis(b.Iota(count, dtype), 0, 5), y + border, x + border) *
        ExpandDims(weights, -1);
    const Value sums =
        Convolve(Cast(Reshape(MoveAxis(taps, -1, 1), {output[0], kRest, output[2], output[3]}),
                      b.OutputType()),
                 Reshape(b.Input("weight"), {num_filter, kRest, 1, 1}), Window(2, WindowAxis{}),
                 NeedNumber(num_group, "num_group"));
    return no_bias ? sums : sums + AlongAxis(b.Input("bias"), 1, 4);
  }
};

}  // namespace

struct Convolutions : OperatorList<Convolution, Deconvolution, DeformableConvolution> {};

}  // namespace shapewright::mxnet

template struct shapewright::Family<shapewright::mxnet::Convolutions>;
