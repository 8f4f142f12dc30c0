#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <vector>

#include "core/ops/family.h"
#include "core/ops/lowering.h"
#include "core/ops/mxnet/region_grid.h"
#include "core/ops/shared/axes.h"
#include "core/primitives/boxes.h"

namespace shapewright::mxnet {
namespace {

using enum ScalarOp;

Value Widened(Value x) { return Cast(x, WidenedType(x.dtype())); }
Value Round(Value x) { return Apply(kRoundHalfAway, x); }

// Input 1, for grids of (regions, rows, columns).
struct Grids {
  Grids(Lowering& b, Dim height, Dim width)
      : rois(Widened(Reshape(b.Input(1), {kRest, 1, 1, 5}))),
        image(Apply(kTrunc, Column(rois, 0))),
        box(Corners::Of(rois, 1)),
        row(AlongAxis(b.Iota(height, rois.dtype()), 1, 3)),
        column(b.Iota(width, rois.dtype())) {}

  // The whole pixels that each cell touches. `shift` is added before rounding.
  RegionValues Cells(const Corners& shift, Value height, Value width) const {
    const Value top = Apply(kFloor, row * height + shift.top);
    const Value left = Apply(kFloor, column * width + shift.left);
    return {image, top, left, Apply(kCeil, (row + 1) * height + shift.top) - top,
            Apply(kCeil, (column + 1) * width + shift.left) - left};
  }

  Value rois;
  Value image;
  Corners box;
  Value row;
  Value column;
};

// From (images, outputs * groups, height, width) to channels-last images, one for each group.
Value ImagesByGroup(Value data, Dim groups) {
  const Value split = Reshape(data, {data.dim(0), kRest, groups, data.dim(2), data.dim(3)});
  return Reshape(MoveAxis(split, 1, -1), {data.dim(0) * groups, data.dim(2), data.dim(3), kRest});
}

struct RoiPooling : RegionGrid {
  void Declare(auto& s) {
    s.Op("ROIPooling", "The greatest value in each cell of a grid laid over each region.");
    DeclareGrid(s);
    s.Outputs({"output"}, 1);
  }

  void Relate(Relations& r) const {
    const auto [regions, channels] = RelateRegions(r);
    r.Equal(r.Output(), Joined({regions, channels}, pooled_size));
  }

  Value Lower(Lowering& b) const {
    const Grids grids(b, pooled_size[0], pooled_size[1]);
    const Corners box = Corners::Of(Round(grids.rois * spatial_scale), 1);
    const Value zero = b.Constant(0, grids.rois.dtype());
    RegionValues cells =
        grids.Cells({zero, zero, {}, {}}, Maximum(box.height() + 1, 1) / pooled_size[0],
                    Maximum(box.width() + 1, 1) / pooled_size[1]);
    cells.top = cells.top + box.top;
    cells.left = cells.left + box.left;
    return MoveAxis(PoolRegions(MoveAxis(b.Input(), 1, -1), cells, {RegionOp::kMax}), -1, 1);
  }
};

struct RoiAlign : RegionGrid {
  int64_t sample_ratio = -1;
  bool position_sensitive = false;
  bool aligned = false;

  void Declare(auto& s) {
    s.Op("_contrib_ROIAlign", "The interpolated mean of each cell of a grid over each region.");
    DeclareGrid(s);
    s.Attr("sample_ratio", sample_ratio,
           "Samples along a cell's side; by its size if not positive.")
        .AtMost(1024);
    s.Attr("position_sensitive", position_sensitive, "Give each cell channels of its own.");
    s.Attr("aligned", aligned, "Shift the regions by half a pixel.");
  }

  void Relate(Relations& r) const {
    auto [regions, channels] = RelateRegions(r);
    if (position_sensitive) {
      channels =
          r.Quotient(channels, Product(pooled_size), {"cannot share {0} channels among {1} cells"});
    }
    r.Equal(r.Output(), Joined({regions, channels}, pooled_size));
  }

