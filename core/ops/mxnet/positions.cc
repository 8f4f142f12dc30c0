#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/ops/family.h"
#include "core/ops/lowering.h"
#include "core/ops/shared/axes.h"

namespace shapewright::mxnet {
namespace {

// The array that flat positions and coordinates refer to. Its first dim plays no part.
struct Indexed {
  std::optional<Dims> shape;

  void DeclareIndexed(auto& s) {
    s.Attr("shape", shape, "The shape of the array that is indexed; its first dim may be -1.");
    s.Check(shape && !shape->empty(), "needs a `shape`");
    const auto is_empty = [](Dim dim) { return dim.is_constant() && dim.value() < 1; };
    s.Check(!shape || shape->empty() || std::ranges::none_of(shape->slice(1), is_empty),
            "needs sizes of at least 1 in `shape`, after the first");
    s.Input("data", Typical::kIndex);
  }

  int rank() const { return CountAxes(*shape); }
};

struct RavelIndex : Indexed {
  void Declare(auto& s) {
    s.Op("_ravel_multi_index", "The flat position of each column of coordinates.")
        .Alias({"ravel_multi_index"});
    DeclareIndexed(s);
  }

  void Relate(Relations& r) const { r.Equal(r.Input(), {rank(), r.Ranked(r.Output(), 1)[0]}); }

  Value Lower(Lowering& b) const {
    const Value coordinates = Cast(b.Input(), DType::kInt64);
    Value flat = Slice(coordinates, 0, 0, 1);
    for (int axis = 1; axis < rank(); ++axis) {
      flat = flat * (*shape)[axis] + Slice(coordinates, 0, axis, 1);
    }
    return flat;
  }
};

struct UnravelIndex : Indexed {
  void Declare(auto& s) {
    s.Op("_unravel_index", "The coordinates of each flat position, along a new first axis.")
        .Alias({"unravel_index"});
    DeclareIndexed(s);
  }

  void Relate(Relations& r) const {
    if (const std::optional<Dims> flat = ShapeRankedLike(r, r.Input(), r.Output(), -1)) {
      r.Equal(r.Output(), Joined({rank()}, *flat));
    }
  }

  Value Lower(Lowering& b) const {
    std::vector<Value> coordinates(shape->size());
    Value rest = Cast(Ravel(b.Input()), DType::kInt64);
    for (int axis = rank() - 1; axis > 0; --axis) {
      const Value outer = rest / (*shape)[axis];
      coordinates[axis] = rest - outer * (*shape)[axis];
      rest = outer;
    }
    coordinates[0] = rest;
    return Concat(coordinates, 0);
  }
};

struct IndexArray {
  std::optional<Ints> axes;

  void Declare(auto& s) {
    s.Op("_contrib_index_array", "The coordinates of each element, along a new last axis.");
    s.Attr("axes", axes, "The axes whose coordinates to give; all if None.");
    s.Input("data");
  }

  Ints Listed(int rank) const { return axes.value_or(AxesFrom(0, rank)); }

  void Relate(Relations& r) const {
    std::optional<Dims> shape = ShapeRankedLike(r, r.Input(), r.Output(), -1);
    if (!shape) return;
    const Ints listed = Listed(CountAxes(*shape));
    for (const int64_t axis : listed) AxisOf(r, axis, *shape);
    shape->push_back(std::ssize(listed));
    r.Equal(r.Output(), *shape);
  }

  static void RelateTypes(TypeRelations& t) { t.Is(t.Output(), DType::kInt64); }

  Value Lower(Lowering& b) const {
    const Value x = b.Input();
    std::vector<Value> columns = {b.Full(Joined(x.shape(), Dims{0}), 0, DType::kInt64)};
    for (const int64_t axis : Listed(x.rank())) {
      const Value along = AlongAxis(b.Iota(x.dim(axis), DType::kInt64), axis, x.rank());
      columns.push_back(ExpandDims(BroadcastTo(along, x.shape()), -1));
    }
    return Concat(columns, -1);
  }
};

}  // namespace

struct Positions : OperatorList<RavelIndex, UnravelIndex, IndexArray> {};

}  // namespace shapewright::mxnet

template struct shapewright::Family<shapewright::mxnet::Positions>;
