#include "core/primitives/elements.h"

#include <gmock/gmock.h>

#include <cmath>
#include <cstdint>
#include <numeric>

#include "tests/support/programs.h"

namespace shapewright {
namespace {

using testing::ElementsAre;

// The bit patterns are NumPy's.
TEST(Elements, RoundsToTheNearestEvenFloat16) {
  const Tensor halves =
      MakeTensor({9}, {1, -0.1, 2049, 2051, 65519, 65520, 6e-8, 2.9e-8, 6.1e-5}, DType::kFloat16);
  EXPECT_THAT(halves.values<uint16_t>(),
              ElementsAre(0x3C00, 0xAE66, 0x6800, 0x6802, 0x7BFF, 0x7C00, 0x0001, 0, 0x03FF));
}

TEST(Elements, Bfloat16IsTheTopOfFloat32) {
  EXPECT_THAT(MakeTensor({4}, {1, -3.14159, 1e39, 257}, DType::kBfloat16).values<uint16_t>(),
              ElementsAre(0x3F80, 0xC049, 0x7F80, 0x4380));
}

TEST(Elements, EveryShortFloatSurvivesFloat32) {
  for (const DType dtype : {DType::kFloat16, DType::kBfloat16}) {
    Tensor all(dtype, {65536});
    const std::span<uint16_t> bits = all.mutable_values<uint16_t>();
    std::iota(bits.begin(), bits.end(), uint16_t{0});
    const Tensor floats = Converted(all, DType::kFloat32);
    const Tensor back = Converted(floats, dtype);
    int changed = 0;
    for (size_t i = 0; i < bits.size(); ++i) {
      changed += !std::isnan(floats.values<float>()[i]) && back.values<uint16_t>()[i] != bits[i];
    }
    EXPECT_EQ(changed, 0) << NameOf(dtype);
  }
}

TEST(Elements, IntegersTruncateAndWrap) {
  EXPECT_THAT(ElementsOf(MakeTensor({4}, {2.9, -1.5, 300, NAN}, DType::kUint8)),
              ElementsAre(2, 255, 44, 0));
  EXPECT_THAT(ElementsOf(MakeTensor({3}, {0.5, 0, 256}, DType::kBool)), ElementsAre(1, 0, 1));
  EXPECT_THAT(ElementsOf(MakeTensor({1}, {0x1.8p63}, DType::kUint64)), ElementsAre(0x1.8p63));
}

}  // namespace
}  // namespace shapewright
