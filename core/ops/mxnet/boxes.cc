#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/ops/family.h"
#include "core/ops/lowering.h"
#include "core/ops/mxnet/anchors.h"
#include "core/ops/shared/axes.h"
#include "core/primitives/boxes.h"

namespace shapewright::mxnet {
namespace {

enum class BoxFormat : uint8_t { kCorner, kCenter };

using enum ScalarOp;

Corners CornersOf(Value rows, int64_t start, BoxFormat format) {
  const Corners read = Corners::Of(rows, start);
  if (format == BoxFormat::kCorner) return read;
  return Corners::Around(read.left, read.top, read.right, read.bottom);
}

// The offsets are scaled already: two of the centre, and the logarithms of two changes in size.
Corners Moved(const Corners& anchors, const Corners& offsets) {
  const Value width = anchors.width();
  const Value height = anchors.height();
  return Corners::Around(offsets.left * width + anchors.x(), offsets.top * height + anchors.y(),
                         Exp(offsets.right) * width, Exp(offsets.bottom) * height);
}

// The most that `topk` keeps of `count`.
Dim Kept(Dim count, int64_t topk) { return topk > 0 ? Min(count, topk) : count; }

struct MultiBoxPrior {
  Floats sizes = {1};
  Floats ratios = {1};
  bool clip = false;
  Floats steps = {-1, -1};
  Floats offsets = {0.5, 0.5};

  void Declare(auto& s) {
    s.Op("_contrib_MultiBoxPrior", "The corners of the anchor boxes around each pixel of a map.");
    s.Attr("sizes", sizes, "The boxes' sizes, as shares of the image.");
    s.Attr("ratios", ratios, "Aspect ratios; all but the first go with the first size alone.");
    s.Attr("clip", clip, "Keep the boxes within the image.");
    s.Attr("steps", steps, "Between centres, in y and x; one pixel if not positive.");
    s.Attr("offsets", offsets, "Of the first centre, in steps.");
    s.Check(!sizes.empty() && !ratios.empty(), "needs at least one size and one ratio");
    s.Check(steps.size() == 2 && offsets.size() == 2, "needs two `steps` and two `offsets`");
    s.Input("data");
  }

  void Relate(Relations& r) const {
    const Dims data = r.Ranked(r.Input(), 4);
    const auto per_pixel = static_cast<int64_t>(sizes.size() + ratios.size() - 1);
    r.Equal(r.Output(), {1, data[2] * data[3] * per_pixel, 4});
  }

  Value Lower(Lowering& b) const {
    const DType dtype = WidenedType(b.OutputType());
    const Dim height = b.Input().dim(2);
    const Dim width = b.Input().dim(3);
    Floats widths;
    Floats heights;
    const auto add = [&](double size, double ratio) {
      widths.push_back(size * std::sqrt(ratio));
      heights.push_back(size / std::sqrt(ratio));
    };
    for (const double size : sizes) add(size, ratios[0]);
    for (size_t i = 1; i < ratios.size(); ++i) add(sizes[0], ratios[i]);
    const auto centres = [&](int axis, Dim count) {
      const Value at = AlongAxis(b.Iota(count, dtype), axis, 3) + offsets[axis];
      return steps[0] > 0 && steps[1] > 0 ? at * steps[axis] : at / count;
    };
    const Value rows =
        Corners::Around(centres(1, width), centres(0, height),
                        Vector(b, widths, dtype) * height / width, Vector(b, heights, dtype))
            .Rows();
    return clip ? Clip(rows, 0, 1) : rows;
  }
};

struct MultiBoxDetection {
  bool clip = true;
  double threshold = 0.01;
  int64_t background_id = 0;
  double nms_threshold = 0.5;
  bool force_suppress = false;
  Floats variances = {0.1, 0.1, 0.2, 0.2};
  int64_t nms_topk = -1;

