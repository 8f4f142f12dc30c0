#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "core/ops/family.h"
#include "core/ops/lowering.h"
#include "core/ops/mxnet/reshape_target.h"
#include "core/ops/shared/axes.h"
#include "core/ops/shared/broadcast.h"
#include "core/ops/shared/slice.h"
#include "core/ops/shared/transpose.h"

namespace shapewright::mxnet {
namespace {

struct CodedReshape {
  bool has_codes = false;
  ReshapeTarget target{};

  static std::vector<CodedReshape> Variants() { return {{}, {true}}; }

  void Declare(auto& s) {
    if (has_codes) {
      s.Op("_npx_reshape", "The same elements under a shape that may read the data's dims.")
          .Alias({"_npi_reshape"});
      s.Attr("newshape", target.entries,
             "Sizes and codes: -1 takes what is left, -2 copies a dim, -3 drops a 1, -4 copies the "
             "remaining dims, -5 merges two, and -6 splits one into the next two entries.")
          .Required()
          .AtLeast(kSplit.value());
      s.Attr("reverse", target.reverse, "Read the data's dims and `newshape` from the right.");
    } else {
      s.Op("_np_reshape", "The same elements under another shape.");
      s.Attr("newshape", target.entries, "Sizes, where -1 takes what is left.")
          .Required()
          .AtLeast(kInfer.value());
    }
    s.Ignore({"order"});
    target.Check(s, "needs two sizes to go with each -6 in `newshape`, of which one may be -1");
    s.Input("a");
  }

  void Relate(Relations& r) const { target.Relate(r); }
  static Value Lower(Lowering& b) { return b.Input(); }
};

struct Transposition {
  std::optional<Ints> axes;

  void Declare(auto& s) {
    s.Op("_np_transpose", "Puts the axes in another order.");
    s.Attr("axes", axes, "For each axis of the output, the data's; reversed if None.");
    s.Input("a");
  }

  void Relate(Relations& r) const { RelateTranspose(r, axes); }
  Value Lower(Lowering& b) const {
    return Transpose(b.Input(), OrderOrReversed(axes, b.Input().rank()));
  }
};

struct AxisMove {
  Ints source;
  Ints destination;

  void Declare(auto& s) {
    s.Op("_np_moveaxis", "Moves axes to new positions, while the others keep their order.");
    s.Attr("source", source, "The axes to move.").Required();
    s.Attr("destination", destination, "The position of each in the output.").Required();
    s.Check(source.size() == destination.size(), "needs a `destination` for each `source`");
    s.Input("a");
  }

  // The listed axes are distinct and in range.
  Ints Order(int rank) const {
    constexpr int64_t kVacant = -1;
    Ints order(rank, kVacant);
    AxisSet moved;
    for (size_t i = 0; i < source.size(); ++i) {
      const int64_t axis = FromFront(source[i], rank).value();
      order[FromFront(destination[i], rank).value()] = axis;
      moved.Add(axis);
    }
    int64_t next = 0;
    for (int64_t& axis : order) {
      while (moved.Has(next)) ++next;
      if (axis == kVacant) axis = next++;
    }
    return order;
  }

  void Relate(Relations& r) const {
    const std::optional<Dims> data = ShapeRankedLike(r, r.Input(), r.Output());
    if (!data) return;
    DistinctAxes(r, source, *data);
    DistinctAxes(r, destination, *data);
    RelateTranspose(r, Order(CountAxes(*data)));
  }

  Value Lower(Lowering& b) const { return Transpose(b.Input(), Order(b.Input().rank())); }
};

struct Stretch {
  Dims shape;

  void Declare(auto& s) {
    s.Op("_npi_broadcast_to", "Adds leading axes, and stretches those of size 1, to a shape.");
    s.Attr("shape", shape, "The output's shape, in which -2 keeps the data's dim.")
        .AtLeast(kCopy.value());
    for (const Dim entry : shape) s.Check(entry != kInfer, "cannot infer a -1 in `shape`");
    s.Input("array");
  }

