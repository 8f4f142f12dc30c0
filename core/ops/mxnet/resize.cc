#include <cstdint>
#include <numeric>
#include <optional>
#include <vector>

#include "core/ops/family.h"
#include "core/ops/lowering.h"
#include "core/ops/mxnet/sliding.h"
#include "core/ops/shared/axes.h"

namespace shapewright::mxnet {
namespace {

struct UpSampling {
  enum class Sampling : uint8_t { kNearest, kBilinear };
  enum class Merging : uint8_t { kConcat, kSum };

  Dim scale = 1;
  Dim num_filter = 0;
  Sampling sampling = Sampling::kNearest;
  Merging merging = Merging::kConcat;

  void Declare(auto& s) {
    s.Op("UpSampling", "Enlarges images by a whole factor.");
    s.Attr("scale", scale, "The factor, for the first input.").Required().AtLeast(1);
    s.Attr("num_filter", num_filter, "The number of channels, for bilinear.").AtLeast(0);
    s.Choice("sample_type", sampling, {"nearest", "bilinear"},
             "Repeat the pixels, or apply a learned deconvolution to each channel.")
        .Required();
    s.Choice("multi_input_mode", merging, {"concat", "sum"},
             "How several inputs, each enlarged to the same size, are merged.");
    if (sampling == Sampling::kNearest) {
      s.VariadicInputs();
    } else {
      s.InputCount();
      s.Input("data").Learned("weight");
    }
    s.Ignore({"workspace"});
  }

  void RelateFurtherInput(Relations& r, const Dims& image, Dims& output) const {
    r.Equal(output[0], image[0], EqualOnAxis(0));
    const Dim factor = r.Quotient(output[2], image[2],
                                  {"cannot enlarge a height of {1} to {0} by a whole factor"});
    r.Equal(output[3], image[3] * factor, {"needs a width of {0}, but enlarges an input to {1}"});
    if (merging == Merging::kConcat) {
      output[1] += image[1];
    } else {
      r.Equal(output[1], image[1], EqualOnAxis(1));
    }
  }

  void Relate(Relations& r) const {
    const Dims data = r.Ranked(r.Input(), 4);
    Dims output = {data[0], data[1], data[2] * scale, data[3] * scale};
    if (sampling == Sampling::kBilinear) {
      const Dim kernel = 2 * scale - Mod(scale, 2);
      r.Equal(data[1], num_filter, {"gets {0} channels, but its `num_filter` is {1}"});
      r.Equal(r.Input(1), {data[1], 1, kernel, kernel});
    } else {
      for (int i = 1; i < r.input_count(); ++i) {
        RelateFurtherInput(r, r.Ranked(r.Input(i), 4), output);
      }
    }
    r.Equal(r.Output(), output);
  }

  Footprints FootprintsOf(const NodeShapes& /*shapes*/) const {
    const Dim span = sampling == Sampling::kBilinear ? Min(scale, 2) : 1;
    return {{2, span, 1, scale}, {3, span, 1, scale}};
  }

  Value Lower(Lowering& b) const {
    if (sampling == Sampling::kBilinear) {
      const int64_t stride = NeedNumber(scale, "scale");
      const WindowAxis axis = {.stride = stride, .pad_before = stride / 2, .pad_after = stride / 2};
      return ConvolveTransposed(b.Input(0), b.Input(1), {axis, axis},
                                NeedNumber(num_filter, "num_filter"));
    }
    std::vector<Value> images = b.Inputs();
    for (Value& image : images) {
      for (const int axis : {3, 2}) {
        image = Resize(image, axis, b.OutputShape()[axis], ResizeMode::kNearest);
      }
    }
    if (merging == Merging::kConcat) return Concat(images, 1);
    return std::accumulate(images.begin() + 1, images.end(), images.front());
  }
};

// MXNet multiplies in float32 and truncates, so 10 * 0.7 is 7.
int64_t ScaledInFloat(int64_t size, double scale) {
  return Scalar(static_cast<float>(size) * static_cast<float>(scale)).whole;
}

// The same as a formula, where a small fraction agrees with it on every size that MXNet takes.
std::optional<Dim> Scaled(Dim size, double scale) {
  constexpr int64_t kMaxDenominator = 1024;
  constexpr int64_t kMaxSize = 1 << 15;
  if (size.is_constant()) return ScaledInFloat(size.value(), scale);
  for (int64_t below = 1; below <= kMaxDenominator; ++below) {
    const int64_t above = ScaledInFloat(below, scale);
    int64_t agreed = 1;
    while (agreed * above < kMaxSize * below && agreed < kMaxSize &&
           ScaledInFloat(agreed, scale) == agreed * above / below) {
      ++agreed;
    }
    if (agreed == kMaxSize || agreed * above >= kMaxSize * below) {
      return FloorDiv(size * above, below);
    }
  }
  return std::nullopt;
}

struct BilinearResize {
  enum class Mode : uint8_t { kSize, kOddScale, kLike, kEvenDown, kEvenUp, kOddDown, kOddUp };

