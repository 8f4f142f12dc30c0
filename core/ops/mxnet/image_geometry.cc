#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/ops/family.h"
#include "core/ops/lowering.h"
#include "core/ops/mxnet/image_shape.h"
#include "core/ops/mxnet/opencv_resize.h"
#include "core/ops/mxnet/variants.h"
#include "core/primitives/boxes.h"

namespace shapewright::mxnet {
namespace {

// Images are (height, width, channels), after any batch.

struct ImageCrop {
  Dim x = 0;
  Dim y = 0;
  Dim width = 1;
  Dim height = 1;

  void Declare(auto& s) {
    s.Op("_image_crop", "Cuts a rectangle from an image, or from each of a batch.")
        .Alias({"_npx__image_crop"});
    s.Attr("x", x, "The first column.").Required().AtLeast(0);
    s.Attr("y", y, "The first row.").Required().AtLeast(0);
    s.Attr("width", width, "The number of columns.").Required().AtLeast(1);
    s.Attr("height", height, "The number of rows.").Required().AtLeast(1);
    s.Input("data");
  }

  void Relate(Relations& r) const {
    std::optional<Dims> shape = ImageShape(r);
    if (!shape) return;
    NeedGreyOrColour(r, shape->back());
    const auto cut = [&](int axis, Dim first, Dim count) {
      r.AtLeast((*shape)[axis], first + count,
                {"has only {0} on axis {2}, but crops up to {1}", axis});
      (*shape)[axis] = count;
    };
    cut(CountAxes(*shape) - 3, y, height);
    cut(CountAxes(*shape) - 2, x, width);
    r.Equal(r.Output(), *shape);
  }

  Value Lower(Lowering& b) const { return Slice(Slice(b.Input(), -3, y, height), -2, x, width); }
};

struct Interpolating {
  int64_t interp = 1;

  void DeclareInterpolation(auto& s) {
    s.Attr("interp", interp, "0 is nearest, 1 linear, 2 cubic, 3 by area and 4 Lanczos.");
  }

  Value Lower(Lowering& b) const {
    CheckOperands(interp >= 0 && interp <= static_cast<int64_t>(Interpolation::kLanczos),
                  "an `interp` from 0 to 4");
    const Dims output = b.OutputShape();
    return ResizeAsOpenCv(b.Input(), output[output.size() - 3], output[output.size() - 2],
                          static_cast<Interpolation>(interp));
  }
};

struct ImageResize : Interpolating {
  Dims size;
  bool keep_ratio = false;

  void Declare(auto& s) {
    s.Op("_image_resize", "Resizes an image, or each of a batch, as OpenCV does.")
        .Alias({"_npx__image_resize"});
    s.Attr("size", size, "The width and the height, or one size for both.").AtLeast(1);
    s.Attr("keep_ratio", keep_ratio, "Give one size to the shorter side only.");
    DeclareInterpolation(s);
    s.Check(size.size() == 1 || size.size() == 2, "needs one or two sizes in `size`");
    s.Input("data");
  }

  void Relate(Relations& r) const {
    std::optional<Dims> shape = ImageShape(r);
    if (!shape) return;
    Dim& height = (*shape)[shape->size() - 3];
    Dim& width = (*shape)[shape->size() - 2];
    if (keep_ratio && size.size() == 1) {
      const Dim shorter = Min(height, width);
      r.AtLeast(shorter, 1, {"cannot keep the ratio of an empty image"});
      height = FloorDiv(height * size[0], shorter);
      width = FloorDiv(width * size[0], shorter);
    } else {
      height = size.back();
      width = size.front();
    }
    r.Equal(r.Output(), *shape);
  }
};

struct ResizeOne : Interpolating {
  Dim width = 1;
  Dim height = 1;

  void Declare(auto& s) {
    s.Op("_cvimresize", "Resizes one image, as OpenCV does.").Alias({"_npi_cvimresize"});
    s.Attr("w", width, "The output's width.").Required().AtLeast(1);
    s.Attr("h", height, "The output's height.").Required().AtLeast(1);
    DeclareInterpolation(s);
    s.Input("data");
  }

  void Relate(Relations& r) const {
    r.Equal(r.Output(), {height, width, r.Ranked(r.Input(), 3)[2]});
  }
};

struct ImageBorder {
  // The values are OpenCV's.
  enum Type : uint8_t { kConstant, kEdge, kMirror, kWrap, kReflect };

