#include <cstddef>
#include <cstdint>
#include <optional>

#include "core/ops/family.h"
#include "core/ops/lowering.h"
#include "core/ops/mxnet/strided_ranges.h"
#include "core/ops/shared/axes.h"
#include "core/ops/shared/slice.h"

namespace shapewright::mxnet {
namespace {

void NeedElements(Relations& r, Dim size, Dim count, int axis) {
  if (r.shape_mode() == ShapeMode::kNumpy) return;
  // This is count >= 1, put so that the message can give the size.
  r.AtLeast(size, size + 1 - count,
            {"takes an empty slice of axis {2}, whose size is {0}", axis, "empty-slice"});
}

struct StridedSlice : StridedRanges {
  void Declare(auto& s) {
    s.Op("slice", "Python's [begin:end:step] on each leading axis.").Alias({"crop"});
    DeclareRanges(s);
    s.Input("data");
  }

  void Relate(Relations& r) const {
    if (begin.empty() && r.shape_mode() == ShapeMode::kClassic) {
      r.Reject("needs at least one entry in `begin` and in `end`", "bad-attribute");
    }
    std::optional<Dims> shape = ShapeRankedLike(r, r.Input(), r.Output());
    if (!shape) return;
    const int sliced = static_cast<int>(begin.size());
    NeedAxes(r, *shape, sliced);
    for (int axis = 0; axis < sliced; ++axis) {
      const Dim count = Extent((*shape)[axis], axis).count;
      NeedElements(r, (*shape)[axis], count, axis);
      (*shape)[axis] = r.shape_mode() == ShapeMode::kNumpy ? Max(count, 0) : count;
    }
    r.Equal(r.Output(), *shape);
  }

  Value Lower(Lowering& b) const {
    Value x = b.Input();
    const Dims output = b.OutputShape();
    for (int axis = 0; axis < static_cast<int>(begin.size()); ++axis) {
      const Dim first = output[axis] == 0 ? 0 : Extent(x.dim(axis), axis).first;
      x = Slice(x, axis, first, output[axis], Step(axis));
    }
    return x;
  }
};

struct SliceAxis {
  int64_t axis = 0;
  Dim begin;
  std::optional<Dim> end;

  void Declare(auto& s) {
    s.Op("slice_axis", "A range of one axis, which must lie within it.");
    s.Attr("axis", axis, "The axis to slice.").Required();
    s.Attr("begin", begin, "The first position; from the end if negative.").Required();
    s.Attr("end", end, "The position after the last; the end if None.").Required();
    s.Input("data");
  }

  void Relate(Relations& r) const {
    std::optional<Dims> shape = ShapeRankedLike(r, r.Input(), r.Output());
    if (!shape) return;
    const int along = AxisOf(r, axis, *shape);
    Dim& size = (*shape)[along];
    if (end) r.AtLeast(size, *end, {"has only {0} on axis {2}, but slices up to {1}", along});
    r.AtLeast(size, -begin, {"has only {0} on axis {2}, but starts {1} from the end", along});
    const Dim count = (end ? FromFront(*end, size) : size) - FromFront(begin, size);
    NeedElements(r, size, count, along);
    size = count;
    r.Equal(r.Output(), *shape);
  }

  Value Lower(Lowering& b) const {
    const Value x = b.Input();
    return Slice(x, axis, FromFront(begin, x.dim(axis)),
                 b.OutputShape()[CheckedAxis(axis, x.rank())]);
  }
};

struct SliceLike {
  std::optional<Ints> axes = Ints{};

  void Declare(auto& s) {
    s.Op("slice_like", "Keeps as much of the start of each axis as shape_like has.");
    s.Attr("axes", axes, "The axes to cut; all if empty, and none if None.");
    s.Input("data").Input("shape_like");
  }

  void Relate(Relations& r) const {
    if (!axes) return r.Equal(r.Output(), r.Input());
    if (axes->empty()) r.Equal(r.Output(), r.Input(1));
    std::optional<Dims> shape = ShapeRankedLike(r, r.Input(), r.Output());
    if (!shape) return;
    const std::optional<Dims> like =
        axes->empty() ? r.Ranked(r.Input(1), CountAxes(*shape)) : r.ShapeOf(r.Input(1));
    for (const int64_t listed : axes->empty() ? AxesFrom(0, CountAxes(*shape)) : *axes) {
      const int axis = AxisOf(r, listed, *shape);
      if (like) NeedAxes(r, *like, axis + 1, "shape_like");
      const Dim kept = like ? (*like)[axis] : r.Unknown();
      r.AtLeast((*shape)[axis], kept, {"has only {0} on axis {2}, but must keep {1}", axis});
      (*shape)[axis] = kept;
    }
    r.Equal(r.Output(), *shape);
  }

