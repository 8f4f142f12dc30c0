#include <algorithm>
#include <cstddef>
#include <optional>
#include <vector>

#include "core/ops/family.h"
#include "core/ops/lowering.h"
#include "core/ops/mxnet/image_shape.h"
#include "core/ops/mxnet/reals.h"

namespace shapewright::mxnet {
namespace {

struct PixelsToTensor {
  static void Declare(auto& s) {
    s.Op("_image_to_tensor", "Moves the channels ahead of height and width, and divides by 255.");
    s.Input("data");
  }

  static void Relate(Relations& r) {
    std::optional<Dims> shape = ImageShape(r);
    if (!shape) return;
    std::rotate(shape->end() - 3, shape->end() - 1, shape->end());
    r.Equal(r.Output(), *shape);
  }

  static void RelateTypes(TypeRelations& t) { t.Is(t.Output(), DType::kFloat32); }
  static Value Lower(Lowering& b) {
    return MoveAxis(Cast(b.Input(), DType::kFloat32), -1, -3) / 255;
  }
};

struct ChannelNormalization {
  Floats means = {0, 0, 0, 0};
  Floats deviations = {1, 1, 1, 1};

  void Declare(auto& s) {
    s.Op("_image_normalize", "(x - mean) / std, on each of one or three channels.");
    s.Attr("mean", means, "One number, or one for each channel.");
    s.Attr("std", deviations, "One number, or one for each channel.");
    const auto covers = [](const Floats& numbers) {
      return numbers.size() == 1 || numbers.size() >= 3;
    };
    s.Check(covers(means) && covers(deviations),
            "needs one or three numbers in `mean` and in `std`");
    s.Input("data");
  }

  void Relate(Relations& r) const {
    const std::optional<Dims> shape = ImageShape(r);
    if (!shape) return;
    const Dim channels = (*shape)[shape->size() - 3];
    NeedGreyOrColour(r, channels);
    if (means.size() == 3 || deviations.size() == 3) {
      r.Equal(channels, 3, {"has statistics for {1} channels, but gets {0}"});
    }
    r.Equal(r.Output(), *shape);
  }

  static Value ByChannel(Value x, const Floats& numbers) {
    std::vector<Value> each;
    for (size_t i = 0; i < 3; ++i) {
      each.push_back(x.builder().Full({1, 1, 1}, numbers[numbers.size() == 1 ? 0 : i], x.dtype()));
    }
    return Slice(Concat(each, 0), 0, 0, x.dim(-3));
  }

  Value Lower(Lowering& b) const {
    const Value x = AsReal(b.Input());
    return (x - ByChannel(x, means)) / ByChannel(x, deviations);
  }
};

}  // namespace

struct Pixels : OperatorList<PixelsToTensor, ChannelNormalization> {};

}  // namespace shapewright::mxnet

template struct shapewright::Family<shapewright::mxnet::Pixels>;
