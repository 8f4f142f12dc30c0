#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/ops/family.h"
#include "core/ops/lowering.h"
#include "core/ops/mxnet/image_shape.h"
#include "core/ops/mxnet/variants.h"
#include "core/primitives/boxes.h"

namespace shapewright::mxnet {
namespace {

using enum ScalarOp;

// Each change is of one image (height, width, channels), grey or RGB, by an amount of shape (1,).
using Change = Value (*)(Value image, Value amount);

DType WorkingType(Value image) {
  return image.dtype() == DType::kFloat64 ? DType::kFloat64 : DType::kFloat32;
}

// Gives the image's dtype back. Bytes saturate, and every integer truncates.
Value Changed(Value image, Change change, Value amount) {
  const Value changed = change(Cast(image, WorkingType(image)), amount);
  return Cast(image.dtype() == DType::kUint8 ? Clip(changed, 0, 255) : changed, image.dtype());
}

// These two let a change be written for RGB, whatever the number of channels turns out to be.
Value AsRgb(Value image) {
  return Take(image, image.builder().Iota(3, DType::kInt64), 2, IndexMode::kClip);
}
Value UnlessGrey(Value image, Value rgb) {
  const Value is_colour = image.builder().Size(image.dim(2) - 1, image.dtype());
  return Where(is_colour, Slice(rgb, 2, 0, image.dim(2)), image);
}

// The BT.601 grey of each pixel, in every channel.
Value Luma(Value image) {
  const Value weights = Vector(image.builder(), std::array{0.299, 0.587, 0.114}, image.dtype());
  const Value rgb = AsRgb(image);
  return UnlessGrey(image, BroadcastTo(Reduce(ReduceOp::kSum, rgb * weights, {2}), rgb.shape()));
}

Value Brighten(Value image, Value factor) { return image * factor; }

Value Contrast(Value image, Value factor) {
  return image * factor + Mean(Luma(image), {0, 1}) * (1 - factor);
}

Value Saturate(Value image, Value factor) { return image + (Luma(image) - image) * (1 - factor); }

// A pixel keeps its greatest and least values. The hue is counted in sixths of a turn from red.
Value TurnHue(Value image, Value turns) {
  const Value rgb = AsRgb(image);
  const Value red = Slice(rgb, 2, 0, 1);
  const Value green = Slice(rgb, 2, 1, 1);
  const Value blue = Slice(rgb, 2, 2, 1);
  const Value most = Maximum(Maximum(red, green), blue);
  const Value chroma = most - Minimum(Minimum(red, green), blue);
  const Value divisor = Where(chroma, chroma, 1);
  const Value hue = Where(
      Apply(kEqual, most, red), (green - blue) / divisor,
      Where(Apply(kEqual, most, green), (blue - red) / divisor + 2, (red - green) / divisor + 4));
  const Value phase =
      Apply(kMod, hue + turns * 6 + 5 - image.builder().Iota(3, rgb.dtype()) * 2, 6);
  return UnlessGrey(image, most - chroma * Clip(Minimum(phase, 4 - phase), 0, 1));
}

// Here the amount has three numbers, one for each principal component of ImageNet's colours.
Value Light(Value image, Value amounts) {
  constexpr std::array kEigenvalues = {55.46, 4.794, 1.148};
  constexpr std::array kEigenvectors = {-0.5675, 0.7192,  0.4009,  -0.5808, -0.0045,
                                        -0.8140, -0.5836, -0.6948, 0.4203};
  Builder& b = image.builder();
  const Value components = Reshape(Vector(b, kEigenvectors, image.dtype()), {3, 3}) *
                           Vector(b, kEigenvalues, image.dtype());
  return UnlessGrey(image, AsRgb(image) + Ravel(Reduce(ReduceOp::kSum, components * amounts, {1})));
}

Value DrawBetween(Value image, double low, double high) {
  return image.builder().RandomUniform({1}, WorkingType(image)) * (high - low) + low;
}

struct EnhancementRow {
  Names names;
  const char* doc;
  Change change;
  double neutral;  // The amount that changes nothing.
};

// In the order of the attributes of ColourJitter.
constexpr auto kEnhancements = std::to_array<EnhancementRow>({
    {{"_image_random_brightness", "_npx__image_random_brightness"},
     "Multiplies an image by a random factor.",
     Brighten,
     1},
    {{"_image_random_contrast", "_npx__image_random_contrast"},
     "Scales an image about its mean grey by a random factor.",
     Contrast,
     1},
    {{"_image_random_saturation", "_npx__image_random_saturation"},
     "Scales each pixel about its own grey by a random factor.",
     Saturate,
     1},
    {{"_image_random_hue", "_npx__image_random_hue"},
     "Turns the hue of an image by a random share of the circle.",
     TurnHue,
     0},
});

struct RandomEnhancement : RowOf<kEnhancements>, KeepsOneImage {
  double min_factor = 0;
  double max_factor = 0;