  void Declare(auto& s) {
    s.Op("_contrib_MultiBoxDetection", "A class, a score and four corners for each anchor.");
    s.Attr("clip", clip, "Keep the boxes within the image.");
    s.Attr("threshold", threshold, "The least score of a detection.");
    s.Attr("background_id", background_id, "The class that is no object.");
    s.Attr("nms_threshold", nms_threshold, "The overlap above which a box is suppressed.");
    s.Attr("force_suppress", force_suppress, "Suppress across classes too.");
    s.Attr("variances", variances, "Multiply the four offsets.");
    s.Attr("nms_topk", nms_topk, "Boxes kept before suppression; all if -1.");
    s.Check(variances.size() == 4, "needs four `variances`");
    s.Input("cls_prob").Input("loc_pred").Input("anchor");
  }

  static void Relate(Relations& r) {
    const auto [batch, anchors] = RelateAnchors(r, r.Input(2), r.Input(0));
    r.Equal(r.Input(1), {batch, 4 * anchors});
    r.Equal(r.Output(), {batch, anchors, 6});
  }

  // The detections come first, in the order of their anchors. As in MXNet, class 0 is the
  // background whatever `background_id` says.
  Value Detections(Lowering& b) const {
    const Value all = b.Input(0);
    const Dims shape = {all.dim(0), all.dim(2)};
    const Value objects = Slice(all, 1, 1, all.dim(1) - 1);
    const Value score = Reshape(Reduce(ReduceOp::kMax, objects, {1}), shape);
    const Value id = Cast(Reshape(Reduce(ReduceOp::kArgMax, objects, {1}), shape), all.dtype());
    const Value offsets =
        Reshape(b.Input(1), Joined(shape, Dims{4})) * Vector(b, variances, all.dtype());
    Value corners = Moved(Corners::Of(b.Input(2)), Corners::Of(offsets)).Rows();
    if (clip) corners = Clip(corners, 0, 1);
    const Value is_found = Apply(kGreaterEqual, score, threshold);
    const Value rows = Concat(std::array{Columns({id, score}), corners}, 2);
    return TakeRows(Where(ExpandDims(is_found, -1), rows, -1), SetFirst(is_found));
  }

  // A box that is suppressed loses only its class, and those past `nms_topk` stay unsorted.
  Value Lower(Lowering& b) const {
    const Value found = Detections(b);
    if (nms_threshold <= 0 || nms_threshold > 1) return found;
    const Dim count = found.dim(1);
    const Dim kept = Kept(count, nms_topk);
    const Value best = TakeRows(found, Slice(ArgSort(Column(found, 1), 1, true), 1, 0, kept));
    const Value id = Column(best, 0);
    const double reached = std::nextafter(static_cast<float>(nms_threshold), 0.0F);
    const Value stays = Suppress(Corners::Of(best, 2), force_suppress ? id * 0 : id,
                                 Apply(kGreaterEqual, id, 0), {reached});
    const Value ids = Pad(Where(stays, id, -1), 1, 0, count - kept, PadMode::kConstant, -1);
    const Value rows = Concat(std::array{best, Slice(found, 1, kept, count - kept)}, 1);
    return Concat(std::array{ExpandDims(ids, -1), Slice(rows, 2, 1, 5)}, 2);
  }
};

struct BoxNms {
  double overlap_thresh = 0.5;
  double valid_thresh = 0;
  int64_t topk = -1;
  int64_t coord_start = 2;
  int64_t score_index = 1;
  int64_t id_index = -1;
  int64_t background_id = -1;
  bool force_suppress = false;
  BoxFormat in_format = BoxFormat::kCorner;
  BoxFormat out_format = BoxFormat::kCorner;

