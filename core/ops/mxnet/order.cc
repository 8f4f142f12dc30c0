#include <cstdint>
#include <optional>
#include <vector>

#include "core/ops/family.h"
#include "core/ops/lowering.h"
#include "core/ops/shared/axes.h"

namespace shapewright::mxnet {
namespace {

struct Ordering {
  std::optional<int64_t> axis = -1;
  bool is_ascend = true;
  DType dtype = DType::kFloat32;

  void DeclareAxis(auto& s) {
    s.Attr("axis", axis, "The axis to order; all elements as one vector if None.");
    s.Input("data");
  }
  void DeclareDirection(auto& s) { s.Attr("is_ascend", is_ascend, "Put the least first."); }
  void DeclareIndexType(auto& s) { s.Attr("dtype", dtype, "The dtype of the positions."); }

  // The shape that is ordered along `Along()`. `output` has its rank.
  std::optional<Dims> OrderedShape(Relations& r) const {
    if (axis) return ShapeRankedLike(r, r.Input(), r.Output());
    const std::optional<Dims> data = r.ShapeOf(r.Input());
    if (!data) return std::nullopt;
    return Dims{Product(*data)};
  }
  int64_t Along() const { return axis.value_or(0); }
  Value Ordered(Lowering& b) const { return axis ? b.Input() : Ravel(b.Input()); }
};

struct Sorting : Ordering {
  bool positions = false;

  static std::vector<Sorting> Variants() { return {{}, {{}, true}}; }

  void Declare(auto& s) {
    if (positions) {
      s.Op("argsort", "The positions that would sort an axis.");
    } else {
      s.Op("sort", "Sorts along an axis.");
    }
    DeclareAxis(s);
    DeclareDirection(s);
    positions ? DeclareIndexType(s) : s.NumberedOutputs(1, 1);
  }

  void Relate(Relations& r) const {
    if (!axis) r.Rank(r.Output(), 1);
    const std::optional<Dims> shape = OrderedShape(r);
    if (!shape) return;
    AxisOf(r, Along(), *shape);
    r.Equal(r.Output(), *shape);
  }

  void RelateTypes(TypeRelations& t) const { positions ? t.Is(t.Output(), dtype) : t.AllSame(); }

  Value Lower(Lowering& b) const {
    return (positions ? ArgSort : Sort)(Ordered(b), Along(), !is_ascend);
  }
};

struct TopK : Ordering {
  enum class Result : uint8_t { kIndices, kValue, kBoth, kMask };

  Dim k = 1;
  Result result = Result::kIndices;

  TopK() { is_ascend = false; }

  void Declare(auto& s) {
    s.Op("topk", "The k greatest, or least, elements along an axis.");
    DeclareAxis(s);
    s.Attr("k", k, "How many; all if less than 1.");
    s.Choice("ret_typ", result, {"indices", "value", "both", "mask"},
             "Give their positions, their values, both, or a 1 at each of them.");
    DeclareDirection(s);
    DeclareIndexType(s);
    if (result == Result::kValue) s.NumberedOutputs(1, 1);
    if (result == Result::kBoth) s.NumberedOutputs(2);
  }

  Dim Count(Dim size) const { return k.is_constant() && k.value() < 1 ? size : k; }

  void Relate(Relations& r) const {
    if (result == Result::kBoth) r.Equal(r.Output(1), r.Output(0));
    if (result == Result::kMask) {
      r.Equal(r.Output(), r.Input());
    } else if (!axis) {
      r.Rank(r.Output(), 1);
    }
    std::optional<Dims> shape = OrderedShape(r);
    if (!shape) return;
    const int along = AxisOf(r, Along(), *shape);
    Dim& size = (*shape)[along];
    r.AtLeast(size, Count(size), {"has only {0} elements on axis {2} to take {1} from", along});
    size = Count(size);
    if (result != Result::kMask) r.Equal(r.Output(), *shape);
  }

  void RelateTypes(TypeRelations& t) const {
    result == Result::kIndices ? t.Is(t.Output(), dtype) : t.Same(t.Output(), t.Input());
    if (result == Result::kBoth) t.Is(t.Output(1), dtype);
  }

  std::vector<Value> Lower(Lowering& b) const {
    const Value x = Ordered(b);
    const Dim count = Count(x.dim(Along()));
    const Value order = ArgSort(x, Along(), !is_ascend);
    if (result == Result::kMask) {
      return {Apply(ScalarOp::kLess, ArgSort(order, Along(), false), count)};
    }
    const Value top = Slice(order, Along(), 0, count);
    if (result == Result::kIndices) return {top};
    return {TakeAlong(x, top, Along(), IndexMode::kClip), top};
  }
};

}  // namespace

struct Orderings : OperatorList<Sorting, TopK> {};

}  // namespace shapewright::mxnet

template struct shapewright::Family<shapewright::mxnet::Orderings>;
