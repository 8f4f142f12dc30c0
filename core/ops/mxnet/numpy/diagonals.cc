#include <cstdint>
#include <optional>
#include <vector>

#include "core/ops/family.h"
#include "core/ops/lowering.h"
#include "core/ops/shared/axes.h"
#include "core/ops/shared/diagonal.h"
#include "core/primitives/matrices.h"

namespace shapewright::mxnet {
namespace {

struct Triangle {
  Dim k = 0;

  void Declare(auto& s) {
    s.Op("_npi_tril", "Zeroes what lies above a diagonal. A vector stands for every row.");
    s.Attr("k", k, "How far that diagonal lies above the main one.");
    s.Input("data");
  }

  static void Relate(Relations& r) {
    if (r.RankOf(r.Output()) > 2) r.SameRank(r.Input(), r.Output());
    const std::optional<Dims> data = r.ShapeOf(r.Input());
    if (!data) return;
    NeedAxes(r, *data, 1);
    r.Equal(r.Output(), data->size() == 1 ? Joined(*data, *data) : *data);
  }

  Value Lower(Lowering& b) const {
    return LowerTriangle(BroadcastTo(b.Input(), b.OutputShape()), k);
  }
};

struct Diag {
  bool flattens = false;
  Dim k = 0;

  static std::vector<Diag> Variants() { return {{}, {true}}; }

  void Declare(auto& s) {
    if (flattens) {
      s.Op("_np_diagflat", "A matrix with all the data's elements on a diagonal.");
    } else {
      s.Op("_np_diag", "A matrix with a vector on a diagonal, or a diagonal of a matrix.");
    }
    s.Attr("k", k, "How far the diagonal lies above the main one.");
    s.Input("data");
  }

  void Relate(Relations& r) const {
    if (flattens) {
      r.Rank(r.Output(), 2);
    } else if (const std::optional<int> rank = r.RankOf(r.Output()); rank && !r.RankOf(r.Input())) {
      r.Rank(r.Input(), *rank == 1 ? 2 : 1);
    }
    const std::optional<Dims> data = r.ShapeOf(r.Input());
    if (!data) return;
    if (flattens || data->size() == 1) {
      r.Equal(r.Output(), SquareAround(Product(*data), k));
    } else if (data->size() == 2) {
      r.Equal(r.Output(), DiagonalShape(r, *data, k, 0, 1));
    } else {
      r.Reject("needs a vector or a matrix, but gets " + ToString(*data));
    }
  }

  Value Lower(Lowering& b) const {
    const Value x = b.Input();
    return flattens || x.rank() == 1 ? PutOnDiagonal(Ravel(x), k) : TakeDiagonal(x, k, 0, 1);
  }
};

struct Diagonal {
  bool sums = false;
  Dim offset = 0;
  int64_t axis1 = 0;
  int64_t axis2 = 1;

  static std::vector<Diagonal> Variants() { return {{}, {true}}; }

  void Declare(auto& s) {
    if (sums) {
      s.Op("_np_trace", "The sum along a diagonal of two axes.");
    } else {
      s.Op("_np_diagonal", "A diagonal of two axes, as the last axis.");
    }
    s.Attr("offset", offset, "How far the diagonal lies above the main one.");
    s.Attr("axis1", axis1, "The axis of the rows.");
    s.Attr("axis2", axis2, "The axis of the columns.");
    s.Input("data");
  }

  void Relate(Relations& r) const {
    const std::optional<Dims> data = ShapeRankedLike(r, r.Input(), r.Output(), sums ? 2 : 1);
    if (!data) return;
    Dims output = DiagonalShape(r, *data, offset, axis1, axis2);
    if (sums) output.pop_back();
    r.Equal(r.Output(), output);
  }

  Value Lower(Lowering& b) const {
    const Value diagonal = TakeDiagonal(b.Input(), offset, axis1, axis2);
    return sums ? Reduce(ReduceOp::kSum, diagonal, {-1}) : diagonal;
  }
};

struct DiagonalIndices {
  static void Declare(auto& s) {
    s.Op("_npi_diag_indices_from", "The coordinates of the main diagonal, a row for each axis.");
    s.Input("data");
  }

  static void Relate(Relations& r) {
    const Dim axis_count = r.Ranked(r.Output(), 2)[0];
    if (!r.RankOf(r.Input())) {
      if (const std::optional<int> rank = SettledRank(r, axis_count)) r.Rank(r.Input(), *rank);
    }
    const std::optional<Dims> data = r.ShapeOf(r.Input());
    if (!data) return;
    NeedAxes(r, *data, 2);
    for (int axis = 1; axis < CountAxes(*data); ++axis) {
      r.Equal(data->front(), (*data)[axis],
              {"needs one size on all axes, but gets {0} on axis 0 and {1} on axis {2}", axis});
    }
    r.Equal(r.Output(), {CountAxes(*data), data->front()});
  }

  static void RelateTypes(TypeRelations& t) { t.Is(t.Output(), DType::kInt64); }

  static Value Lower(Lowering& b) {
    return BroadcastTo(b.Iota(b.OutputShape()[1], DType::kInt64), b.OutputShape());
  }
};

}  // namespace

struct NumpyDiagonals : OperatorList<Triangle, Diag, Diagonal, DiagonalIndices> {};

}  // namespace shapewright::mxnet

template struct shapewright::Family<shapewright::mxnet::NumpyDiagonals>;
