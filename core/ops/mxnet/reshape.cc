#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "core/ops/family.h"
#include "core/ops/lowering.h"
#include "core/ops/mxnet/scalars.h"
#include "core/ops/shared/axes.h"
#include "core/ops/shared/count.h"

namespace shapewright::mxnet {
namespace {

// What the entries of a reshape's target mean, besides sizes.
constexpr Dim kCopy = 0;
constexpr Dim kInfer = -1;
constexpr Dim kCopyRest = -2;
constexpr Dim kMerge = -3;
constexpr Dim kSplit = -4;

void KeepCount(Relations& r, const Dims& before, const Dims& after) {
  // With named sizes, the counts in the message may lack the factors that both sides share.
  const char* const text =
      AllConstant(before)
          ? "must keep the number of elements, but gets {0} and would give {1}"
          : "must keep the number of elements, but would give {1} for every {0} that it gets";
  EqualCounts(r, before, after, {text, -1, "count-mismatch"});
}

bool IsSize(Dim entry) { return !entry.is_constant() || entry.value() > 0; }

Dims ReversedIf(bool reverse, Dims dims) {
  if (reverse) std::ranges::reverse(dims);
  return dims;
}

void CheckTarget(Declaration& s, const Dims& target) {
  int inferred = 0;
  for (size_t i = 0; i < target.size(); ++i) {
    if (target[i] == kInfer) ++inferred;
    if (target[i] != kSplit) continue;
    const bool splits =
        i + 2 < target.size() &&
        ((IsSize(target[i + 1]) && (IsSize(target[i + 2]) || target[i + 2] == kInfer)) ||
         (target[i + 1] == kInfer && IsSize(target[i + 2])));
    s.Check(splits, "needs two sizes to go with each -4 in `shape`, of which one may be -1");
    i += 2;
  }
  s.Check(inferred <= 1, "can infer only one size, but its target shape leaves several open");
}

// Reads a target shape from left to right, while a cursor walks the dims of the data.
class TargetReader {
 public:
  TargetReader(Relations& r, const Dims& data) : r_(r), data_(data) {}

  Dims Read(const Dims& target) {
    std::optional<size_t> inferred;
    for (size_t i = 0; i < target.size(); ++i) {
      const Dim entry = target[i];
      if (entry == kCopy) {
        output_.push_back(Take());
      } else if (entry == kCopyRest) {
        while (cursor_ < data_.size()) output_.push_back(Take());
      } else if (entry == kMerge) {
        const Dim first = Take();
        output_.push_back(first * Take());
      } else if (entry == kSplit) {
        Split(Take(), target[i + 1], target[i + 2]);
        i += 2;
      } else {
        if (entry == kInfer) {
          inferred = output_.size();
        } else {
          factors_.push_back(entry);
        }
        output_.push_back(entry);
        ++cursor_;
      }
    }
    if (inferred) {
      output_[*inferred] = RemainingCount(
          r_, data_, factors_,
          {"cannot fill in its -1: {0} elements do not divide by {1}", -1, "count-mismatch"});
    } else {
      KeepCount(r_, data_, factors_);
    }
    return output_;
  }

 private:
  Dim Take() {
    if (cursor_ >= data_.size()) {
      r_.Reject("has a target shape that reads more than the " + std::to_string(data_.size()) +
                " axes of its data");
    }
    factors_.push_back(data_[cursor_]);
    return data_[cursor_++];
  }

  void Split(Dim whole, Dim first, Dim second) {
    constexpr Reason kDivides = {"cannot split a dim of {0} by {1}"};
    if (first == kInfer) {
      first = r_.Quotient(whole, second, kDivides);
    } else if (second == kInfer) {
      second = r_.Quotient(whole, first, kDivides);
    } else {
      r_.Equal(whole, first * second, {"splits a dim of {0} into two whose product is {1}"});
    }
    output_.append(Dims{first, second});
  }

  Relations& r_;
  const Dims& data_;
  size_t cursor_ = 0;
  Dims output_;
  Dims factors_;  // Of the output's count, but for the -1, and unmultiplied so that they cancel.
};

struct Reshaping {
  Dims shape;
  bool reverse = false;
  Dims target_shape;
  bool keep_highest = false;

