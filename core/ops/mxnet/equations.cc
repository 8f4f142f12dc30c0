#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/ops/family.h"
#include "core/ops/lowering.h"
#include "core/ops/shared/count.h"
#include "core/ops/shared/float_types.h"
#include "core/ops/shared/matrices.h"
#include "core/primitives/matrices.h"

// The operators of `mx.np.linalg` that solve linear equations.
namespace shapewright::mxnet {
namespace {

using enum ScalarOp;

constexpr Reason kAsManyEquations = {"needs as many equations as unknowns, but gets {0} and {1}"};

struct OfTwoSides {
  static void RelateTypes(TypeRelations& t) {
    t.Derived(t.Output(), t.Input(0), t.Input(1), [](DType a, DType b) {
      return a == DType::kFloat32 && b == a ? a : DType::kFloat64;
    });
  }
};

struct Solution : OfTwoSides {
  static void Declare(auto& s) {
    s.Op("_npi_solve", "The X with A @ X = B, where B holds matrices or vectors.");
    s.Input("A").Input("B");
  }

  static void Relate(Relations& r) {
    r.Equal(r.Output(), r.Input(1));
    const std::optional<Matrices> a = Matrices::Square(r, r.Input(0));
    const std::optional<Dims> b = r.ShapeOf(r.Input(1));
    if (!a || !b) return;
    const bool has_columns = b->size() > a->batch.size() + 1;
    r.Equal(r.Input(1), has_columns ? a->With({a->rows, b->back()}) : a->With({a->rows}));
  }

  static Value Lower(Lowering& b) {
    const Value right = b.Input(1);
    return Solve(b.Input(0), right.rank() < b.Input(0).rank() ? ExpandDims(right, -1) : right);
  }
};

struct TensorSolution : OfTwoSides {
  Ints moved{};

  void Declare(auto& s) {
    s.Op("_npi_tensorsolve", "The x with tensordot(a, x, x.ndim) = b.");
    s.Attr("a_axes", moved, "Axes of a that are first moved to the end.");
    s.Input("a").Input("b");
  }

  Ints Order(int rank) const {
    Ints order;
    for (int axis = 0; axis < rank; ++axis) {
      if (!std::ranges::contains(moved, axis) && !std::ranges::contains(moved, axis - rank))
        order.push_back(axis);
    }
    for (const int64_t axis : moved) order.push_back(axis < 0 ? axis + rank : axis);
    return order;
  }

  void Relate(Relations& r) const {
    const std::optional<Dims> a = r.ShapeOf(r.Input(0));
    const std::optional<Dims> b = r.ShapeOf(r.Input(1));
    if (!a || !b) return;
    DistinctAxes(r, moved, *a);
    Dims ordered;
    for (const int64_t axis : Order(CountAxes(*a))) ordered.push_back((*a)[axis]);
    // As NumPy's a.shape[b.ndim - a.ndim:].
    const size_t cut =
        a->size() > b->size() ? b->size() : std::min(b->size() - a->size(), a->size());
    EqualCounts(r, ordered.slice(0, cut), ordered.slice(cut), kAsManyEquations);
    EqualCounts(r, *b, ordered.slice(cut), kAsManyEquations);
    r.Equal(r.Output(), ordered.slice(cut));
  }

  Value Lower(Lowering& b) const {
    const Dim size = Product(b.OutputShape());
    return Solve(Reshape(Transpose(b.Input(0), Order(b.Input(0).rank())), {size, size}),
                 Reshape(b.Input(1), {size, 1}));
  }
};

struct TensorInverse {
  int64_t leading = 2;

  void Declare(auto& s) {
    s.Op("_npi_tensorinv", "The inverse under tensordot.");
    s.Attr("ind", leading, "How many of the first axes count as rows.").AtLeast(1);
    s.Input("a");
  }

  void Relate(Relations& r) const {
    const std::optional<Dims> a = ShapeRankedLike(r, r.Input(), r.Output());
    if (!a) return;
    NeedAxes(r, *a, 1);
    const auto cut = static_cast<size_t>(std::min<int64_t>(leading, CountAxes(*a)));
    EqualCounts(r, a->slice(0, cut), a->slice(cut), kAsManyEquations);
    r.Equal(r.Output(), Joined(a->slice(cut), a->slice(0, cut)));
  }

  static void RelateTypes(TypeRelations& t) { t.Derived(t.Output(), t.Input(), FloatOrFloat64); }

  Value Lower(Lowering& b) const {
    const Dims a = b.Input().shape();
    const Dim size = Product(a.slice(0, std::min<int64_t>(leading, CountAxes(a))));
    return Inverse(Reshape(b.Input(), {size, size}));
  }
};

struct PseudoInverse {
  bool takes_tensor = false;
  double cutoff = 1e-15;
  bool hermitian = false;

  static std::vector<PseudoInverse> Variants() { return {{}, {true}}; }

  void Declare(auto& s) {
    s.Op(takes_tensor ? "_npi_pinv" : "_npi_pinv_scalar_rcond",
         "The pseudo-inverse, without singular values up to rcond times the greatest.");
    if (!takes_tensor) s.Attr("rcond", cutoff, "The share up to which a value counts as 0.");
    s.Attr("hermitian", hermitian, "A is symmetric; it changes nothing here.");
    s.Input("A");
    if (takes_tensor) s.Input("rcond");
  }

  void Relate(Relations& r) const {
    r.SameRank(r.Input(), r.Output());
    const std::optional<Matrices> a = Matrices::Of(r, r.Input());
    if (!a) return;
    r.Equal(r.Output(), a->With({a->columns, a->rows}));
    const std::optional<Dims> shares = takes_tensor ? r.ShapeOf(r.Input(1)) : std::nullopt;
    if (!shares) return;
    if (shares->size() > a->batch.size()) r.Reject("has more axes in `rcond` than matrices have");
    for (size_t i = 1; i <= shares->size(); ++i) {
      r.EqualOrOne((*shares)[shares->size() - i], a->batch[a->batch.size() - i],
                   {"cannot broadcast {0} in `rcond` to {1} matrices"});
    }
  }

  static void RelateTypes(TypeRelations& t) { t.Same(t.Output(), t.Input()); }

  Value Lower(Lowering& b) const {
    const auto [left, values, right] = Svd::Of(b.Input());
    const Value share = takes_tensor ? ExpandDims(Cast(b.Input(1), DType::kFloat64), -1)
                                     : b.Constant(cutoff, DType::kFloat64);
    const Value counts = Apply(kGreater, values, share * Reduce(ReduceOp::kMax, values, {-1}));
    return Transpose(MatMul(left * ExpandDims(Where(counts, 1 / values, 0), -2), right));
  }
};

}  // namespace

struct Equations : OperatorList<Solution, TensorSolution, TensorInverse, PseudoInverse> {};

}  // namespace shapewright::mxnet

template struct shapewright::Family<shapewright::mxnet::Equations>;
