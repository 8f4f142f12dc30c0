#include <cstdint>
#include <cstdlib>
#include <optional>
#include <vector>

#include "core/ops/family.h"
#include "core/ops/lowering.h"
#include "core/ops/mxnet/scalars.h"
#include "core/ops/shared/matrices.h"
#include "core/primitives/matrices.h"
#include "core/primitives/scatter.h"

// The operators of `mx.sym.linalg` that read or make a diagonal or a triangle.
namespace shapewright::mxnet {
namespace {

using enum ScalarOp;

// The diagonal at `offset`, or the triangle that it bounds, as a vector: a lower triangle row after
// row, and an upper one column after column.
struct Packing {
  bool is_triangle = false;
  int64_t offset = 0;
  bool lower = true;

  void DeclarePart(auto& s) {
    s.Attr("offset", offset, "Of the diagonal: above the main one if positive.")
        .AtLeast(-INT32_MAX)
        .AtMost(INT32_MAX);
    if (is_triangle) s.Attr("lower", lower, "Which triangle, where the offset is 0.");
    s.Input("A");
  }

  Dim LengthFor(Dim size) const {
    const Dim side = size - std::abs(offset);
    return is_triangle ? FloorDiv(side * (side + 1), 2) : side;
  }

  // For each element of a matrix, its position in the vector, or else `absent`.
  Value Positions(Builder& b, Dim size, Dim absent) const {
    const Value offsets = DiagonalOffsets(b, size, size) + std::abs(offset);
    const Value row = ExpandDims(b.Iota(size, DType::kInt64), 1) - std::abs(offset);
    const Value below =
        is_triangle ? Where(Apply(kLessEqual, offsets, 0), row * (row + 3) / 2 + offsets, absent)
                    : Where(Apply(kEqual, offsets, 0), row, absent);
    return offset > 0 || (offset == 0 && !lower) ? Transpose(below) : below;
  }
};

struct Extraction : Packing {
  static std::vector<Extraction> Variants() { return {{}, {{true}}}; }

  void Declare(auto& s) {
    if (is_triangle) {
      s.Op("_linalg_extracttrian", "A triangle of each square matrix, as a vector.")
          .Alias({"linalg_extracttrian"});
    } else {
      s.Op("_linalg_extractdiag", "A diagonal of each square matrix.")
          .Alias({"linalg_extractdiag"});
    }
    DeclarePart(s);
  }

  void Relate(Relations& r) const {
    r.SameRank(r.Input(), r.Output(), 1);
    const std::optional<Matrices> a = Matrices::Square(r, r.Input());
    if (!a) return;
    r.AtLeast(a->rows, std::abs(offset) + 1, {"needs {1} rows for its offset, but gets {0}"});
    r.Equal(r.Output(), a->With({LengthFor(a->rows)}));
  }

  Value Lower(Lowering& b) const {
    const Value a = b.Input();
    if (!is_triangle) return DiagonalOf(a, offset);
    const Dim size = a.dim(-1);
    const Dim length = LengthFor(size);
    const Value sources =
        PutAlong(b.Full({length}, 0, DType::kInt64), Ravel(Positions(b, size, length)),
                 b.Iota(size * size, DType::kInt64), 0, ScatterOp::kReplace);
    return Take(Reshape(a, {kRest, size * size}), sources, 1, IndexMode::kClip);
  }
};

struct Expansion : Packing {
  static std::vector<Expansion> Variants() { return {{}, {{true}}}; }

  void Declare(auto& s) {
    if (is_triangle) {
      s.Op("_linalg_maketrian", "Square matrices with the vectors as a triangle.")
          .Alias({"linalg_maketrian"});
    } else {
      s.Op("_linalg_makediag", "Square matrices with the vectors as a diagonal.")
          .Alias({"linalg_makediag"});
    }
    DeclarePart(s);
  }

  // No formula undoes n * (n + 1) / 2, so it is searched for once the length is settled.
  static std::optional<Dim> SideOfTriangle(Relations& r, Dim length) {
    int64_t side = 0;
    for (int64_t step = int64_t{1} << 30; step > 0; step /= 2) {
      const std::optional<bool> fits = r.IsAtLeast(length, (side + step) * (side + step + 1) / 2);
      if (!fits) return std::nullopt;
      if (*fits) side += step;
    }
    return side;
  }

