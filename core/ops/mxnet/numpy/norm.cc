#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>

#include "core/ops/family.h"
#include "core/ops/lowering.h"
#include "core/ops/mxnet/numpy/reduced_axes.h"
#include "core/ops/mxnet/reals.h"
#include "core/ops/shared/axes.h"
#include "core/primitives/matrices.h"

namespace shapewright::mxnet {
namespace {

using enum ScalarOp;

struct Norm : NumpyAxes {
  // The values of `flag` that matter.
  static constexpr int64_t kOfAllElements = -2;
  static constexpr int64_t kFrobenius = 1;
  static constexpr int64_t kNuclear = 2;

  double ord = 2;
  int64_t flag = -1;

  void Declare(auto& s) {
    s.Op("_npi_norm", "The norm of vectors along one axis, or of matrices on two.");
    s.Attr("ord", ord, "The order.");
    s.Attr("axis", axes, "One axis or two; the last two if None.");
    DeclareKeepDims(s);
    s.Attr("flag", flag, "1 for Frobenius's norm, 2 for the nuclear, -2 for all as one vector.");
    s.Check(!axes || axes->size() == 1 || axes->size() == 2, "needs one axis or two");
    s.Input("data").NumberedOutputs(1, 3);
  }

  NumpyAxes AxesFor(int rank) const {
    if (flag == kOfAllElements) return {std::nullopt, keepdims};
    return {axes.value_or(rank < 2 ? Ints{-1} : Ints{-2, -1}), keepdims};
  }

  bool HasMatrixOrder() const {
    return std::abs(ord) == 1 || std::abs(ord) == 2 || std::isinf(ord);
  }

  void Relate(Relations& r) const {
    const std::optional<int> rank = axes ? 0 : r.RankOf(r.Input());
    if (!rank) return;
    if (const std::optional<Dims> data = r.ShapeOf(r.Input()); data && axes) {
      DistinctAxes(r, *axes, *data);
    }
    const NumpyAxes reduced = AxesFor(*rank);
    const bool is_of_matrices = reduced.axes && reduced.axes->size() == 2;
    if (is_of_matrices && flag != kFrobenius && flag != kNuclear && !HasMatrixOrder()) {
      r.Reject("has an `ord` that no norm of matrices has", "bad-attribute");
    }
    reduced.RelateAxes(r, false);
  }

  Value Extreme(Value x, const Ints& along) const {
    return Reduce(ord > 0 ? ReduceOp::kMax : ReduceOp::kMin, x, along);
  }

  Value OfVectors(Value sizes, const Ints& along) const {
    if (std::isinf(ord)) return Extreme(sizes, along);
    if (ord == 0) return Reduce(ReduceOp::kSum, Apply(kNotEqual, sizes, 0), along);
    return Apply(kPower, Reduce(ReduceOp::kSum, Apply(kPower, sizes, ord), along), 1 / ord);
  }

  Value Lower(Lowering& b) const {
    const Value x = AsReal(b.Input());
    const Ints along = AxesFor(x.rank()).Of(x);
    if (flag == kOfAllElements || (along.size() == 2 ? flag == kFrobenius : ord == 2)) {
      return Sqrt(Reduce(ReduceOp::kSum, x * x, along));
    }
    if (along.size() < 2) return OfVectors(Apply(kAbs, x), along);
    if (flag != kNuclear && std::abs(ord) != 2) {
      const int summed = std::isinf(ord) ? 1 : 0;
      return Extreme(Reduce(ReduceOp::kSum, Apply(kAbs, x), {along[summed]}), {along[1 - summed]});
    }
    const auto [first, second] = std::minmax(along[0], along[1]);
    const Value values = Svd::Of(MoveAxis(MoveAxis(x, second, -1), first, -1)).values;
    return flag == kNuclear ? Reduce(ReduceOp::kSum, values, {-1}) : Extreme(values, {-1});
  }
};

}  // namespace

struct NumpyNorms : OperatorList<Norm> {};

}  // namespace shapewright::mxnet

template struct shapewright::Family<shapewright::mxnet::NumpyNorms>;
