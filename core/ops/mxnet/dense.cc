#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/ops/family.h"
#include "core/ops/lowering.h"
#include "core/ops/mxnet/scalars.h"
#include "core/ops/shared/axes.h"
#include "core/ops/shared/matmul.h"

namespace shapewright::mxnet {
namespace {

struct FullyConnected {
  Dim num_hidden;
  bool no_bias = false;
  bool flatten = true;

  void Declare(auto& s) {
    s.Op("FullyConnected", "Maps each row of features to num_hidden weighted sums.");
    s.Attr("num_hidden", num_hidden, "Outputs per row.").Required().AtLeast(1);
    s.Attr("no_bias", no_bias, "Leave out the bias input.");
    s.Attr("flatten", flatten, "Read every axis after the first as features.");
    s.Input("data").Learned("weight").Learned("bias", Typical::kOffset).If(!no_bias);
  }

  void Relate(Relations& r) const {
    if (!no_bias) r.OneOf(r.Input("bias"), {{num_hidden}, {num_hidden, 1}});
    if (flatten) {
      r.Rank(r.Output(), 2);
    } else {
      r.SameRank(r.Output(), r.Input("data"));
    }
    const std::optional<Dims> data = r.ShapeOf(r.Input("data"));
    if (!data) {
      r.Equal(r.Input("weight"), {num_hidden, r.Unknown()});
      if (flatten) r.Equal(r.Output(), {r.Unknown(), num_hidden});
      return;
    }
    const size_t row_axes =
        r.Axis(flatten ? 0 : -1, static_cast<int>(data->size())) + (flatten ? 1 : 0);
    r.Equal(r.Input("weight"), {num_hidden, Product(data->slice(row_axes))});
    Dims output = data->slice(0, row_axes);
    output.push_back(num_hidden);
    r.Equal(r.Output(), output);
  }

  static Dim MultiplyAdds(const NodeShapes& shapes) {
    return Product(shapes.outputs[0]) * shapes.inputs[1][1];
  }

  Value Lower(Lowering& b) const {
    const Value weight = b.Input("weight");
    const Dims output = b.OutputShape();
    const Dim rows = Product(Without(output, output.size() - 1));
    const Value sums = MatMul(Reshape(b.Input("data"), {rows, weight.dim(1)}), Transpose(weight));
    return no_bias ? sums : sums + Ravel(b.Input("bias"));
  }
};

struct MatrixProduct {
  bool transpose_a = false;
  bool transpose_b = false;

  void DeclareTransposes(auto& s) {
    s.Attr("transpose_a", transpose_a, "Transpose the first operand.");
    s.Attr("transpose_b", transpose_b, "Transpose the second operand.");
  }

  void DeclareOperands(auto& s) {
    DeclareTransposes(s);
    s.Ignore({"forward_stype"});
    s.Input("lhs").Input("rhs");
  }

  // Of matrices, or of batches of them.
  Value Multiply(Value lhs, Value rhs) const {
    return MatMul(transpose_a ? Transpose(lhs) : lhs, transpose_b ? Transpose(rhs) : rhs);
  }
};

struct Dot : MatrixProduct {
  void Declare(auto& s) {
    s.Op("dot", "Sums products over the last axis of lhs and the first of rhs.");
    DeclareOperands(s);
  }

  size_t LhsInner(const Dims& lhs) const { return transpose_a ? 0 : lhs.size() - 1; }
  size_t RhsInner(const Dims& rhs) const { return transpose_b ? rhs.size() - 1 : 0; }

  // The shape of `operand`, whose rank follows from the other's and the output's.
  static std::optional<Dims> ShapeBeside(Relations& r, Port operand, const Dims& other) {
    if (other.size() == 1) return ShapeBeforeDropping(r, operand, r.Output(), 1);
    return ShapeRankedLike(r, operand, r.Output(), 2 - CountAxes(other));
  }

  void Relate(Relations& r) const {
    std::optional<Dims> lhs = r.ShapeOf(r.Input(0));
    std::optional<Dims> rhs = r.ShapeOf(r.Input(1));
    if (lhs && !rhs) rhs = ShapeBeside(r, r.Input(1), *lhs);
    if (rhs && !lhs) lhs = ShapeBeside(r, r.Input(0), *rhs);
    if (!lhs || !rhs) return;
    NeedAxes(r, *lhs, 1, "lhs");
    NeedAxes(r, *rhs, 1, "rhs");
    if (lhs->size() == 1 && rhs->size() == 1 && (transpose_a || transpose_b)) {
      r.Reject("cannot transpose two vectors");
    }
    r.Equal((*lhs)[LhsInner(*lhs)], (*rhs)[RhsInner(*rhs)], kInnerDims);
    r.Equal(r.Output(),
            AsMxnetShape(Joined(Without(*lhs, LhsInner(*lhs)), Without(*rhs, RhsInner(*rhs)))));
  }