  void Relate(Relations& r) const {
    const std::optional<Dims> vectors = ShapeRankedLike(r, r.Input(), r.Output(), -1);
    if (!vectors) return;
    NeedAxes(r, *vectors, 1);
    const Dim length = vectors->back();
    const std::optional<Dim> side = is_triangle ? SideOfTriangle(r, length) : length;
    const Dim size = side ? *side + std::abs(offset) : r.Unknown();
    if (side) {
      r.Equal(length, LengthFor(size), {"gets {0} elements, which fill no triangle, as {1} would"});
    }
    r.Equal(r.Output(), Joined(Without(*vectors, vectors->size() - 1), Dims{size, size}));
  }

  Value Lower(Lowering& b) const {
    const Value positions = Positions(b, b.OutputShape().back(), -1);
    return Where(positions + 1, Take(b.Input(), positions, -1, IndexMode::kClip), 0);
  }
};

struct LogDiagonalSum {
  static void Declare(auto& s) {
    s.Op("_linalg_sumlogdiag", "The sum of the logarithms on each square matrix's diagonal.")
        .Alias({"linalg_sumlogdiag"});
    s.Input("A");
  }

  static void Relate(Relations& r) {
    ShapeBeforeDropping(r, r.Input(), r.Output(), 2);
    if (const auto a = Matrices::Square(r, r.Input())) r.Equal(r.Output(), AsMxnetShape(a->batch));
  }

  static Value Lower(Lowering& b) {
    return Reduce(ReduceOp::kSum, Log(DiagonalOf(b.Input())), {-1});
  }
};

struct TriangularProduct {
  bool solves = false;
  bool transpose = false;
  bool rightside = false;
  bool lower = true;
  double alpha = 1;

  static std::vector<TriangularProduct> Variants() { return {{}, {true}}; }

  void Declare(auto& s) {
    if (solves) {
      s.Op("_linalg_trsm", "The X with A @ X = alpha * B, for triangular A.")
          .Alias({"linalg_trsm"});
    } else {
      s.Op("_linalg_trmm", "alpha * A @ B, for triangular A.").Alias({"linalg_trmm"});
    }
    s.Attr("transpose", transpose, "Transpose A first.");
    s.Attr("rightside", rightside, "A stands on the right.");
    s.Attr("lower", lower, "Which triangle of A is read.");
    s.Attr("alpha", alpha, "Multiplies the result.");
    s.Input("A").Input("B");
  }

  void Relate(Relations& r) const {
    r.Equal(r.Output(), r.Input(1));
    r.SameRank(r.Input(0), r.Input(1));
    const std::optional<Matrices> other = Matrices::Of(r, r.Input(1));
    if (!other) return;
    const Dim size = rightside ? other->columns : other->rows;
    r.Equal(r.Input(0), other->With({size, size}));
  }

  // Solve is quick for an upper triangle, which a lower one becomes when both axes are reversed.
  static Value SolveTriangle(Value a, Value b, bool is_lower) {
    if (!is_lower) return Solve(a, b);
    return Reverse(Solve(Reverse(Reverse(a, -1), -2), Reverse(b, -2)), -2);
  }

  Value Lower(Lowering& b) const {
    Value a = lower ? LowerTriangle(b.Input(0)) : UpperTriangle(b.Input(0));
    if (transpose != rightside) a = Transpose(a);
    const Value other = rightside ? Transpose(b.Input(1)) : b.Input(1);
    const Value x =
        solves ? SolveTriangle(a, other, lower == (transpose == rightside)) : MatMul(a, other);
    return alpha * (rightside ? Transpose(x) : x);
  }
};

struct Gram {
  bool transpose = false;
  double alpha = 1;

  void Declare(auto& s) {
    s.Op("_linalg_syrk", "alpha * A @ A.T.").Alias({"linalg_syrk"});
    s.Attr("transpose", transpose, "Transpose A first.");
    s.Attr("alpha", alpha, "Multiplies the result.");
    s.Input("A");
  }

  void Relate(Relations& r) const {
    r.SameRank(r.Input(), r.Output());
    const std::optional<Matrices> a = Matrices::Of(r, r.Input());
    if (!a) return;
    const Dim size = transpose ? a->columns : a->rows;
    r.Equal(r.Output(), a->With({size, size}));
  }

  Value Lower(Lowering& b) const {
    const Value a = transpose ? Transpose(b.Input()) : b.Input();
    return alpha * MatMul(a, Transpose(a));
  }
};

}  // namespace

struct Triangles : OperatorList<Extraction, Expansion, LogDiagonalSum, TriangularProduct, Gram> {};

}  // namespace shapewright::mxnet

template struct shapewright::Family<shapewright::mxnet::Triangles>;
