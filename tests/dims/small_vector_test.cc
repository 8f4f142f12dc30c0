#include "core/dims/small_vector.h"

#include <gtest/gtest.h>

#include <random>
#include <utility>
#include <vector>

namespace shapewright {
namespace {

TEST(SmallVector, BehavesLikeStdVectorAcrossItsInlineCapacity) {
  std::mt19937 random(1);
  SmallVector<int, 3> ours;
  std::vector<int> theirs;
  for (int step = 0; step < 2000; ++step) {
    const auto at = static_cast<ptrdiff_t>(random() % (theirs.size() + 1));
    switch (random() % 4) {
      case 0:
        ours.insert(ours.begin() + at, step);
        theirs.insert(theirs.begin() + at, step);
        break;
      case 1:
        ours.erase(ours.begin() + at, ours.end());
        theirs.erase(theirs.begin() + at, theirs.end());
        break;
      case 2:
        ours.resize(ours.size() + 2, step);
        theirs.resize(theirs.size() + 2, step);
        break;
      default:
        SmallVector<int, 3> copy = ours;
        ours = std::move(copy);
    }
    ASSERT_EQ(std::vector<int>(ours.begin(), ours.end()), theirs);
  }
}

}  // namespace
}  // namespace shapewright
