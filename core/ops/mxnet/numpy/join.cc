#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/ops/family.h"
#include "core/ops/lowering.h"
#include "core/ops/mxnet/input_list.h"
#include "core/ops/mxnet/variants.h"
#include "core/ops/shared/axes.h"
#include "core/ops/shared/broadcast.h"
#include "core/ops/shared/concat.h"

namespace shapewright::mxnet {
namespace {

struct Concatenation {
  std::optional<int64_t> axis = 0;

  void Declare(auto& s) {
    s.Op("_npi_concatenate", "Joins the inputs along an axis.");
    DeclareInputList(s, "num_args", "data0");
    s.Attr("axis", axis, "The axis to join along; all elements as vectors if None.");
    s.Outputs({"out"});
  }

  void Relate(Relations& r) const {
    if (axis) {
      RelateConcat(r, *axis);
      return;
    }
    r.Rank(r.Output(), 1);
    Dims whole = {0};
    for (int i = 0; i < r.input_count(); ++i) {
      const std::optional<Dims> part = r.ShapeOf(r.Input(i));
      if (!part) return;
      AppendPart(r, whole, {Product(*part)}, 0);
    }
    r.Equal(r.Output(), whole);
  }

  Value Lower(Lowering& b) const {
    std::vector<Value> parts = b.Inputs();
    if (!axis) std::ranges::transform(parts, parts.begin(), Ravel);
    return Concat(parts, axis.value_or(0));
  }
};

// How axes of size 1 bring a shape up to a rank.
struct Promotion {
  int rank = 1;
  bool as_column = false;  // A vector becomes a column rather than a row.

  Dims Of(const Dims& shape) const {
    if (CountAxes(shape) >= rank) return shape;
    Dims promoted = WithLeadingOnes(shape, as_column ? 1 : std::min(rank, 2));
    promoted.resize(rank, 1);
    return promoted;
  }

  // The input's shape once promoted. Only an output with more axes than that tells its rank.
  std::optional<Dims> OfInput(Relations& r, Port input, Port output) const {
    if (!r.RankOf(input) && r.RankOf(output) > rank) r.SameRank(input, output);
    const std::optional<Dims> shape = r.ShapeOf(input);
    return shape ? std::optional(Of(*shape)) : std::nullopt;
  }
};

struct StackForm {
  Names names;
  Promotion promotion;
  int axis;             // Or the last, if there are fewer.
  bool is_like_concat;  // In the names of its ports, and in a `dim` that it takes and never reads.
  const char* doc;
};

constexpr StackForm kStackForms[] = {
    {{"_npi_vstack"}, {2}, 0, false, "Joins the inputs along axis 0, with vectors as rows."},
    {{"_npi_hstack"}, {1}, 1, true, "Joins the inputs along axis 1, or vectors end to end."},
    {{"_npi_dstack"}, {3}, 2, true, "Joins the inputs along axis 2, with matrices as layers."},
    {{"_npi_column_stack"}, {2, true}, 1, false, "Joins along axis 1, with vectors as columns."},
};

struct PromotedStack : RowOf<kStackForms> {
  static std::vector<PromotedStack> Variants() { return OnePerRow<PromotedStack>(); }

  void Declare(auto& s) const {
    DeclareRow(s);
    if (!Get<&Row::is_like_concat>()) {
      s.VariadicInputs();
      return;
    }
    DeclareInputList(s, "num_args", "data0");
    s.Ignore({"dim"});
    s.Outputs({"out"});
  }

  int JoinedAxis(int rank) const { return std::min(Get<&Row::axis>(), rank - 1); }

  void Relate(Relations& r) const {
    std::optional<Dims> whole;
    bool is_complete = true;
    for (int i = 0; i < r.input_count(); ++i) {
      const std::optional<Dims> part = Get<&Row::promotion>().OfInput(r, r.Input(i), r.Output());
      if (!part) {
        is_complete = false;
      } else if (!whole) {
        whole = part;
        r.Rank(r.Output(), CountAxes(*whole));
      } else if (part->size() != whole->size()) {
        r.Reject("cannot join " + ToString(*whole) + " and " + ToString(*part));
      } else {
        AppendPart(r, *whole, *part, JoinedAxis(CountAxes(*part)));
      }
    }
    if (!whole) return;
    if (!is_complete) (*whole)[JoinedAxis(CountAxes(*whole))] = r.Unknown();
    r.Equal(r.Output(), *whole);
  }

  Value Lower(Lowering& b) const {
    std::vector<Value> parts = b.Inputs();
    for (Value& part : parts) part = Reshape(part, Get<&Row::promotion>().Of(part.shape()));
    return Concat(parts, JoinedAxis(parts[0].rank()));
  }
};

struct LeastRank {
  const char* name = nullptr;
  Promotion promotion{};

  static std::vector<LeastRank> Variants() {
    return {{"_np_atleast_1d", {1}}, {"_np_atleast_2d", {2}}, {"_np_atleast_3d", {3}}};
  }

  void Declare(auto& s) const {
    s.Op(name, "Each input, with axes of size 1 added where it has too few.");
    if (const int64_t count = DeclareInputList(s, "num_args", "ary0"); count > 1)
      s.NumberedOutputs(count);
  }

  void Relate(Relations& r) const {
    for (int i = 0; i < r.input_count(); ++i) {
      if (const std::optional<Dims> shape = promotion.OfInput(r, r.Input(i), r.Output(i))) {
        r.Equal(r.Output(i), *shape);
      }
    }
  }

  static std::vector<Value> Lower(Lowering& b) { return b.Inputs(); }
};

}  // namespace

struct NumpyJoins : OperatorList<Concatenation, PromotedStack, LeastRank> {};

}  // namespace shapewright::mxnet

template struct shapewright::Family<shapewright::mxnet::NumpyJoins>;