  void Declare(auto& s) {
    s.Op("_contrib_box_nms", "Sorts boxes by score, and fills those that are suppressed with -1.")
        .Alias({"_contrib_box_non_maximum_suppression"});
    s.Attr("overlap_thresh", overlap_thresh, "The overlap above which a box is suppressed.");
    s.Attr("valid_thresh", valid_thresh, "A box must score more than this.");
    s.Attr("topk", topk, "Boxes kept before suppression; all if -1.");
    s.Attr("coord_start", coord_start, "Where a row's four coordinates begin.").AtLeast(0);
    s.Attr("score_index", score_index, "Where a row's score is.").AtLeast(0);
    s.Attr("id_index", id_index, "Where a row's class is; nowhere if -1.");
    s.Attr("background_id", background_id, "The class to leave out.");
    s.Attr("force_suppress", force_suppress, "Suppress across classes too.");
    s.Choice("in_format", in_format, {"corner", "center"}, "Two corners, or a centre and a size.");
    s.Choice("out_format", out_format, {"corner", "center"}, "The same for the output.");
    const auto is_coordinate = [&](int64_t index) {
      return index >= coord_start && index - coord_start < 4;
    };
    s.Check(score_index != id_index && !is_coordinate(score_index) && !is_coordinate(id_index),
            "needs the score, the class and the coordinates in different places");
    s.Input("data").NumberedOutputs(1, 1);
  }

  void Relate(Relations& r) const {
    const std::optional<Dims> data = KeepShape(r);
    if (!data) return;
    NeedAxes(r, *data, 2);
    const Dim read = Max(Dim(coord_start) + 4, Dim(std::max(score_index, id_index)) + 1);
    r.AtLeast(data->back(), Max(read, 5), {"reads {1} numbers of each box, but gets {0}"});
  }

  // As in MXNet, a box whose first number is negative stays as it is.
  Value Reformatted(Value rows) const {
    const Corners box = CornersOf(rows, coord_start, in_format);
    const Value given = Slice(rows, 2, coord_start, 4);
    const Value other = out_format == BoxFormat::kCorner
                            ? box.Rows()
                            : Columns({box.x(), box.y(), box.width(), box.height()});
    const Dim after = Dim(coord_start) + 4;
    return Concat(std::array{Slice(rows, 2, 0, coord_start),
                             Where(Apply(kLess, Slice(given, 2, 0, 1), 0), given, other),
                             Slice(rows, 2, after, rows.dim(2) - after)},
                  2);
  }

  Value Lower(Lowering& b) const {
    if (topk == 0) return b.Input();
    const Dim count = b.Input().dim(-2);
    const Value all = Reshape(b.Input(), {kRest, count, b.Input().dim(-1)});
    const auto is_valid = [&](Value rows) {
      const Value scores = Apply(kGreater, Column(rows, score_index), valid_thresh);
      return id_index < 0 ? scores
                          : scores * Apply(kNotEqual, Column(rows, id_index), background_id);
    };
    const Dim kept = Kept(count, topk);
    const Value merits = Where(is_valid(all), Column(all, score_index), -INFINITY);
    const Value best = TakeRows(all, Slice(ArgSort(merits, 1, true), 1, 0, kept));
    const Value classes = force_suppress || id_index < 0 ? b.Constant(0, all.dtype())
                                                         : Apply(kTrunc, Column(best, id_index));
    const Value stays = Suppress(CornersOf(best, coord_start, in_format), classes, is_valid(best),
                                 {overlap_thresh});
    const Value rows =
        Where(ExpandDims(stays, -1), in_format == out_format ? best : Reformatted(best), -1);
    return Pad(TakeRows(rows, SetFirst(stays)), 1, 0, count - kept, PadMode::kConstant, -1);
  }
};

struct BoxIou {
  BoxFormat format = BoxFormat::kCorner;

  void Declare(auto& s) {
    s.Op("_contrib_box_iou", "The intersection over union of each box of lhs with each of rhs.");
    s.Choice("format", format, {"corner", "center"}, "Two corners, or a centre and a size.");
    s.Input("lhs").Input("rhs");
  }