  static std::vector<RandomEnhancement> Variants() { return OnePerRow<RandomEnhancement>(); }

  void Declare(auto& s) {
    DeclareRow(s);
    s.Attr("min_factor", min_factor, "The least amount.").Required().AtLeast(0);
    s.Attr("max_factor", max_factor, "The greatest amount.").Required().AtLeast(0);
    s.Input("data");
  }

  Value Lower(Lowering& b) const {
    return Changed(b.Input(), Get<&Row::change>(), DrawBetween(b.Input(), min_factor, max_factor));
  }
};

struct ColourJitter : KeepsOneImage {
  std::array<double, kEnhancements.size()> reach{};

  void Declare(auto& s) {
    s.Op("_image_random_color_jitter", "Makes four random changes of colour, in a random order.")
        .Alias({"_npx__image_random_color_jitter"});
    s.Attr("brightness", reach[0], "How far its factor may lie from 1.").Required();
    s.Attr("contrast", reach[1], "How far its factor may lie from 1.").Required();
    s.Attr("saturation", reach[2], "How far its factor may lie from 1.").Required();
    s.Attr("hue", reach[3], "The greatest share of a turn, either way.").Required();
    s.Input("data");
  }

  // A program cannot branch, so each round works out every change and keeps one.
  Value Lower(Lowering& b) const {
    Value image = b.Input();
    std::vector<Change> changes;
    std::vector<Value> amounts;
    for (size_t i = 0; i < reach.size(); ++i) {
      if (!(reach[i] > 0)) continue;
      changes.push_back(kColumn<kEnhancements, &EnhancementRow::change>[i]);
      amounts.push_back(DrawBetween(image, -reach[i], reach[i]) +
                        kColumn<kEnhancements, &EnhancementRow::neutral>[i]);
    }
    const int count = static_cast<int>(changes.size());
    const Value rounds = ArgSort(b.RandomUniform({count}, DType::kFloat64), 0, false);
    for (int round = 0; round < count; ++round) {
      const Value before = image;
      for (int i = 0; i < count; ++i) {
        image = Where(Apply(kEqual, Slice(rounds, 0, i, 1), round),
                      Changed(before, changes[i], amounts[i]), image);
      }
    }
    return image;
  }
};

struct Lighting : KeepsOneImage {
  bool is_random = false;
  Floats alpha{};
  double alpha_std = 0.05;

  static std::vector<Lighting> Variants() { return {{}, {{}, true}}; }

  void Declare(auto& s) {
    if (is_random) {
      s.Op("_image_random_lighting", "adjust_lighting by amounts that are drawn about 0.")
          .Alias({"_npx__image_random_lighting"});
      s.Attr("alpha_std", alpha_std, "The standard deviation of the amounts.");
    } else {
      s.Op("_image_adjust_lighting", "Adds the principal components of ImageNet's colours.")
          .Alias({"_npx__image_adjust_lighting"});
      s.Attr("alpha", alpha, "The amount of each of the three components.").Required();
      s.Check(alpha.size() == 3, "needs three numbers in `alpha`");
    }
    s.Input("data");
  }

  Value Lower(Lowering& b) const {
    const DType dtype = WorkingType(b.Input());
    return Changed(b.Input(), Light,
                   is_random ? b.RandomNormal({3}, dtype) * alpha_std : Vector(b, alpha, dtype));
  }
};

}  // namespace

struct ImageColours : OperatorList<RandomEnhancement, ColourJitter, Lighting> {};

}  // namespace shapewright::mxnet

template struct shapewright::Family<shapewright::mxnet::ImageColours>;