  Value Lower(Lowering& b) const {
    const Grids grids(b, pooled_size[0], pooled_size[1]);
    const Corners box = Corners::Of(grids.rois * spatial_scale - (aligned ? 0.5 : 0), 1);
    const Value height = (aligned ? box.height() : Maximum(box.height(), 1)) / pooled_size[0];
    const Value width = (aligned ? box.width() : Maximum(box.width(), 1)) / pooled_size[1];
    const Dim groups = position_sensitive ? Product(pooled_size) : 1;
    const Value image = position_sensitive
                            ? grids.image * groups + grids.row * pooled_size[1] + grids.column
                            : grids.image;
    const RegionValues cells = {image, box.top + grids.row * height,
                                box.left + grids.column * width, height, width};
    const prim::PoolRegions how = {RegionOp::kInterpolate, std::max<int64_t>(sample_ratio, 0)};
    return MoveAxis(PoolRegions(ImagesByGroup(b.Input(), groups), cells, how), -1, 1);
  }
};

struct PositionSensitivePooling {
  bool deformable = false;
  double spatial_scale = 1;
  Dim output_dim = 1;
  Dim pooled_size = 1;
  Dim group_size = 0;
  int64_t part_size = 0;
  int64_t sample_per_part = 1;
  double trans_std = 0;
  bool no_trans = false;

  static std::vector<PositionSensitivePooling> Variants() { return {{}, {true}}; }

  void Declare(auto& s) {
    s.Op(deformable ? "_contrib_DeformablePSROIPooling" : "_contrib_PSROIPooling",
         "Averages each cell of a grid over each region, from channels of that cell's own.");
    s.Attr("spatial_scale", spatial_scale, "From a region's units to the map's.")
        .Required()
        .AtLeast(0)
        .AtMost(1);
    s.Attr("output_dim", output_dim, "Output channels.").Required().AtLeast(1);
    if (deformable) {
      s.Attr("group_size", group_size, "Channel groups along a side.").Required().AtLeast(1);
    }
    s.Attr("pooled_size", pooled_size, "The grid's side.").Required().AtLeast(1);
    s.Input("data").Input("rois");
    if (!deformable) {
      s.Attr("group_size", group_size, "Channel groups along a side; pooled_size if 0.").AtLeast(0);
      return;
    }
    s.Attr("part_size", part_size, "Movable parts along a side; pooled_size if 0.").AtLeast(0);
    s.Attr("sample_per_part", sample_per_part, "Samples along a part's side.").AtLeast(1);
    s.Attr("trans_std", trans_std, "Multiplies the offsets.").AtLeast(0).AtMost(1);
    s.Attr("no_trans", no_trans, "Leave out the offsets.");
    s.Input("trans").If(!no_trans).Outputs({"output"}, 1);
  }

  void Relate(Relations& r) const {
    const Dim regions = RelateRegions(r).first;
    if (r.input_count() == 3) r.Rank(r.Input(2), 4);
    r.Equal(r.Output(), {regions, output_dim, pooled_size, pooled_size});
  }

  Value Lower(Lowering& b) const {
    const Dim side = group_size == 0 ? pooled_size : group_size;
    const Value data = Slice(b.Input(), 1, 0, output_dim * side * side);
    const Grids grids(b, pooled_size, pooled_size);
    const Corners whole = Corners::Of(Round(grids.rois), 1);
    const auto scaled = [&](Value x) { return x * spatial_scale - (deformable ? 0.5 : 0); };
    const Corners box = {scaled(whole.left), scaled(whole.top), scaled(whole.right + 1),
                         scaled(whole.bottom + 1)};
    const Value height = Maximum(box.height(), 0.1);
    const Value width = Maximum(box.width(), 0.1);
    const auto group = [&](Value cell) { return Apply(kFloor, cell * side / pooled_size); };
    const Value image = (grids.image * side + group(grids.row)) * side + group(grids.column);
    const Value images = ImagesByGroup(data, side * side);
    if (deformable) return PoolMoved(b, images, grids, {image, box.top, box.left, height, width});
    RegionValues cells = grids.Cells(box, height / pooled_size, width / pooled_size);
    cells.image = image;
    return MoveAxis(PoolRegions(images, cells, {RegionOp::kMean}), -1, 1);
  }

