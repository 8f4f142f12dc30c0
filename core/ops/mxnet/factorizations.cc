#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/ops/family.h"
#include "core/ops/lowering.h"
#include "core/ops/mxnet/scalars.h"
#include "core/ops/mxnet/variants.h"
#include "core/ops/shared/float_types.h"
#include "core/ops/shared/matrices.h"
#include "core/primitives/matrices.h"

// The operators that take matrices apart, in `mx.sym.linalg` and in `mx.np.linalg`.
namespace shapewright::mxnet {
namespace {

using enum ScalarOp;

struct SquareRow {
  Names names;
  const char* doc;
  Value (*lower)(Value);
};

Value InverseFromFactor(Value lower) {
  const Value inverse = Inverse(Transpose(LowerTriangle(lower)));
  return MatMul(inverse, Transpose(inverse));
}

constexpr auto kOfSquares = std::to_array<SquareRow>({
    {{"_linalg_inverse", "linalg_inverse", "_npi_inv"}, "The inverse of each matrix.", Inverse},
    {{"_linalg_potrf", "linalg_potrf"}, "The lower triangular L with A = L @ L.T.", Cholesky},
    {{"_npi_cholesky"}, "The lower triangular L with A = L @ L.T.", Cholesky},
    {{"_linalg_potri", "linalg_potri"},
     "The inverse of A @ A.T, for lower triangular A.",
     InverseFromFactor},
});

struct OfSquare : RowOf<kOfSquares> {
  static std::vector<OfSquare> Variants() { return OnePerRow<OfSquare>(); }

  void Declare(auto& s) const {
    DeclareRow(s);
    s.Input("A");
  }

  static void Relate(Relations& r) {
    r.Equal(r.Output(), r.Input());
    Matrices::Square(r, r.Input());
  }

  Value Lower(Lowering& b) const { return Get<&Row::lower>()(b.Input()); }
};

struct Determinant {
  bool as_logarithm = false;

  static std::vector<Determinant> Variants() { return {{}, {true}}; }

  void Declare(auto& s) const {
    if (as_logarithm) {
      s.Op("_linalg_slogdet", "The sign of each determinant, and the logarithm of its size.")
          .Alias({"linalg_slogdet", "_npi_slogdet"})
          .NumberedOutputs(2);
    } else {
      s.Op("_linalg_det", "The determinant of each matrix.")
          .Alias({"linalg_det", "_npi_det"})
          .NumberedOutputs(1, 2);
    }
    s.Input("A");
  }

  static void Relate(Relations& r) {
    const bool is_classic = r.shape_mode() == ShapeMode::kClassic;
    r.Equal(r.Output(r.output_count() - 1), r.Output());
    is_classic ? ShapeBeforeDropping(r, r.Input(), r.Output(), 2)
               : ShapeRankedLike(r, r.Input(), r.Output(), 2);
    const std::optional<Matrices> a = Matrices::Square(r, r.Input());
    if (a) r.Equal(r.Output(), is_classic ? AsMxnetShape(a->batch) : a->batch);
  }

  std::vector<Value> Lower(Lowering& b) const {
    const Value pivots = Pivots(b.Input());
    if (!as_logarithm) return {Reduce(ReduceOp::kProduct, pivots, {-1})};
    return {Reduce(ReduceOp::kProduct, Apply(kSign, pivots), {-1}),
            Reduce(ReduceOp::kSum, Log(Apply(kAbs, pivots)), {-1})};
  }
};

struct LqFactors {
  static void Declare(auto& s) {
    s.Op("_linalg_gelqf", "Q with orthonormal rows and lower triangular L, where A = L @ Q.")
        .Alias({"linalg_gelqf"});
    s.Input("A").NumberedOutputs(2);
  }

  static void Relate(Relations& r) {
    r.Equal(r.Output(0), r.Input());
    r.SameRank(r.Output(1), r.Input());
    if (const auto a = Matrices::Wide(r, r.Input()))
      r.Equal(r.Output(1), a->With({a->rows, a->rows}));
  }

