#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/graph/shape_spec.h"
#include "core/ops/family.h"
#include "core/ops/lowering.h"
#include "core/ops/shared/axes.h"
#include "core/ops/shared/contraction.h"
#include "core/ops/shared/einsum.h"
#include "core/ops/shared/matmul.h"
#include "core/ops/shared/slice.h"

namespace shapewright::mxnet {
namespace {

struct MatrixProduct {
  static void Declare(auto& s) {
    s.Op("_npi_matmul", "Multiplies matrices on the last two axes. The other axes broadcast.");
    s.Input("a").Input("b");
    s.Outputs({"out"});
  }

  static void Relate(Relations& r) { RelateMatMul(r); }
  static Dim MultiplyAdds(const NodeShapes& shapes) {
    return Product(shapes.outputs[0]) * shapes.inputs[0].back();
  }
  static Value Lower(Lowering& b) { return MatMulWithVectors(b.Input(0), b.Input(1)); }
};

// Sums products over pairs of axes. The output has the other axes of `a`, and then those of `b`.
struct TensorProduct {
  enum class Form : uint8_t { kDot, kListed, kCounted };
  struct SummedAxes {
    Ints of_a;
    Ints of_b;
  };

  Form form = Form::kDot;
  SummedAxes listed{};
  int64_t count = 1;

  static std::vector<TensorProduct> Variants() { return {{}, {Form::kListed}, {Form::kCounted}}; }

  void Declare(auto& s) {
    if (form == Form::kDot) {
      s.Op("_np_dot", "Sums products over the last axis of a and the last but one of b.");
    } else if (form == Form::kListed) {
      s.Op("_npi_tensordot", "Sums products over pairs of axes.");
      s.Attr("a_axes_summed", listed.of_a, "The axes of a to sum over.").Required();
      s.Attr("b_axes_summed", listed.of_b, "For each of those, an axis of b.").Required();
      s.Check(listed.of_a.size() == listed.of_b.size(), "needs as many axes of `b` as of `a`");
      count = std::ssize(listed.of_a);
    } else {
      s.Op("_npi_tensordot_int_axes", "Sums products over the last axes of a and the first of b.");
      s.Attr("axes", count, "How many axes of each.").Required().AtMost(kMaxRank);
      count = std::max<int64_t>(count, 0);
    }
    s.Input("a").Input("b");
  }

  SummedAxes Summed(const Dims& a, const Dims& b) const {
    if (a.empty() || b.empty()) return {};  // A scalar just scales the other operand.
    if (form == Form::kListed) return listed;
    if (form == Form::kDot) return {{-1}, {b.size() == 1 ? -1 : -2}};
    return {AxesFrom(-static_cast<int>(count), 0), AxesFrom(0, static_cast<int>(count))};
  }

  // The shape of `operand`, where the other's rank and the output's leave it only one rank.
  std::optional<Dims> ShapeBeside(Relations& r, Port operand, const Dims& other) const {
    if (other.empty()) return ShapeRankedLike(r, operand, r.Output());
    const bool may_be_scalar = r.shape_mode() == ShapeMode::kNumpy && count > 0 &&
                               r.RankOf(r.Output()) == CountAxes(other);
    if (may_be_scalar) return std::nullopt;
    return ShapeRankedLike(r, operand, r.Output(), 2 * static_cast<int>(count) - CountAxes(other));
  }

  static Dims Unsummed(Relations& r, const Dims& shape, const Ints& summed) {
    const AxisSet dropped = DistinctAxes(r, summed, shape);
    Dims kept;
    for (size_t axis = 0; axis < shape.size(); ++axis) {
      if (!dropped.Has(axis)) kept.push_back(shape[axis]);
    }
    return kept;
  }

  void Relate(Relations& r) const {
    std::optional<Dims> a = r.ShapeOf(r.Input(0));
    std::optional<Dims> b = r.ShapeOf(r.Input(1));
    if (a && !b) b = ShapeBeside(r, r.Input(1), *a);
    if (b && !a) a = ShapeBeside(r, r.Input(0), *b);
    if (!a || !b) return;
    const auto [of_a, of_b] = Summed(*a, *b);
    const Dims output = Joined(Unsummed(r, *a, of_a), Unsummed(r, *b, of_b));
    for (size_t i = 0; i < of_a.size(); ++i) {
      r.Equal((*a)[AxisOf(r, of_a[i], *a)], (*b)[AxisOf(r, of_b[i], *b)], kInnerDims);
    }
    r.Equal(r.Output(), output);
  }

  Contraction AsContraction(const Dims& a, const Dims& b) const {
    const auto [of_a, of_b] = Summed(a, b);
    const int all = CountAxes(a) + CountAxes(b);
    Contraction product = {{AxesFrom(0, CountAxes(a)), AxesFrom(CountAxes(a), all)},
                           AxesFrom(0, all)};
    for (size_t i = 0; i < of_a.size(); ++i) {
      const int64_t shared = FromFront(of_a[i], CountAxes(a)).value();
      int64_t& replaced = product.operands[1][FromFront(of_b[i], CountAxes(b)).value()];
      for (const int64_t label : {shared, replaced}) {
        product.output.erase(std::ranges::find(product.output, label));
      }
      replaced = shared;
    }
    return product;
  }

  Dim MultiplyAdds(const NodeShapes& shapes) const {
    return AsContraction(shapes.inputs[0], shapes.inputs[1]).MultiplyAdds(shapes.inputs);
  }

  Value Lower(Lowering& b) const {
    return AsContraction(b.Input(0).shape(), b.Input(1).shape()).Apply(b.Inputs());
  }
};

struct Einsum {
  std::string subscripts;
  EinsumEquation equation;

  void Declare(auto& s) {
    s.Op("_npi_einsum", "Sums products over the axes whose letters the output lacks.");
    const int64_t operand_count = s.VariadicInputs();
    s.Attr("subscripts", subscripts, "A letter for each axis, as in `bij,bjk->bik` or `...ii`.");
    s.Ignore({"optimize"});
    equation = EinsumEquation(subscripts, static_cast<size_t>(operand_count));
  }

  void Relate(Relations& r) const { equation.Relate(r); }
  Dim MultiplyAdds(const NodeShapes& shapes) const { return equation.MultiplyAdds(shapes); }
  Value Lower(Lowering& b) const { return equation.Apply(b.Inputs()); }
};

}  // namespace

struct NumpyProducts : OperatorList<MatrixProduct, TensorProduct, Einsum> {};

}  // namespace shapewright::mxnet

template struct shapewright::Family<shapewright::mxnet::NumpyProducts>;
