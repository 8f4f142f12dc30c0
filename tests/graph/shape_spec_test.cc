#include "core/graph/shape_spec.h"

#include <gmock/gmock.h>

#include "core/graph/diagnostic.h"

namespace shapewright {
namespace {

TEST(ShapeSpec, ReadsEverySpellingAlike) {
  for (const char* text : {"N,3,224", "(N, 3, 224)", "[N,3,224]", " N , 3 , 224 ", "Nx3x224",
                           "N×3×224", "('N', 3, 224)", "(N, 3L, 224L)", "N,3,224,", "N,3,2*112"}) {
    EXPECT_EQ(ParseShapeSpec(text), (ShapeSpec{"N", 3, 224})) << text;
  }
}

TEST(ShapeSpec, ReadsOpenDimsAndScalars) {
  EXPECT_EQ(ParseShapeSpec("None,?,-1,null"), ShapeSpec(4));
  EXPECT_EQ(ParseShapeSpec("()"), ShapeSpec());
}

TEST(ShapeSpec, DoesNotSplitANameAtItsX) {
  EXPECT_EQ(ParseShapeSpec("max_length"), ShapeSpec{"max_length"});
  EXPECT_EQ(ParseShapeSpec("boxes"), ShapeSpec{"boxes"});
}

TEST(ShapeSpec, ReadsWhatItWrites) {
  for (const ShapeSpec& shape : {ShapeSpec{8}, ShapeSpec{"N", DimSpec(), "min(H, 2) // 2"}}) {
    EXPECT_EQ(ParseShapeSpec(ToString(shape)), shape);
  }
}

TEST(ShapeSpec, RefusesWhatIsNoShapeAndQuotesIt) {
  for (const char* text :
       {"1,,3", "1,-2", "1.5,3", "(1,3", "1,99999999999999999999", "N+", "4//0"}) {
    EXPECT_THAT([&] { ParseShapeSpec(text); },
                testing::ThrowsMessage<Error>(testing::HasSubstr(text)))
        << text;
  }
}

}  // namespace
}  // namespace shapewright