  std::array<Dim, 2> before{};
  std::array<Dim, 2> after{};
  int64_t type = kConstant;
  double value = 0;
  Floats values;

  void Declare(auto& s) {
    s.Op("_cvcopyMakeBorder", "Puts a border around one image, as OpenCV does.");
    s.Attr("top", before[0], "Rows above.").Required().AtLeast(0);
    s.Attr("bot", after[0], "Rows below.").Required().AtLeast(0);
    s.Attr("left", before[1], "Columns to the left.").Required().AtLeast(0);
    s.Attr("right", after[1], "Columns to the right.").Required().AtLeast(0);
    s.Attr("type", type,
           "0 fills, 1 repeats the edge, 2 mirrors, 3 wraps, 4 mirrors past the edge.")
        .AtLeast(kConstant)
        .AtMost(kReflect);
    s.Attr("value", value, "What fills the first three channels, without `values`.");
    s.Attr("values", values, "What fills each channel.");
    s.Input("data");
  }

  void Relate(Relations& r) const {
    Dims shape = r.Ranked(r.Input(), 3);
    for (int axis = 0; axis < 2; ++axis) shape[axis] += before[axis] + after[axis];
    r.Equal(r.Output(), shape);
  }

  // Folds positions back and forth, since a border may be wider than the image.
  Value Mirrored(Value at, Dim size) const {
    const Dim period = type == kMirror ? 2 * size : 2 * size - 2;
    const Value phase = Apply(ScalarOp::kMod, at, period);
    return Minimum(phase, -phase + (type == kMirror ? period - 1 : period));
  }

  // Channels that get no number are 0.
  Value Colour(Builder& b, Dim channels, DType dtype) const {
    Floats numbers = values.empty() ? Floats(3, value) : values;
    numbers.push_back(0);
    Value colour = Take(Vector(b, numbers, DType::kFloat64), b.Iota(channels, DType::kInt64), 0,
                        IndexMode::kClip);
    if (!IsFloat(dtype)) colour = Apply(ScalarOp::kRoundHalfEven, colour);
    return Cast(dtype == DType::kUint8 ? Clip(colour, 0, 255) : colour, dtype);
  }

  Value Lower(Lowering& b) const {
    Value x = b.Input();
    for (int axis = 0; axis < 2; ++axis) {
      const Dim size = x.dim(axis);
      const Value at = b.Iota(b.OutputShape()[axis], DType::kInt64) - before[axis];
      x = Take(x, type == kMirror || type == kReflect ? Mirrored(at, size) : at, axis,
               type == kWrap ? IndexMode::kWrap : IndexMode::kClip);
      if (type != kConstant) continue;
      const Value is_inside = Apply(ScalarOp::kEqual, at, Clip(at, 0, size - 1));
      x = Where(AlongAxis(is_inside, axis, 3), x, Colour(b, x.dim(2), x.dtype()));
    }
    return x;
  }
};

struct FlipRow {
  Names names;
  const char* doc;
  uint8_t axis;
  bool by_chance = false;
};

constexpr auto kFlips = std::to_array<FlipRow>({
    {{"_image_flip_left_right", "_npx__image_flip_left_right"}, "Mirrors an image.", 1},
    {{"_image_flip_top_bottom", "_npx__image_flip_top_bottom"}, "Reverses an image's rows.", 0},
    {{"_image_random_flip_left_right", "_npx__image_random_flip_left_right"},
     "Mirrors an image half of the time.",
     1,
     true},
    {{"_image_random_flip_top_bottom", "_npx__image_random_flip_top_bottom"},
     "Reverses an image's rows half of the time.",
     0,
     true},
});

struct ImageFlip : RowOf<kFlips>, KeepsOneImage {
  static std::vector<ImageFlip> Variants() { return OnePerRow<ImageFlip>(); }

  void Declare(auto& s) const {
    DeclareRow(s);
    s.Input("data");
  }

  Value Lower(Lowering& b) const {
    const Value flipped = Reverse(b.Input(), Get<&Row::axis>());
    if (!Get<&Row::by_chance>()) return flipped;
    return Where(Apply(ScalarOp::kLess, b.RandomUniform({1}, DType::kFloat32), 0.5), flipped,
                 b.Input());
  }
};

}  // namespace

struct ImageGeometry : OperatorList<ImageCrop, ImageResize, ResizeOne, ImageBorder, ImageFlip> {};

}  // namespace shapewright::mxnet

template struct shapewright::Family<shapewright::mxnet::ImageGeometry>;