  Dim height = 1;
  Dim width = 1;
  std::optional<double> scale_height;
  std::optional<double> scale_width;
  Mode mode = Mode::kSize;
  bool align_corners = true;

  void Declare(auto& s) {
    s.Op("_contrib_BilinearResize2D", "Resizes images by linear interpolation.");
    s.Attr("height", height, "The output's height, without scales.").AtLeast(1);
    s.Attr("width", width, "The output's width, without scales.").AtLeast(1);
    s.Attr("scale_height", scale_height, "Multiplies the height.").AtLeast(0).AtMost(1 << 15);
    s.Attr("scale_width", scale_width, "Multiplies the width.").AtLeast(0).AtMost(1 << 15);
    s.Choice(
        "mode", mode,
        {"size", "odd_scale", "like", "to_even_down", "to_even_up", "to_odd_down", "to_odd_up"},
        "How the output's height and width are found.");
    s.Attr("align_corners", align_corners, "Line up the corner pixels' centres, not their edges.");
    s.Check(!IsScaled() || (scale_height && scale_width),
            "needs both `scale_height` and `scale_width`");
    s.Input("data").Input("like").If(mode == Mode::kLike);
  }

  bool IsScaled() const { return mode == Mode::kOddScale || (mode == Mode::kSize && scale_height); }

  std::optional<Dim> NewSize(Dim size, Dim fixed, double scale) const {
    if (mode == Mode::kSize) return IsScaled() ? Scaled(size, scale) : fixed;
    const Dim even_down = FloorDiv(size, 2) * 2;
    const Dim even_up = CeilDiv(size, 2) * 2;
    if (mode == Mode::kEvenDown) return even_down;
    if (mode == Mode::kEvenUp) return even_up;
    if (mode == Mode::kOddDown) return even_up - 1;
    if (mode == Mode::kOddUp) return even_down + 1;
    const std::optional<Dim> scaled = Scaled(even_down, scale);
    return scaled ? std::optional(*scaled + size - even_down) : std::nullopt;
  }

  void Relate(Relations& r) const {
    Dims shape = r.Ranked(r.Input(), 4);
    if (mode == Mode::kLike) {
      r.Equal(r.Output(), Joined(shape.slice(0, 2), r.Ranked(r.Input(1), 4).slice(2)));
      return;
    }
    const std::optional<Dim> rows = NewSize(shape[2], height, scale_height.value_or(1));
    const std::optional<Dim> columns = NewSize(shape[3], width, scale_width.value_or(1));
    r.Equal(r.Output(),
            {shape[0], shape[1], rows ? *rows : r.Unknown(), columns ? *columns : r.Unknown()});
  }

  Footprints FootprintsOf(const NodeShapes& shapes) const {
    const auto steps = [&](Dim size) { return align_corners ? Max(size - 1, 1) : size; };
    Footprints footprints;
    for (const int axis : {2, 3}) {
      const Dim size = shapes.inputs[0][axis];
      footprints.push_back({axis, Min(size, 2), steps(size), steps(shapes.outputs[0][axis])});
    }
    return footprints;
  }

  Value Lower(Lowering& b) const {
    Value image = b.Input();
    for (const int axis : {3, 2}) {
      const Dim size = b.OutputShape()[axis];
      // Either way, MXNet takes a lone pixel from the corner.
      const bool corners = align_corners || size == 1;
      image = Resize(image, axis, size, corners ? ResizeMode::kLinearCorners : ResizeMode::kLinear);
    }
    return image;
  }
};

}  // namespace

struct Resizings : OperatorList<UpSampling, BilinearResize> {};

}  // namespace shapewright::mxnet

template struct shapewright::Family<shapewright::mxnet::Resizings>;