  void Relate(Relations& r) const {
    const std::optional<Dims> data = r.ShapeOf(r.Input());
    const int added = data ? CountAxes(shape) - CountAxes(*data) : 0;
    if (added < 0) r.Reject("cannot broadcast " + ToString(*data) + " to fewer axes");
    Dims output = shape;
    for (int axis = 0; axis < CountAxes(shape); ++axis) {
      if (shape[axis] != kCopy) {
        if (data && axis >= added) RequireStretch(r, (*data)[axis - added], shape[axis], axis);
      } else if (axis < added) {
        r.Reject("has a -2 in `shape` for an axis that " + ToString(*data) + " lacks");
      } else {
        output[axis] = data ? (*data)[axis - added] : r.Unknown();
      }
    }
    r.Equal(r.Output(), output);
  }

  static Value Lower(Lowering& b) { return BroadcastTo(b.Input(), b.OutputShape()); }
};

struct Flip {
  std::optional<Ints> axes;

  void Declare(auto& s) {
    s.Op("_npi_flip", "Reverses the order of the elements along axes.");
    s.Attr("axis", axes, "The axes to reverse; all if None.").Required();
    s.Input("data");
  }

  void Relate(Relations& r) const {
    if (const std::optional<Dims> data = KeepShape(r); data && axes) DistinctAxes(r, *axes, *data);
  }

  Value Lower(Lowering& b) const {
    Value x = b.Input();
    for (const int64_t axis : axes.value_or(AxesFrom(0, x.rank()))) x = Reverse(x, axis);
    return x;
  }
};

struct Roll {
  std::optional<Dims> shifts;
  std::optional<Ints> axes;

  void Declare(auto& s) {
    s.Op("_np_roll", "Shifts the elements along axes. Those that leave one end enter the other.");
    s.Attr("shift", shifts, "How far towards the end: one number, or one for each axis.");
    s.Attr("axis", axes, "The axes to shift along; all elements as one vector if None.");
    s.Check(shifts && (shifts->size() == 1 || (axes && shifts->size() == axes->size())),
            "needs one `shift`, or one for each `axis`");
    s.Input("data");
  }

  void Relate(Relations& r) const {
    if (const std::optional<Dims> data = KeepShape(r); data && axes) DistinctAxes(r, *axes, *data);
  }

  Value Lower(Lowering& b) const {
    Value x = axes ? b.Input() : Ravel(b.Input());
    const Ints along = axes.value_or(Ints{0});
    const Dims by = shifts.value_or(Dims{0});
    for (size_t i = 0; i < along.size(); ++i) {
      const Dim size = x.dim(along[i]);
      const Dim wrapped = Mod(by[by.size() == 1 ? 0 : i], Max(size, 1));
      const Value tail = Slice(x, along[i], size - wrapped, wrapped);
      x = Concat(Values{tail, Slice(x, along[i], 0, size - wrapped)}, along[i]);
    }
    return x;
  }
};

struct QuarterTurns {
  int64_t k = 1;
  std::optional<Ints> axes;

  void Declare(auto& s) {
    s.Op("_npi_rot90", "Rotates the plane of two axes, from the first towards the second.");
    s.Attr("k", k, "The number of quarter turns.");
    s.Attr("axes", axes, "The two axes.");
    s.Check(axes && axes->size() == 2, "needs two `axes`");
    s.Input("data");
  }

  Ints Plane() const { return axes.value_or(Ints{0, 1}); }
  int64_t Turns() const { return Mod(k, 4).value(); }

  void Relate(Relations& r) const {
    std::optional<Dims> shape = ShapeRankedLike(r, r.Input(), r.Output());
    if (!shape) return;
    const Ints plane = Plane();
    DistinctAxes(r, plane, *shape);
    if (Turns() % 2 == 1) {
      std::swap((*shape)[AxisOf(r, plane[0], *shape)], (*shape)[AxisOf(r, plane[1], *shape)]);
    }
    r.Equal(r.Output(), *shape);
  }

  Value Lower(Lowering& b) const {
    const Ints plane = Plane();
    Value x = b.Input();
    for (int64_t turn = 0; turn < Turns(); ++turn) {
      x = SwapAxes(Reverse(x, plane[1]), plane[0], plane[1]);
    }
    return x;
  }
};

}  // namespace

struct NumpyRearrangements
    : OperatorList<CodedReshape, Transposition, AxisMove, Stretch, Flip, Roll, QuarterTurns> {};

}  // namespace shapewright::mxnet

template struct shapewright::Family<shapewright::mxnet::NumpyRearrangements>;
