#include "core/ops/mxnet/reshape_target.h"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>

#include "core/ops/shared/axes.h"
#include "core/ops/shared/count.h"

namespace shapewright::mxnet {
namespace {

bool IsSize(Dim entry) { return !entry.is_constant() || entry.value() >= 0; }

Dims ReversedIf(bool reverse, Dims dims) {
  if (reverse) std::ranges::reverse(dims);
  return dims;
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
      } else if (entry == kDropOne) {
        r_.Equal(Take(), 1, {"can drop a dim with -3 only if it is 1, but it is {0}"});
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

// States what the target says by itself. Only kCopyRest ties the data's rank to the output's.
void RelateOpenData(Relations& r, const Dims& target, bool reverse) {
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
      if (entry != kDropOne) output.push_back(IsSize(entry) ? entry : r.Unknown());
    }
  }
  if (!consumed_before_rest) {
    r.Equal(r.Output(), ReversedIf(reverse, output));
  } else if (const std::optional<int> rank = r.RankOf(r.Output()); rank > CountAxes(output)) {
    r.Rank(r.Input(), *consumed_before_rest + *rank - CountAxes(output));
  }
}

}  // namespace

void ReshapeTarget::Check(Declaration& s, const char* bad_split) const {
  const Dims target = ReversedIf(reverse, entries);
  int inferred = 0;
  for (size_t i = 0; i < target.size(); ++i) {
    if (target[i] == kInfer) ++inferred;
    if (target[i] != kSplit) continue;
    const bool splits =
        i + 2 < target.size() &&
        ((IsSize(target[i + 1]) && (IsSize(target[i + 2]) || target[i + 2] == kInfer)) ||
         (target[i + 1] == kInfer && IsSize(target[i + 2])));
    s.Check(splits, bad_split);
    i += 2;
  }
  s.Check(inferred <= 1, "can infer only one size, but its target shape leaves several open");
}

void ReshapeTarget::Relate(Relations& r) const {
  const Dims target = ReversedIf(reverse, entries);
  std::optional<Dims> data = r.ShapeOf(r.Input());
  if (!data) {
    RelateOpenData(r, target, reverse);
    data = r.ShapeOf(r.Input());
    if (!data) return;
  }
  const Dims read = ReversedIf(reverse, *data);
  r.Equal(r.Output(), ReversedIf(reverse, TargetReader(r, read).Read(target)));
}

void KeepCount(Relations& r, const Dims& before, const Dims& after) {
  // With named sizes, the counts in the message may lack the factors that both sides share.
  const char* const text =
      AllConstant(before)
          ? "must keep the number of elements, but gets {0} and would give {1}"
          : "must keep the number of elements, but would give {1} for every {0} that it gets";
  EqualCounts(r, before, after, {text, -1, "count-mismatch"});
}

}  // namespace shapewright::mxnet