  // Each class has its share of the channels, and offsets of its own. Points are (classes, regions,
  // rows, columns, samples down, samples across).
  Value PoolMoved(Lowering& b, Value images, const Grids& grids, const RegionValues& whole) const {
    const DType dtype = grids.rois.dtype();
    const Dim classes = no_trans ? 1 : FloorDiv(b.Input(2).dim(1), 2);
    const Dim parts = part_size == 0 ? pooled_size : part_size;
    const auto per_cell = [](Value x) { return ExpandDims(ExpandDims(x, -1), -1); };
    const auto points = [&](int axis, Value start, Value length, Value cell) {
      const Value side = length / pooled_size;
      start = cell * side + start;
      if (!no_trans) {
        const Value part = Apply(kFloor, b.Iota(pooled_size, dtype) / pooled_size * parts);
        Value moves = Reshape(Widened(b.Input(2)), {kRest, classes, 2, parts, parts});
        moves = Take(Take(moves, part, 3, IndexMode::kClip), part, 4, IndexMode::kClip);
        start =
            start + SwapAxes(Column(MoveAxis(moves, 2, -1), 1 - axis), 0, 1) * trans_std * length;
      }
      return per_cell(start) + AlongAxis(b.Iota(sample_per_part, dtype), 4 + axis, 6) *
                                   per_cell(side / sample_per_part);
    };
    const Value y = points(0, whole.top, whole.height, grids.row);
    const Value x = points(1, whole.left, whole.width, grids.column);
    const auto is_inside = [](Value at, Dim size) {
      return Apply(kGreaterEqual, at, -0.5) * Apply(kLessEqual, at + 0.5, size);
    };
    const Value counts = ExpandDims(is_inside(y, images.dim(1)) * is_inside(x, images.dim(2)), -1);
    const Value by_class =
        Reshape(images, Joined(images.shape().slice(0, 3), Dims{classes, kRest}));
    const Value image =
        AlongAxis(b.Iota(classes, dtype), 0, 6) * images.dim(0) + per_cell(whole.image);
    const Dims joined = {classes * images.dim(0), images.dim(1), images.dim(2), kRest};
    const Value samples = Interpolate(Reshape(MoveAxis(by_class, 3, 0), joined), image, y, x);
    const Value means = Reduce(ReduceOp::kSum, samples * counts, {4, 5}) /
                        Maximum(Reduce(ReduceOp::kSum, counts, {4, 5}), 1);
    return Transpose(means, {1, 0, 6, 2, 3, 4, 5});
  }
};

struct Proposal {
  bool batched = false;
  int64_t pre_nms_top_n = 6000;
  Dim post_nms_top_n = 300;
  double threshold = 0.7;
  int64_t min_size = 16;
  Floats scales = {4, 8, 16, 32};
  Floats ratios = {0.5, 1, 2};
  int64_t feature_stride = 16;
  bool output_score = false;
  bool iou_loss = false;

  static std::vector<Proposal> Variants() { return {{}, {true}}; }

  void Declare(auto& s) {
    s.Op(batched ? "_contrib_MultiProposal" : "_contrib_Proposal",
         "The best regions from the scores and offsets of a region proposal network.");
    s.Attr("rpn_pre_nms_top_n", pre_nms_top_n, "Regions kept before suppression.");
    s.Attr("rpn_post_nms_top_n", post_nms_top_n, "Regions given for an image.").AtLeast(1);
    s.Attr("threshold", threshold, "The overlap above which a region is suppressed.");
    s.Attr("rpn_min_size", min_size, "The least side of a region.");
    s.Attr("scales", scales, "The anchors' sizes, in strides.");
    s.Attr("ratios", ratios, "The anchors' aspect ratios.");
    s.Attr("feature_stride", feature_stride, "Image pixels for each step of the map.");
    s.Attr("output_score", output_score, "Also give each region's score.");
    s.Attr("iou_loss", iou_loss, "The offsets move corners rather than centres and sizes.");
    s.Input("cls_prob").Input("bbox_pred").Input("im_info");
    output_score ? s.Outputs({"output", "score"}) : s.Outputs({"output"}, 1);
  }

  void Relate(Relations& r) const {
    const Dims scores = r.Ranked(r.Input(), 4);
    r.Equal(r.Input(1), {scores[0], 2 * scores[1], scores[2], scores[3]});
    r.Equal(r.Input(2), {scores[0], 3});
    const Dim regions = batched ? scores[0] * post_nms_top_n : post_nms_top_n;
    r.Equal(r.Output(), {regions, 5});
    if (output_score) r.Equal(r.Output(1), {regions, 1});
  }

