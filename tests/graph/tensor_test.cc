#include "core/graph/tensor.h"

#include <gmock/gmock.h>

#include "core/graph/diagnostic.h"

namespace shapewright {
namespace {

TEST(Tensor, CopiesShareElementsAndVersionButClonesDoNot) {
  Tensor tensor(DType::kFloat32, {2});
  const Tensor copy = tensor;
  const Tensor clone = tensor.Clone();
  const uint64_t before = copy.version();
  tensor.mutable_values<float>()[1] = 5;
  EXPECT_THAT(copy.values<float>(), testing::ElementsAre(0, 5));
  EXPECT_THAT(clone.values<float>(), testing::ElementsAre(0, 0));
  EXPECT_NE(copy.version(), before);
}

TEST(Tensor, MayBeEmptyOrAScalar) {
  EXPECT_EQ(Tensor(DType::kInt64, {3, 0}).size(), 0);
  EXPECT_EQ(Tensor(DType::kInt64, {}).bytes().size(), 8);
}

TEST(Tensor, RefusesASizeThatOverflows) {
  EXPECT_THROW(Tensor(DType::kFloat32, {int64_t{1} << 31, int64_t{1} << 31}), Error);
  EXPECT_THROW(Tensor(DType::kFloat32, {2, -1}), Error);
}

}  // namespace
}  // namespace shapewright
