#include <cmath>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/ops/family.h"
#include "core/ops/lowering.h"
#include "core/ops/mxnet/anchors.h"
#include "core/ops/shared/axes.h"
#include "core/primitives/matrices.h"

namespace shapewright::mxnet {
namespace {

using enum ScalarOp;

// Of matrices: each row's column and each column's row, or -1.
std::vector<Value> MatchBestFirst(Value merits, Value is_allowed, Dim most) {
  const Dim rows = merits.dim(-2);
  const Dim columns = merits.dim(-1);
  const Dims lists = {Product(merits.shape().slice(0, merits.rank() - 2)), rows * columns};
  const Value order = ArgSort(Reshape(merits, lists), 1, true);
  const Value takes_part = TakeAlong(Reshape(is_allowed, lists), order, 1, IndexMode::kClip);
  const Value pairs =
      Columns({Where(takes_part, order / columns, -1), Apply(kMod, order, columns) + rows});
  const Value limit = BroadcastTo(merits.builder().Size(most, DType::kFloat64), {lists[0], 1, 1});
  const std::vector<Value> partners =
      RunRoutine(RoutineOp::kMatch, {pairs, limit}, {{rows}, {columns}});
  return {Maximum(partners[0] - rows, -1), partners[1]};
}

struct MultiBoxTarget {
  double overlap_threshold = 0.5;
  double ignore_label = -1;
  double negative_mining_ratio = -1;
  double negative_mining_thresh = 0.5;
  int64_t minimum_negative_samples = 0;
  Floats variances = {0.1, 0.1, 0.2, 0.2};

  void Declare(auto& s) {
    s.Op("_contrib_MultiBoxTarget", "The offsets and the class that each anchor should predict.");
    s.Attr("overlap_threshold", overlap_threshold, "The overlap above which an anchor matches.");
    s.Attr("ignore_label", ignore_label, "The class of anchors that do not count.");
    s.Attr("negative_mining_ratio", negative_mining_ratio, "Negatives per positive; all if -1.");
    s.Attr("negative_mining_thresh", negative_mining_thresh, "A negative overlaps less than this.");
    s.Attr("minimum_negative_samples", minimum_negative_samples, "Unused, as on MXNet's CPU.");
    s.Attr("variances", variances, "Divide the four offsets.");
    s.Check(variances.size() == 4, "needs four `variances`");
    s.Input("anchor").Input("label").Input("cls_pred");
    s.Outputs({"loc_target", "loc_mask", "cls_target"});
  }

  static void Relate(Relations& r) {
    const auto [batch, anchors] = RelateAnchors(r, r.Input(0), r.Input(2));
    const Dims label = r.Ranked(r.Input(1), 3);
    r.Equal(batch, label[0], {"gets {0} samples, but labels for {1}"});
    r.AtLeast(label[2], 5, {"needs at least {1} numbers in each label, but gets {0}"});
    r.Equal(r.Output(0), {batch, 4 * anchors});
    r.Equal(r.Output(1), r.Output(0));
    r.Equal(r.Output(2), {batch, anchors});
  }

  // Of the anchors that match no label, those that count as background.
  Value Negatives(Value scores, Value is_positive, Value best_overlap) const {
    if (negative_mining_ratio <= 0) return 1 - is_positive;
    const Value may_count = (1 - is_positive) * Apply(kLess, best_overlap, negative_mining_thresh);
    const Value background = Reshape(Slice(Softmax(scores, 1), 1, 0, 1), may_count.shape());
    const Value hardest_first = ArgSort(Where(may_count, background, INFINITY), 1, false);
    const Value wanted = Reduce(ReduceOp::kSum, is_positive, {1}) * negative_mining_ratio;
    const Value places = Cast(ArgSort(hardest_first, 1, false), wanted.dtype());
    return may_count * Apply(kLessEqual, places + 1, wanted);
  }

  // Each label first takes the anchor that suits it best; any other anchor takes its best label.
  std::vector<Value> Lower(Lowering& b) const {
    const DType dtype = WidenedType(b.OutputType());
    const Value anchors = Cast(b.Input(0), dtype);
    const Value labels = Cast(b.Input(1), dtype);
    const Dims shape = b.OutputShape(2);
    const Value is_label = Apply(kEqual, CumulativeSum(Apply(kEqual, Column(labels, 0), -1), 1), 0);
    const Value overlaps = Where(
        ExpandDims(is_label, 1),
        Overlap(Corners::Of(ExpandDims(anchors, 2)), Corners::Of(ExpandDims(labels, 1), 1)), -1);
    const Value chosen =
        Cast(MatchBestFirst(overlaps, Apply(kGreater, overlaps, 1e-6), labels.dim(1))[0], dtype);
    const Value is_chosen = Apply(kGreaterEqual, chosen, 0);
    const Value best_overlap = Reshape(Reduce(ReduceOp::kMax, overlaps, {2}), shape);
    const Value best = Cast(Reshape(Reduce(ReduceOp::kArgMax, overlaps, {2}), shape), dtype);
    const Value is_positive =
        overlap_threshold > 0 ? Maximum(is_chosen, Apply(kGreater, best_overlap, overlap_threshold))
                              : is_chosen;
    const Value is_negative =
        Slice(is_label, 1, 0, 1) * Negatives(Cast(b.Input(2), dtype), is_positive, best_overlap);
    const Value matched = TakeRows(labels, Where(is_chosen, chosen, best));
    const Value offsets =
        OffsetsBetween(Corners::Of(anchors), Corners::Of(matched, 1)) / Vector(b, variances, dtype);
    const Value mask = BroadcastTo(ExpandDims(is_positive, 2), offsets.shape());
    return {Where(mask, offsets, 0), mask,
            Where(is_positive, Column(matched, 0) + 1, Where(is_negative, 0, ignore_label))};
  }
};

struct BipartiteMatching {
  bool is_ascend = false;
  double threshold = 0;
  int64_t topk = -1;

  void Declare(auto& s) {
    s.Op("_contrib_bipartite_matching",
         "Greedily pairs rows with columns; -1 where there is none.");
    s.Attr("is_ascend", is_ascend, "Lower scores are better.");
    s.Attr("threshold", threshold, "Worse scores are never paired.").Required();
    s.Attr("topk", topk, "The most pairs; no limit if -1.");
    s.Input("data").NumberedOutputs(2);
  }

  static void Relate(Relations& r) {
    r.SameRank(r.Output(0), r.Output(1));
    const std::optional<Dims> data = ShapeRankedLike(r, r.Input(), r.Output(), 1);
    if (!data) return;
    NeedAxes(r, *data, 2);
    r.Equal(r.Output(0), Without(*data, data->size() - 1));
    r.Equal(r.Output(1), Without(*data, data->size() - 2));
  }

  std::vector<Value> Lower(Lowering& b) const {
    const Value scores = Cast(b.Input(), WidenedType(b.Input().dtype()));
    const Value merits = is_ascend ? -scores : scores;
    // MXNet stops only once it has more than `topk`.
    const Dim most = topk > 0 ? Min(topk, scores.dim(-1)) + 1 : scores.dim(-1);
    return MatchBestFirst(merits, Apply(kGreater, merits, is_ascend ? -threshold : threshold),
                          most);
  }
};

}  // namespace

struct Matchings : OperatorList<MultiBoxTarget, BipartiteMatching> {};

}  // namespace shapewright::mxnet

template struct shapewright::Family<shapewright::mxnet::Matchings>;
