#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/ops/family.h"
#include "core/ops/lowering.h"
#include "core/ops/mxnet/coordinates.h"
#include "core/ops/mxnet/scalars.h"
#include "core/ops/shared/axes.h"
#include "core/ops/shared/count.h"
#include "core/ops/shared/diagonal.h"

namespace shapewright::mxnet {
namespace {

// Indices may have any dtype.
struct TypedLikeData {
  static void RelateTypes(TypeRelations& t) { t.Same(t.Output(), t.Input()); }
};

// States that the output is the first input with one more axis at its end.
void RelateAppendedAxis(Relations& r, Dim size) {
  if (std::optional<Dims> shape = ShapeRankedLike(r, r.Input(), r.Output(), -1)) {
    shape->push_back(size);
    r.Equal(r.Output(), *shape);
  }
}

struct Embedding {
  const char* name = "Embedding";
  Dim input_dim{};
  Dim output_dim{};
  DType dtype = DType::kFloat32;

  static std::vector<Embedding> Variants() { return {{}, {"_contrib_SparseEmbedding"}}; }

  void Declare(auto& s) {
    s.Op(name, "Looks up a learned vector for each index, which is clipped to the table.");
    s.Attr("input_dim", input_dim, "Rows of the table.").Required().AtLeast(1);
    s.Attr("output_dim", output_dim, "The length of a vector.").Required().AtLeast(1);
    s.Attr("dtype", dtype, "The table's dtype, unless something else settles it.");
    s.Ignore({"sparse_grad"});
    s.Input("data", Typical::kIndex).Learned("weight");
  }

  void Relate(Relations& r) const {
    r.Equal(r.Input(1), {input_dim, output_dim});
    RelateAppendedAxis(r, output_dim);
  }

  void RelateTypes(TypeRelations& t) const {
    t.Same(t.Output(), t.Input(1));
    t.Default(t.Output(), dtype);
  }

  static Value Lower(Lowering& b) { return Take(b.Input(1), b.Input(0), 0, IndexMode::kClip); }
};

struct Taking : TypedLikeData {
  enum class Mode : uint8_t { kClip, kWrap, kRaise };

  int64_t axis = 0;
  Mode mode = Mode::kClip;

  void Declare(auto& s) {
    s.Op("take", "Selects positions along an axis, which the axes of the indices replace.");
    s.Attr("axis", axis, "The axis to select along.");
    s.Choice("mode", mode, {"clip", "wrap", "raise"},
             "What an index outside the axis does; raise is run as wrap.");
    s.Input("a").Input("indices", Typical::kIndex);
  }

  void Relate(Relations& r) const {
    std::optional<Dims> data = r.ShapeOf(r.Input(0));
    std::optional<Dims> indices = r.ShapeOf(r.Input(1));
    if (data && !indices)
      indices = ShapeRankedLike(r, r.Input(1), r.Output(), 1 - CountAxes(*data));
    if (indices && !data)
      data = ShapeRankedLike(r, r.Input(0), r.Output(), 1 - CountAxes(*indices));
    if (!data || !indices) return;
    const size_t along = AxisOf(r, axis, *data);
    r.Equal(r.Output(), Joined(Joined(data->slice(0, along), *indices), data->slice(along + 1)));
  }

  Value Lower(Lowering& b) const {
    return Take(b.Input(0), b.Input(1), axis,
                mode == Mode::kClip ? IndexMode::kClip : IndexMode::kWrap);
  }
};

Value PickAlong(Lowering& b, int64_t axis, IndexMode mode) {
  Dims lined_up = b.Input().shape();
  lined_up[CheckedAxis(axis, b.Input().rank())] = 1;
  return TakeAlong(b.Input(), Reshape(b.Input(1), lined_up), axis, mode);
}

struct Pick : TypedLikeData {
  std::optional<int64_t> axis = -1;
  bool keepdims = false;
  IndexMode mode = IndexMode::kClip;

  void Declare(auto& s) {
    s.Op("pick", "Selects one element along an axis for each position on the others.")
        .Alias({"choose_element_0index"});
    s.Attr("axis", axis, "The axis to select along.");
    s.Attr("keepdims", keepdims, "Leave that axis with a size of 1.");
    s.Choice("mode", mode, {"clip", "wrap"}, "What an index outside the axis does.");
    s.Check(axis.has_value(), "needs an `axis`");
    s.Input("data").Input("index", Typical::kIndex);
  }

  void Relate(Relations& r) const {
    std::optional<Dims> kept = ShapeBeforeDropping(r, r.Input(), r.Output(), keepdims ? 0 : 1);
    if (!kept) return;
    const int along = AxisOf(r, axis.value_or(-1), *kept);
    (*kept)[along] = 1;
    const Dims dropped = AsMxnetShape(Without(*kept, along));
    if (kept->size() > 1) {
      r.OneOf(r.Input(1), {dropped, *kept});
    } else {
      r.shape_mode() == ShapeMode::kNumpy ? r.OneOf(r.Input(1), {dropped, Dims()})
                                          : r.Equal(r.Input(1), dropped);
    }
    r.Equal(r.Output(), keepdims ? *kept : dropped);
  }