  void Declare(auto& s) {
    s.Op("Reshape", "The same elements under another shape.").Alias({"reshape"});
    s.Attr("shape", shape,
           "Sizes and codes: 0 copies a dim, -1 takes what is left, -2 copies the remaining dims, "
           "-3 merges two, and -4 splits one into the next two entries.")
        .AtLeast(-4);
    s.Attr("reverse", reverse, "Read the data's dims and `shape` from the right.");
    s.Attr("target_shape", target_shape, "Sizes, where 0 takes what is left; used without `shape`.")
        .AtLeast(0);
    s.Attr("keep_highest", keep_highest, "With target_shape, copy the first dim.");
    CheckTarget(s, Target());
    s.Input("data");
  }

  bool IsReversed() const { return reverse && !shape.empty(); }

  // In the order in which it is read.
  Dims Target() const {
    if (!shape.empty()) return ReversedIf(reverse, shape);
    Dims target = target_shape;
    std::ranges::replace(target, Dim(0), kInfer);
    if (keep_highest && !target.empty()) target[0] = kCopy;
    return target;
  }

  // States what the target says by itself. Only a -2 ties the data's rank to the output's.
  void RelateOpenData(Relations& r, const Dims& target) const {
    Dims output;
    int consumed = 0;
    std::optional<int> consumed_before_rest;
    for (const Dim entry : target) {
      if (entry == kCopyRest) {
        if (!consumed_before_rest) consumed_before_rest = consumed;
      } else if (entry == kSplit) {
        --consumed;  // The next two entries share one dim.
      } else {
        consumed += entry == kMerge ? 2 : 1;
        output.push_back(IsSize(entry) ? entry : r.Unknown());
      }
    }
    if (!consumed_before_rest) {
      r.Equal(r.Output(), ReversedIf(IsReversed(), output));
    } else if (const std::optional<int> rank = r.RankOf(r.Output()); rank > CountAxes(output)) {
      r.Rank(r.Input(), *consumed_before_rest + *rank - CountAxes(output));
    }
  }

  void Relate(Relations& r) const {
    const Dims target = Target();
    std::optional<Dims> data = r.ShapeOf(r.Input());
    if (target.empty()) {
      if (r.shape_mode() == ShapeMode::kNumpy) r.Rank(r.Output(), 0);
      const std::optional<Dims> output = r.ShapeOf(r.Output());
      if (data && output) KeepCount(r, *data, *output);
      return;
    }
    if (!data) {
      RelateOpenData(r, target);
      data = r.ShapeOf(r.Input());
      if (!data) return;
    }
    const Dims read = ReversedIf(IsReversed(), *data);
    r.Equal(r.Output(), ReversedIf(IsReversed(), TargetReader(r, read).Read(target)));
  }

  static Value Lower(Lowering& b) { return b.Input(); }
};

struct ReshapeLike {
  std::optional<int64_t> lhs_begin;
  std::optional<int64_t> lhs_end;
  std::optional<int64_t> rhs_begin;
  std::optional<int64_t> rhs_end;

  void Declare(auto& s) {
    s.Op("reshape_like", "The elements of lhs, with some or all of its dims replaced by rhs's.");
    s.Attr("lhs_begin", lhs_begin, "The first axis of lhs to replace.");
    s.Attr("lhs_end", lhs_end, "The axis of lhs after the last to replace.");
    s.Attr("rhs_begin", rhs_begin, "The first axis of rhs to use.");
    s.Attr("rhs_end", rhs_end, "The axis of rhs after the last to use.");
    s.Input("lhs").Input("rhs");
  }

  static std::pair<size_t, size_t> AxesBetween(Relations& r, std::optional<int64_t> begin,
                                               std::optional<int64_t> end, const Dims& shape) {
    const int rank = CountAxes(shape);
    const int first = begin ? r.Axis(*begin, rank) : 0;
    const int last = !end || end == rank ? rank : r.Axis(*end, rank);
    if (first >= last && (begin || end)) r.Reject("selects no axes of " + ToString(shape));
    return {first, last};
  }

