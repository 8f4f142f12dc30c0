#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/ops/family.h"
#include "core/ops/lowering.h"
#include "core/ops/mxnet/reshape_target.h"
#include "core/ops/mxnet/scalars.h"
#include "core/ops/shared/axes.h"

namespace shapewright::mxnet {
namespace {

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
    Target().Check(s, "needs two sizes to go with each -4 in `shape`, of which one may be -1");
    s.Input("data");
  }

  ReshapeTarget Target() const {
    if (shape.empty()) {
      Dims entries = target_shape;
      std::ranges::replace(entries, Dim(0), kInfer);
      if (keep_highest && !entries.empty()) entries[0] = kCopy;
      return {entries};
    }
    constexpr std::array kCodes = {kCopy, kInfer, kCopyRest, kMerge, kSplit};  // For 0 to -4.
    Dims entries = shape;
    for (Dim& entry : entries) {
      if (entry.is_constant() && entry.value() <= 0) entry = kCodes[-entry.value()];
    }
    return {entries, reverse};
  }

  void Relate(Relations& r) const {
    const ReshapeTarget target = Target();
    if (!target.entries.empty() || r.shape_mode() == ShapeMode::kNumpy) {
      target.Relate(r);
      return;
    }
    const std::optional<Dims> data = r.ShapeOf(r.Input());
    const std::optional<Dims> output = r.ShapeOf(r.Output());
    if (data && output) KeepCount(r, *data, *output);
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
  bool numpy = false;
  std::optional<Ints> axes{};

  static std::vector<Squeeze> Variants() { return {{}, {true}}; }

  void Declare(auto& s) {
    s.Op(numpy ? "_np_squeeze" : "squeeze", "Removes axes of size 1.");
    s.Attr("axis", axes, "The axes to remove; all of size 1 if None.");
    s.Input(numpy ? "a" : "data");
  }

  void RelateKept(Relations& r, const Dims& kept) const {
    r.Equal(r.Output(), numpy ? kept : AsMxnetShape(kept));
  }

  void RelateListed(Relations& r, const Ints& listed) const {
    // A scalar output may come from a scalar.
    if (!r.RankOf(r.Input()) && r.RankOf(r.Output()) == 0) return;
    const std::optional<Dims> data =
        ShapeBeforeDropping(r, r.Input(), r.Output(), static_cast<int>(listed.size()));
    if (!data) return;
    // NumPy lets a scalar's one element pass for an axis.
    if (data->empty() && (listed == Ints{0} || listed == Ints{-1})) {
      RelateKept(r, {});
      return;
    }
    const AxisSet removed = DistinctAxes(r, listed, *data);
    Dims kept;
    for (int axis = 0; axis < CountAxes(*data); ++axis) {
      if (removed.Has(axis)) {
        r.Equal((*data)[axis], 1, {"can remove axis {2} only if it is 1, but it is {0}", axis});
      } else {
        kept.push_back((*data)[axis]);
      }
    }
    RelateKept(r, kept);
  }

  // The output's rank stays open for as long as some dim may or may not be 1.
  void RelateUnlisted(Relations& r) const {
    const std::optional<Dims> data = r.ShapeOf(r.Input());
    if (!data) return;
    Dims kept;
    bool decided = true;
    for (const Dim dim : *data) {
      const std::optional<bool> is_one = r.IsEqual(dim, 1);
      if (is_one != true) kept.push_back(dim);
      decided = decided && is_one.has_value();
    }
    if (!decided && (numpy || kept.size() > 1)) {
      const std::optional<Dims> output = r.ShapeOf(r.Output());
      if (!output) return;
      KeepCount(r, kept, *output);
      if (output->size() != kept.size()) return;
      for (const Dim dim : kept) {
        if (r.IsAtLeast(dim, 1) != true) continue;  // An empty axis stays too.
        r.AtLeast(dim, 2, {"would remove a dim of {0} that must stay"});
      }
    }
    RelateKept(r, kept);
  }

  void Relate(Relations& r) const { axes ? RelateListed(r, *axes) : RelateUnlisted(r); }
  static Value Lower(Lowering& b) { return b.Input(); }
};

}  // namespace

struct Reshapes : OperatorList<Reshaping, ReshapeLike, Flatten, AxisInsertion, Squeeze> {};

}  // namespace shapewright::mxnet

template struct shapewright::Family<shapewright::mxnet::Reshapes>;
