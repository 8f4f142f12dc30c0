#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/ops/family.h"
#include "core/ops/lowering.h"
#include "core/ops/mxnet/image_shape.h"
#include "core/ops/mxnet/opencv_resize.h"
#include "core/ops/mxnet/variants.h"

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

struct ImageResize {
  Dims size;
  bool keep_ratio = false;
  int64_t interp = 1;

  void Declare(auto& s) {
    s.Op("_image_resize", "Resizes an image, or each of a batch, as OpenCV does.")
        .Alias({"_npx__image_resize"});
    s.Attr("size", size, "The width and the height, or one size for both.").AtLeast(1);
    s.Attr("keep_ratio", keep_ratio, "Give one size to the shorter side only.");
    s.Attr("interp", interp, "0 is nearest, 1 linear, 2 cubic, 3 by area and 4 Lanczos.");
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

  Value Lower(Lowering& b) const {
    CheckOperands(interp >= 0 && interp <= static_cast<int64_t>(Interpolation::kLanczos),
                  "an `interp` from 0 to 4");
    const Dims output = b.OutputShape();
    return ResizeAsOpenCv(b.Input(), output[output.size() - 3], output[output.size() - 2],
                          static_cast<Interpolation>(interp));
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

struct ImageGeometry : OperatorList<ImageCrop, ImageResize, ImageFlip> {};

}  // namespace shapewright::mxnet

template struct shapewright::Family<shapewright::mxnet::ImageGeometry>;