  Value Lower(Lowering& b) const { return PickAlong(b, axis.value_or(-1), mode); }
};

struct BatchTake {
  static void Declare(auto& s) {
    s.Op("batch_take", "Selects one element of each row.");
    s.Input("a").Input("indices", Typical::kIndex);
  }

  static void Relate(Relations& r) {
    r.Equal(r.Output(), r.Input(1));
    const std::optional<Dims> data = r.ShapeOf(r.Input(0));
    const std::optional<Dims> indices = r.ShapeOf(r.Input(1));
    if (data) NeedAxes(r, *data, 2);
    if (!data || !indices) return;
    EqualCounts(r, Without(*data, data->size() - 1), *indices, {"has {0} rows, but {1} indices"});
  }

  static void RelateTypes(TypeRelations& t) {
    t.Same(t.Output(), t.Input());
    t.Is(t.Input(1), DType::kInt32);
  }

  static Value Lower(Lowering& b) { return PickAlong(b, -1, IndexMode::kClip); }
};

struct OneHot {
  Dim depth;
  double on_value = 1;
  double off_value = 0;
  DType dtype = DType::kFloat32;

  void Declare(auto& s) {
    s.Op("one_hot", "Turns each index into a vector that marks its position.");
    s.Attr("depth", depth, "The length of a vector.").Required().AtLeast(0);
    s.Attr("on_value", on_value, "The mark.");
    s.Attr("off_value", off_value, "What the other positions hold.");
    s.Attr("dtype", dtype, "The output's dtype.");
    s.Input("indices", Typical::kIndex);
  }

  void Relate(Relations& r) const { RelateAppendedAxis(r, depth); }
  void RelateTypes(TypeRelations& t) const { t.Is(t.Output(), dtype); }

  Value Lower(Lowering& b) const {
    const Value marked = Apply(ScalarOp::kEqual, ExpandDims(Cast(b.Input(), DType::kInt64), -1),
                               b.Iota(depth, DType::kInt64));
    return Where(marked, b.Constant(on_value, dtype), off_value);
  }
};

struct GatherNd : TypedLikeData {
  static void Declare(auto& s) {
    s.Op("gather_nd", "Selects slices by coordinates, which lie along axis 0 of the indices.");
    s.Input("data").Input("indices", Typical::kIndex);
  }

  static void Relate(Relations& r) { RelateCoordinates(r, r.Input(0), r.Input(1), r.Output()); }

  static Value Lower(Lowering& b) { return TakeSlices(b.Input(0), b.Input(1), b.OutputShape()); }
};

struct ScatterNd : TypedLikeData {
  Dims shape;

  void Declare(auto& s) {
    s.Op("scatter_nd", "Writes slices into zeros, at the coordinates along axis 0 of the indices.");
    s.Attr("shape", shape, "The output's shape.").Required().AtLeast(0);
    s.Input("data").Input("indices", Typical::kIndex);
  }

  void Relate(Relations& r) const {
    r.Equal(r.Output(), shape);
    RelateCoordinates(r, r.Output(), r.Input(1), r.Input(0));
  }

  static Value Lower(Lowering& b) {
    return PutSlices(b.Full(b.OutputShape(), 0, b.OutputType()), b.Input(1), b.Input(0));
  }
};

struct Diagonal {
  Dim k = 0;
  int64_t axis1 = 0;
  int64_t axis2 = 1;

  void Declare(auto& s) {
    s.Op("diag", "A matrix with a vector on its diagonal, or the diagonal of two axes.");
    s.Attr("k", k, "How far the diagonal lies above the main one.");
    s.Attr("axis1", axis1, "The axis of the rows.");
    s.Attr("axis2", axis2, "The axis of the columns.");
    s.Input("data");
  }

  void Relate(Relations& r) const {
    const std::optional<Dims> data = r.ShapeOf(r.Input());
    if (!data) return;
    r.Equal(r.Output(), data->size() == 1 ? SquareAround(data->front(), k)
                                          : DiagonalShape(r, *data, k, axis1, axis2));
  }

  Value Lower(Lowering& b) const {
    const Value x = b.Input();
    return x.rank() == 1 ? PutOnDiagonal(x, k) : TakeDiagonal(x, k, axis1, axis2);
  }
};

}  // namespace

struct Indexings
    : OperatorList<Diagonal, Embedding, Taking, Pick, BatchTake, OneHot, GatherNd, ScatterNd> {};

}  // namespace shapewright::mxnet

template struct shapewright::Family<shapewright::mxnet::Indexings>;
