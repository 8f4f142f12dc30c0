#include "core/infer/valid_sizes.h"

#include <gmock/gmock.h>

#include "core/symbol/arithmetic.h"
#include "core/symbol/scope.h"

namespace shapewright {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

// Pooling by 4 is undone only where the height and the width are multiples of 4.
Graph SkipConnection() {
  Scope scope;
  const Symbol data = scope.Variable("data");
  const Symbol small = scope.Apply("Pooling", {data}, {{"kernel", {4, 4}}, {"stride", {4, 4}}});
  const Symbol large =
      scope.Apply("UpSampling", {small}, {{"scale", 4}, {"sample_type", "nearest"}});
  return (data + large).ToGraph();
}

TEST(ValidSizes, ListsThoseInTheRangeAndTheNearest) {
  const Given given = {.shapes = {{"data", {1, 3, "H", "W"}}}};
  const ValidSizes sizes = FindValidSizes(SkipConnection(), given, "H", {1, 13}, 101);
  EXPECT_THAT(sizes.valid, ElementsAre(4, 8, 12));
  EXPECT_EQ(sizes.below, 100);
  EXPECT_EQ(sizes.above, 104);
}

TEST(ValidSizes, TakesAnAxisThatOnlyInferenceFound) {
  const ValidSizes sizes = FindValidSizes(SkipConnection(), {}, "data_3", {1, 9}, 2);
  EXPECT_THAT(sizes.valid, ElementsAre(4, 8));
  EXPECT_EQ(sizes.below, std::nullopt);
}

TEST(ValidSizes, HasNoneWhereAnotherSizeDoesNotFit) {
  const Given given = {.shapes = {{"data", {1, 3, "H", 5}}}};
  EXPECT_THAT(FindValidSizes(SkipConnection(), given, "H", {1, 9}, 1).valid, IsEmpty());
}

}  // namespace
}  // namespace shapewright