  // Every anchor, moved and kept within its image, as (images, rows, columns, anchors). A box's
  // corners are pixels of it, so a side is 1 longer than their distance.
  Corners Boxes(Lowering& b, const Corners& info) const {
    const Value all = b.Input(1);
    const DType dtype = all.dtype();
    Floats widths;
    Floats heights;
    const auto stride = static_cast<double>(feature_stride);
    for (const double ratio : ratios) {
      const double width = std::floor(std::sqrt(std::floor(stride * stride / ratio)) + 0.5);
      for (const double scale : scales) {
        widths.push_back(width * scale);
        heights.push_back(std::floor(width * ratio + 0.5) * scale);
      }
    }
    const Corners moves = Corners::Of(
        Reshape(MoveAxis(all, 1, -1), {all.dim(0), all.dim(2), all.dim(3), std::ssize(widths), 4}));
    const Value x = AlongAxis(b.Iota(all.dim(3), dtype), 2, 4) * stride + (stride - 1) / 2;
    const Value y = AlongAxis(b.Iota(all.dim(2), dtype), 1, 4) * stride + (stride - 1) / 2;
    const Value width = Vector(b, widths, dtype);
    const Value height = Vector(b, heights, dtype);
    const Corners box =
        iou_loss ? Corners::Of(Corners::Around(x, y, width - 1, height - 1).Rows() + moves.Rows())
                 : Corners::Around(moves.left * width + x, moves.top * height + y,
                                   Exp(moves.right) * width - 1, Exp(moves.bottom) * height - 1);
    const auto within = [](Value at, Value size) { return Relu(Minimum(at, size - 1)); };
    return {within(box.left, info.right), within(box.top, info.bottom),
            within(box.right, info.right), within(box.bottom, info.bottom)};
  }

  // Rows of four corners and a score. Those in the padding, or too small, score -1.
  Value Candidates(Lowering& b) const {
    const Value info = Reshape(b.Input(2), {kRest, 1, 1, 1, 3});
    const Corners box = Boxes(b, {{}, {}, Column(info, 1), Column(info, 0)});
    const Dim anchors = FloorDiv(b.Input().dim(1), 2);
    const Value scores = MoveAxis(Slice(b.Input(), 1, anchors, anchors), 1, -1);
    const auto is_padding = [&](int axis) {
      const Value at = AlongAxis(b.Iota(scores.dim(1 + axis), scores.dtype()), 1 + axis, 4);
      return Apply(kGreaterEqual, at, Apply(kTrunc, Column(info, axis) / feature_stride));
    };
    const Value least = Column(info, 2) * min_size;
    const Value is_small = Apply(kLess, Minimum(box.width(), box.height()) + 1, least);
    const Value growth = is_small * least / 2;
    const Value rows =
        Columns({box.left - growth, box.top - growth, box.right + growth, box.bottom + growth,
                 Where(is_small + is_padding(0) + is_padding(1), -1, scores)});
    return Reshape(rows, {scores.dim(0), kRest, 5});
  }

  // Where too few regions stay, they repeat.
  std::vector<Value> Lower(Lowering& b) const {
    CheckOperands(batched || MayEqual(b.Input().dim(0), 1),
                  "a batch of 1; MultiProposal takes more");
    const Value all = Candidates(b);
    const DType dtype = all.dtype();
    const Dim count = pre_nms_top_n > 0 ? Min(all.dim(1), pre_nms_top_n) : all.dim(1);
    const Value best = TakeRows(all, Slice(ArgSort(Column(all, 4), 1, true), 1, 0, count));
    const Value stays =
        Suppress(Corners::Of(best), b.Constant(0, dtype), b.Constant(1, dtype), {threshold, 1});
    const Value turns =
        Apply(kMod, b.Iota(post_nms_top_n, dtype), Reduce(ReduceOp::kSum, stays, {1}));
    const Value chosen = TakeRows(best, TakeAlong(SetFirst(stays), turns, 1, IndexMode::kClip));
    const Corners box = Corners::Of(chosen);
    const Value image = ExpandDims(b.Iota(all.dim(0), dtype), -1);
    return {Columns({image, box.left, box.top, box.right, box.bottom}), Column(chosen, 4)};
  }
};

}  // namespace

struct Regions : OperatorList<RoiPooling, RoiAlign, PositionSensitivePooling, Proposal> {};

}  // namespace shapewright::mxnet

template struct shapewright::Family<shapewright::mxnet::Regions>;