  static std::vector<Value> Lower(Lowering& b) {
    const Lq factors = Lq::Of(b.Input());
    return {factors.orthonormal, factors.lower};
  }
};

struct SingularValues {
  static void Declare(auto& s) {
    s.Op("_npi_svd", "U, the singular values S and V, where A = U @ diag(S) @ V.");
    s.Input("A").NumberedOutputs(3);
  }

  static void Relate(Relations& r) {
    r.Equal(r.Output(2), r.Input());
    r.SameRank(r.Output(0), r.Input());
    const std::optional<Matrices> a = Matrices::Wide(r, r.Input());
    if (!a) return;
    r.Equal(r.Output(0), a->With({a->rows, a->rows}));
    r.Equal(r.Output(1), a->With({a->rows}));
  }

  static std::vector<Value> Lower(Lowering& b) {
    const Svd factors = Svd::Of(b.Input());
    return {factors.left, factors.values, factors.right};
  }
};

struct EigenRow {
  enum class Vectors : uint8_t { kNone, kRowsFirst, kColumnsLast };

  Names names;
  const char* doc;
  bool is_symmetric;
  Vectors vectors;
};

constexpr auto kEigenproblems = std::to_array<EigenRow>({
    {{"_linalg_syevd"},
     "The eigenvectors of symmetric matrices as rows, and the ascending eigenvalues.",
     true,
     EigenRow::Vectors::kRowsFirst},
    {{"_npi_eigh"},
     "The ascending eigenvalues of symmetric matrices, and the eigenvectors as columns.",
     true,
     EigenRow::Vectors::kColumnsLast},
    {{"_npi_eigvalsh"},
     "The ascending eigenvalues of symmetric matrices.",
     true,
     EigenRow::Vectors::kNone},
    {{"_npi_eig"},
     "The real parts of the eigenvalues, and of the eigenvectors as columns.",
     false,
     EigenRow::Vectors::kColumnsLast},
    {{"_npi_eigvals"}, "The real parts of the eigenvalues.", false, EigenRow::Vectors::kNone},
});

struct Eigenproblem : RowOf<kEigenproblems> {
  using enum Row::Vectors;
  enum class Triangle : uint8_t { kLower, kUpper };

  Triangle triangle = Triangle::kLower;

  static std::vector<Eigenproblem> Variants() { return OnePerRow<Eigenproblem>(); }

  void Declare(auto& s) {
    DeclareRow(s);
    if (Get<&Row::is_symmetric>() && Get<&Row::vectors>() != kRowsFirst) {
      s.Choice("UPLO", triangle, {"L", "U"}, "Which triangle is read: the lower or the upper.");
    }
    s.Input("A");
    if (Get<&Row::vectors>() != kNone) s.NumberedOutputs(2);
  }

  void Relate(Relations& r) const {
    const int values = Get<&Row::vectors>() == kRowsFirst ? 1 : 0;
    if (r.output_count() == 2) r.Equal(r.Output(1 - values), r.Input());
    r.SameRank(r.Input(), r.Output(values), 1);
    if (const auto a = Matrices::Square(r, r.Input()))
      r.Equal(r.Output(values), a->With({a->rows}));
  }

  static void RelateTypes(TypeRelations& t) {
    t.Same(t.Output(t.output_count() - 1), t.Output());
    t.Derived(t.Output(), t.Input(), FloatOrFloat64);
  }

  std::vector<Value> Lower(Lowering& b) const {
    const Value a = triangle == Triangle::kUpper ? Transpose(b.Input()) : b.Input();
    const auto [values, vectors] =
        Get<&Row::is_symmetric>() ? Spectrum::OfSymmetric(a) : Spectrum::Of(a);
    if (Get<&Row::vectors>() == kRowsFirst) return {vectors, values};
    return {values, Transpose(vectors)};
  }
};

}  // namespace

struct Factorizations
    : OperatorList<OfSquare, Determinant, LqFactors, SingularValues, Eigenproblem> {};

}  // namespace shapewright::mxnet

template struct shapewright::Family<shapewright::mxnet::Factorizations>;