  static void Relate(Relations& r) {
    Dims pairs;
    int ranked = 0;
    for (int i = 0; i < 2; ++i) {
      const std::optional<Dims> boxes = r.ShapeOf(r.Input(i));
      if (!boxes) continue;
      NeedAxes(r, *boxes, 2, "boxes");
      r.Equal(boxes->back(), 4, {"needs {1} numbers for each box, but gets {0}"});
      r.SameRank(r.Input(1 - i), r.Output(), 2 - CountAxes(*boxes));
      pairs.append(Without(*boxes, boxes->size() - 1));
      ++ranked;
    }
    if (ranked == 2) r.Equal(r.Output(), pairs);
  }

  Value Lower(Lowering& b) const {
    const Corners x = CornersOf(Reshape(b.Input(0), {kRest, 1, 4}), 0, format);
    const Corners y = CornersOf(Reshape(b.Input(1), {kRest, 4}), 0, format);
    return Overlap(x, y);
  }
};

struct BoxDecode {
  std::array<double, 4> deviations = {1, 1, 1, 1};
  double clip = -1;
  BoxFormat format = BoxFormat::kCenter;

  void Declare(auto& s) {
    s.Op("_contrib_box_decode", "The corners of anchors that are moved by predicted offsets.");
    constexpr std::array kNames = {"std0", "std1", "std2", "std3"};
    for (size_t i = 0; i < 4; ++i) s.Attr(kNames[i], deviations[i], "Multiplies one offset.");
    s.Attr("clip", clip, "If positive, the greatest logarithm of a change in size.");
    s.Choice("format", format, {"corner", "center"}, "How the anchors are given.");
    s.Input("data").Input("anchors");
  }

  static void Relate(Relations& r) {
    const Dims data = r.Ranked(r.Input(), 3);
    r.Equal(data[2], 4, {"needs {1} numbers for each box, but gets {0}"});
    r.Equal(r.Input(1), {1, data[1], 4});
    r.Equal(r.Output(), data);
  }

  Value Lower(Lowering& b) const {
    Corners offsets = Corners::Of(b.Input(0) * Vector(b, deviations, b.OutputType()));
    if (clip > 0) {
      offsets.right = Minimum(offsets.right, clip);
      offsets.bottom = Minimum(offsets.bottom, clip);
    }
    return Moved(CornersOf(b.Input(1), 0, format), offsets).Rows();
  }
};

struct BoxEncode {
  static void Declare(auto& s) {
    s.Op("_contrib_box_encode", "The offsets from anchors to their matched boxes, and a mask.");
    s.Input("samples").Input("matches").Input("anchors").Input("refs").Input("means").Input("stds");
    s.NumberedOutputs(2);
  }

  static void Relate(Relations& r) {
    const Dims samples = r.Ranked(r.Input(0), 2);
    r.Equal(r.Input(1), samples);
    r.Equal(r.Input(3), {samples[0], r.Ranked(r.Input(3), 3)[1], 4});
    for (const Port port : {r.Input(4), r.Input(5)}) r.Equal(port, Dims{4});
    for (const Port port : {r.Input(2), r.Output(0), r.Output(1)}) {
      r.Equal(port, {samples[0], samples[1], 4});
    }
  }

  static std::vector<Value> Lower(Lowering& b) {
    const Value offsets =
        OffsetsBetween(Corners::Of(b.Input(2)), Corners::Of(TakeRows(b.Input(3), b.Input(1))));
    const Value mask =
        BroadcastTo(ExpandDims(Apply(kGreater, b.Input(0), 0.5), -1), offsets.shape());
    return {Where(mask, (offsets - b.Input(4)) / b.Input(5), 0), mask};
  }
};

}  // namespace

struct Boxes
    : OperatorList<MultiBoxPrior, MultiBoxDetection, BoxNms, BoxIou, BoxDecode, BoxEncode> {};

}  // namespace shapewright::mxnet

template struct shapewright::Family<shapewright::mxnet::Boxes>;