  static void RelateTypes(TypeRelations& t) { t.Same(t.Output(), t.Input()); }

  static Value Lower(Lowering& b) {
    Value x = b.Input();
    const Dims output = b.OutputShape();
    for (int axis = 0; axis < x.rank(); ++axis) x = Slice(x, axis, 0, output[axis]);
    return x;
  }
};

struct Crop {
  Dims offset = {0, 0};
  Dims h_w = {0, 0};
  bool center_crop = false;

  void Declare(auto& s) {
    s.Op("Crop", "Cuts a rectangle from images, of the size of h_w or of a second input.");
    const int64_t inputs = s.VariadicInputs();
    s.Attr("offset", offset, "The rectangle's first row and column.").AtLeast(0);
    s.Attr("h_w", h_w, "Its height and width, without a second input.").AtLeast(0);
    s.Attr("center_crop", center_crop, "Centre it, whatever the offset.");
    s.Check(inputs <= 2, "takes one or two inputs");
    s.Check(center_crop || offset.size() == 2, "needs two sizes in `offset`");
    s.Check(inputs == 2 || h_w.size() == 2, "needs two sizes in `h_w`");
  }

  void Relate(Relations& r) const {
    const Dims data = r.Ranked(r.Input(), 4);
    const Dims kept = r.input_count() == 2 ? r.Ranked(r.Input(1), 4).slice(2) : h_w;
    for (int i = 0; i < 2; ++i) {
      r.AtLeast(data[2 + i], center_crop ? kept[i] : offset[i] + kept[i],
                {"has only {0} on axis {2}, but crops up to {1}", 2 + i});
    }
    r.Equal(r.Output(), Joined(data.slice(0, 2), kept));
  }

  Value Lower(Lowering& b) const {
    Value x = b.Input();
    for (int i = 0; i < 2; ++i) {
      const Dim kept = b.OutputShape()[2 + i];
      x = Slice(x, 2 + i, center_crop ? FloorDiv(x.dim(2 + i) - kept, 2) : offset[i], kept);
    }
    return x;
  }
};

struct Padding {
  PadMode mode = PadMode::kConstant;
  Dims pad_width;
  double constant_value = 0;

  void Declare(auto& s) {
    s.Op("Pad", "Pads the spatial axes of images or volumes.").Alias({"pad"});
    s.Choice("mode", mode, {"constant", "edge", "reflect"},
             "Fill with a number, repeat the edge, or mirror about it.")
        .Required();
    s.Attr("pad_width", pad_width, "Before and after, for each axis in turn.")
        .Required()
        .AtLeast(0);
    s.Attr("constant_value", constant_value, "The number to fill with.");
    s.Check(pad_width.size() == 8 || pad_width.size() == 10,
            "needs 8 sizes in `pad_width` for data with four axes, or 10 for five");
    s.Check(pad_width.size() >= 4 && pad_width.slice(0, 4) == Dims(4, 0),
            "cannot pad the first two axes");
    s.Input("data");
  }

  Dim Before(size_t axis) const { return pad_width[2 * axis]; }
  Dim After(size_t axis) const { return pad_width[2 * axis + 1]; }

  void Relate(Relations& r) const {
    Dims shape = r.Ranked(r.Input(), CountAxes(pad_width) / 2);
    for (int axis = 2; axis < CountAxes(shape); ++axis) {
      if (mode == PadMode::kReflect) {
        r.AtLeast(shape[axis] - 1, Max(Before(axis), After(axis)),
                  {"can mirror at most {0} on axis {2}, but pads by {1}", axis});
      }
      shape[axis] += Before(axis) + After(axis);
    }
    r.Equal(r.Output(), shape);
  }

  Value Lower(Lowering& b) const {
    Value x = b.Input();
    for (int axis = 2; axis < x.rank(); ++axis) {
      x = Pad(x, axis, Before(axis), After(axis), mode, constant_value);
    }
    return x;
  }
};

}  // namespace

struct Slicings : OperatorList<StridedSlice, SliceAxis, SliceLike, Crop, Padding> {};

}  // namespace shapewright::mxnet

template struct shapewright::Family<shapewright::mxnet::Slicings>;