  void Relate(Relations& r) const {
    if (!lhs_begin && !lhs_end && !rhs_begin && !rhs_end) r.Equal(r.Output(), r.Input(1));
    const std::optional<Dims> lhs = r.ShapeOf(r.Input(0));
    const std::optional<Dims> rhs = r.ShapeOf(r.Input(1));
    if (!lhs || !rhs) return;
    const auto [from, to] = AxesBetween(r, lhs_begin, lhs_end, *lhs);
    const auto [first, last] = AxesBetween(r, rhs_begin, rhs_end, *rhs);
    const Dims replacement = rhs->slice(first, last);
    KeepCount(r, lhs->slice(from, to), replacement);
    r.Equal(r.Output(), Joined(Joined(lhs->slice(0, from), replacement), lhs->slice(to)));
  }

  static void RelateTypes(TypeRelations& t) { t.Same(t.Output(), t.Input()); }
  static Value Lower(Lowering& b) { return b.Input(); }
};

struct Flatten {
  static void Declare(auto& s) {
    s.Op("Flatten", "Merges every axis after the first.").Alias({"flatten"});
    s.Input("data");
  }

  static void Relate(Relations& r) {
    const std::optional<Dims> data = r.ShapeOf(r.Input());
    if (!data) {
      r.Rank(r.Output(), 2);
      return;
    }
    NeedAxes(r, *data, 1);
    r.Equal(r.Output(), {data->front(), Product(data->slice(1))});
  }

  static Value Lower(Lowering& b) { return b.Input(); }
};

struct AxisInsertion {
  int64_t axis = 0;

  void Declare(auto& s) {
    s.Op("expand_dims", "Inserts an axis of size 1.");
    s.Attr("axis", axis, "Its position in the output.").Required();
    s.Input("data");
  }

  void Relate(Relations& r) const {
    std::optional<Dims> shape = ShapeRankedLike(r, r.Input(), r.Output(), -1);
    if (!shape) return;
    shape->insert(shape->begin() + r.Axis(axis, CountAxes(*shape) + 1), 1);
    r.Equal(r.Output(), *shape);
  }

  static Value Lower(Lowering& b) { return b.Input(); }
};

struct Squeeze {
  std::optional<Ints> axes;

  void Declare(auto& s) {
    s.Op("squeeze", "Removes axes of size 1.");
    s.Attr("axis", axes, "The axes to remove; all of size 1 if None.");
    s.Input("data");
  }

  void RelateListed(Relations& r, const Ints& listed) const {
    const std::optional<Dims> data =
        ShapeBeforeDropping(r, r.Input(), r.Output(), static_cast<int>(listed.size()));
    if (!data) return;
    const AxisSet removed = DistinctAxes(r, listed, *data);
    Dims kept;
    for (int axis = 0; axis < CountAxes(*data); ++axis) {
      if (removed.Has(axis)) {
        r.Equal((*data)[axis], 1, {"can remove axis {2} only if it is 1, but it is {0}", axis});
      } else {
        kept.push_back((*data)[axis]);
      }
    }
    r.Equal(r.Output(), AsMxnetShape(kept));
  }

  // The output's rank stays open for as long as some dim may or may not be 1.
  static void RelateUnlisted(Relations& r) {
    const std::optional<Dims> data = r.ShapeOf(r.Input());
    if (!data) return;
    Dims kept;
    bool decided = true;
    for (const Dim dim : *data) {
      const std::optional<bool> is_one = r.IsEqual(dim, 1);
      if (is_one != true) kept.push_back(dim);
      decided = decided && is_one.has_value();
    }
    if (!decided && kept.size() > 1) {
      const std::optional<Dims> output = r.ShapeOf(r.Output());
      if (!output) return;
      KeepCount(r, kept, *output);
      if (output->size() != kept.size()) return;
      for (const Dim dim : kept) r.AtLeast(dim, 2, {"would remove a dim of {0} that must stay"});
    }
    r.Equal(r.Output(), AsMxnetShape(kept));
  }

  void Relate(Relations& r) const { axes ? RelateListed(r, *axes) : RelateUnlisted(r); }
  static Value Lower(Lowering& b) { return b.Input(); }
};

}  // namespace

struct Reshapes : OperatorList<Reshaping, ReshapeLike, Flatten, AxisInsertion, Squeeze> {};

}  // namespace shapewright::mxnet

template struct shapewright::Family<shapewright::mxnet::Reshapes>;
