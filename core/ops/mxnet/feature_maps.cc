#include <numbers>
#include <optional>
#include <vector>

#include "core/ops/family.h"
#include "core/ops/lowering.h"
#include "core/ops/shared/axes.h"
#include "core/primitives/boxes.h"
#include "core/primitives/scatter.h"

namespace shapewright::mxnet {
namespace {

// Fixed maps of features: polynomials, products, spectra and sketches.

struct Quadratic {
  double a = 0;
  double b = 0;
  double c = 0;

  void Declare(auto& s) {
    s.Op("_contrib_quadratic", "a * x * x + b * x + c.");
    s.Attr("a", a, "The factor of the square.");
    s.Attr("b", b, "The factor of x.");
    s.Attr("c", c, "The constant.");
    s.Input("data");
  }

  static void Relate(Relations& r) { r.Equal(r.Output(), r.Input()); }

  Value Lower(Lowering& lowering) const {
    const DType dtype = lowering.OutputType();
    const Value x = Cast(lowering.Input(), IsFloat(dtype) ? WidenedType(dtype) : DType::kFloat64);
    return (x * a + b) * x + c;
  }
};

struct KhatriRao {
  static void Declare(auto& s) {
    s.Op("khatri_rao", "The Kronecker product of matrices, column by column.");
    s.VariadicInputs();
  }

  static void Relate(Relations& r) {
    Dims output = r.Ranked(r.Input(), 2);
    for (int i = 1; i < r.input_count(); ++i) {
      const Dims matrix = r.Ranked(r.Input(i), 2);
      r.Equal(output[1], matrix[1], EqualOnAxis(1));
      output[0] = r.Shortened(output[0] * matrix[0]);
    }
    r.Equal(r.Output(), output);
  }

  static Value Lower(Lowering& b) {
    Value product = b.Input();
    for (int i = 1; i < b.input_count(); ++i) {
      const Value matrix = b.Input(i);
      product =
          Reshape(ExpandDims(product, 1) * matrix, {product.dim(0) * matrix.dim(0), matrix.dim(1)});
    }
    return product;
  }
};

// The data's shape, once its rank is known. The output differs from it on the last axis only.
std::optional<Dims> RowsOfFeatures(Relations& r) {
  std::optional<Dims> shape = ShapeRankedLike(r, r.Input(), r.Output());
  if (shape) NeedAxes(r, *shape, 1);
  return shape;
}

// A spectrum has each real part and then its imaginary part.
struct Fourier {
  bool inverse = false;

  static std::vector<Fourier> Variants() { return {{}, {true}}; }

  void Declare(auto& s) const {
    if (inverse) {
      s.Op("_contrib_ifft", "The real part of the inverse of fft, times the signal's length.");
    } else {
      s.Op("_contrib_fft", "The spectrum of the last axis, as pairs of real and imaginary parts.");
    }
    s.Ignore({"compute_size"});
    s.Input("data");
  }

  void Relate(Relations& r) const {
    std::optional<Dims> shape = RowsOfFeatures(r);
    if (!shape) return;
    Dim& size = shape->back();
    size = inverse ? r.Quotient(size, 2, {"needs pairs on its last axis, but gets {0} numbers"})
                   : size * 2;
    r.Equal(r.Output(), *shape);
  }

  Value Lower(Lowering& b) const {
    const Value x = b.Input();
    CheckOperands(IsFloat(x.dtype()), "a float dtype");
    const Dim length = inverse ? b.OutputShape().back() : x.dim(-1);
    const Value angles = b.Iota(length, DType::kFloat64) * (-2 * std::numbers::pi) / length;
    const Value roots = Columns({Apply(ScalarOp::kCos, angles), Apply(ScalarOp::kSin, angles)});
    // Whole turns drop out as the index wraps, so long signals lose no accuracy.
    const Value steps = b.Iota(length, DType::kInt64);
    const Value waves = Reshape(Take(Cast(roots, WidenedType(x.dtype())),
                                     ExpandDims(steps, 1) * steps, 0, IndexMode::kWrap),
                                {length, 2 * length});
    const Value rows = Reshape(Cast(x, waves.dtype()), {kRest, x.dim(-1)});
    return MatMul(rows, inverse ? Transpose(waves) : waves);
  }
};

struct CountSketch {
  Dim out_dim = 1;

  void Declare(auto& s) {
    s.Op("_contrib_count_sketch", "Adds feature i, times s[0, i], to output h[0, i].");
    s.Attr("out_dim", out_dim, "Outputs for each row.").Required().AtLeast(1);
    s.Ignore({"processing_batch_size"});
    s.Input("data").Input("h", Typical::kIndex).Input("s");
  }

  void Relate(Relations& r) const {
    std::optional<Dims> shape = RowsOfFeatures(r);
    if (!shape) return;
    r.Equal(r.Input(1), {1, shape->back()});
    r.Equal(r.Input(2), {1, shape->back()});
    shape->back() = out_dim;
    r.Equal(r.Output(), *shape);
  }

  Value Lower(Lowering& b) const {
    const Value rows = Reshape(b.Input(), {kRest, b.Input().dim(-1)});
    return PutAlong(b.Full({rows.dim(0), out_dim}, 0, rows.dtype()), b.Input(1), rows * b.Input(2),
                    1, ScatterOp::kAdd);
  }
};

}  // namespace

struct FeatureMaps : OperatorList<Quadratic, KhatriRao, Fourier, CountSketch> {};

}  // namespace shapewright::mxnet

template struct shapewright::Family<shapewright::mxnet::FeatureMaps>;
