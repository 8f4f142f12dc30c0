#include "core/graph/diagnostic.h"

#include <gtest/gtest.h>

namespace shapewright {
namespace {

TEST(Error, StartsWithItsPlaceInLinesAndCodePoints) {
  const auto source = std::make_shared<Source>("net.py", "a = 1\r\né = b\n");
  EXPECT_STREQ(Error("unknown-name", "no `b`", {source, {12, 13}}).what(), "net.py:2:5: no `b`");
  EXPECT_EQ(source->TextOf(source->LineSpan(1)), "a = 1");
}

TEST(DidYouMean, OffersOnlyWhatLooksLikeATypo) {
  const std::string_view known[] = {"kernel", "stride", "pad"};
  EXPECT_EQ(DidYouMean("kenrel", known), "; did you mean `kernel`?");
  EXPECT_EQ(DidYouMean("STRIDES", known), "; did you mean `stride`?");
  EXPECT_EQ(DidYouMean("layout", known), "");
}

}  // namespace
}  // namespace shapewright