  Dim MultiplyAdds(const NodeShapes& shapes) const {
    return Product(shapes.outputs[0]) * shapes.inputs[0][LhsInner(shapes.inputs[0])];
  }

  static Value AsMatrix(Value x, bool inner_first) {
    const Dims shape = x.shape();
    const size_t cut = inner_first ? 1 : shape.size() - 1;
    return Reshape(x, {Product(shape.slice(0, cut)), Product(shape.slice(cut))});
  }

  Value Lower(Lowering& b) const {
    return Multiply(AsMatrix(b.Input(0), transpose_a), AsMatrix(b.Input(1), !transpose_b));
  }
};

// Matrices whose rows lie on `row_axis` and whose columns lie on the last axis.
struct BatchedProduct : MatrixProduct {
  int64_t row_axis = -2;

  void RelateBatches(Relations& r, int least_rank) const {
    r.SameRank(r.Input(1), r.Input(0));
    std::optional<Dims> lhs = ShapeRankedLike(r, r.Input(0), r.Output());
    if (!lhs) return;
    NeedAxes(r, *lhs, least_rank, "operands");
    Dims rhs = r.Ranked(r.Input(1), CountAxes(*lhs));
    const int rows = AxisOf(r, row_axis, rhs);
    const int columns = CountAxes(rhs) - 1;
    if (rows == columns) r.Reject("cannot have both rows and columns on the last axis");
    for (int axis = 0; axis < columns; ++axis) {
      if (axis != rows) r.Equal((*lhs)[axis], rhs[axis], EqualOnAxis(axis));
    }
    if (transpose_a) std::swap((*lhs)[rows], lhs->back());
    if (transpose_b) std::swap(rhs[rows], rhs.back());
    r.Equal(lhs->back(), rhs[rows], kInnerDims);
    lhs->back() = rhs.back();
    r.Equal(r.Output(), *lhs);
  }

  static Dim MultiplyAdds(const NodeShapes& shapes) {
    return Product(shapes.inputs[0]) * shapes.outputs[0].back();
  }
};

struct BatchDot : BatchedProduct {
  void Declare(auto& s) {
    s.Op("batch_dot", "Multiplies matrices on the last two axes, for equal leading axes.");
    DeclareOperands(s);
  }

  void Relate(Relations& r) const { RelateBatches(r, 3); }
  Value Lower(Lowering& b) const { return Multiply(b.Input(0), b.Input(1)); }
};

struct Gemm : BatchedProduct {
  bool adds = false;
  double alpha = 1;
  double beta = 1;

  static std::vector<Gemm> Variants() { return {{}, {{}, true}}; }

  void Declare(auto& s) {
    if (adds) {
      s.Op("_linalg_gemm", "alpha * A @ B + beta * C, for equal batch axes.")
          .Alias({"linalg_gemm"});
    } else {
      s.Op("_linalg_gemm2", "alpha * A @ B, for equal batch axes.").Alias({"linalg_gemm2"});
    }
    DeclareTransposes(s);
    s.Attr("alpha", alpha, "Multiplies the product.");
    if (adds) s.Attr("beta", beta, "Multiplies C.");
    s.Attr("axis", row_axis, "The axis of the rows. The columns are on the last.");
    s.Input("A").Input("B");
    if (adds) s.Input("C");
  }

  void Relate(Relations& r) const {
    if (adds) r.Equal(r.Output(), r.Input(2));
    RelateBatches(r, 2);
  }

  Value Lower(Lowering& b) const {
    const auto matrices = [&](int input) { return MoveAxis(b.Input(input), row_axis, -2); };
    const Value product = MoveAxis(alpha * Multiply(matrices(0), matrices(1)), -2, row_axis);
    return adds ? product + beta * b.Input(2) : product;
  }
};

}  // namespace

struct Dense : OperatorList<FullyConnected, Dot, BatchDot, Gemm> {};

}  // namespace shapewright::mxnet

template struct shapewright::Family<shapewright::mxnet::Dense>;
