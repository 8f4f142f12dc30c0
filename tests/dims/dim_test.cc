#include "core/dims/dim.h"

#include <gtest/gtest.h>

#include <limits>
#include <random>
#include <stdexcept>

#include "core/dims/polynomial.h"
#include "core/dims/pool.h"
#include "core/dims/substitute.h"
#include "tests/support/formula.h"

namespace shapewright {
namespace {

TEST(Dim, ComesToItsShortestForm) {
  const std::pair<const char*, const char*> cases[] = {
      {"-7 // 2", "-4"},
      {"-7 % 2", "1"},
      {"H + 2 - H", "2"},
      {"(H + 2 - 3) // 2 + 1", "(H + 1) // 2"},
      {"(H - 3) // 2 + 1", "(H - 1) // 2"},
      {"((H + 1) // 2 + 1) // 2", "(H + 3) // 4"},
      {"(4 * H + 6) // 2", "2 * H + 3"},
      {"(6 * H + 3) // 4", "(3 * H + 1) // 2"},
      {"H - 16 * (H // 16)", "H % 16"},
      {"120 * N // (8 * N)", "15"},
      {"N * (H - 2) * (W - 2) * 6 // (3 * (H - 2))", "2 * N * (W - 2)"},
      {"(H - 2) * (W - 2) * 64", "64 * (H - 2) * (W - 2)"},
      {"(H - 4) * (H - 4)", "(H - 4) * (H - 4)"},
      {"3 - H // 2", "3 - H // 2"},
      {"-(H // 2)", "-(H // 2)"},
      {"min(H, H + 1)", "H"},
      {"max(H, 1)", "H"},
      {"max(max(H, W), W)", "max(H, W)"},
      {"min(min(H, 9), 4)", "min(H, 4)"},
  };
  for (const auto& [text, shortest] : cases) {
    DimPool pool;
    EXPECT_EQ(ToString(pool.Parse(text)), shortest) << text;
  }
}

TEST(Dim, FiftyStridedLayersGiveOneShortFormula) {
  DimPool pool;
  Dim height = pool.Named("H");
  for (int layer = 0; layer < 50; ++layer) {
    height = FloorDiv(height + 2 - 3, layer % 2 == 0 ? 2 : 1) + 1;
  }
  EXPECT_EQ(ToString(height), "(H + 33554431) // 33554432");
}

TEST(Dim, OverflowThrows) {
  DimPool pool;
  const Dim most = std::numeric_limits<int64_t>::max();
  EXPECT_THROW(most + 1, std::overflow_error);
  EXPECT_THROW(most * pool.Named("N") * 2, std::overflow_error);
  EXPECT_THROW(FloorDiv(-most - 1, -1), std::overflow_error);
  EXPECT_THROW(FloorDiv(pool.Named("N"), 0), std::domain_error);
}

TEST(Dim, RunawayFormulaIsRefused) {
  DimPool pool;
  const auto grow = [&] {
    Dim product = 1;
    for (int i = 0; i < 32; ++i) product *= pool.Named("x" + std::to_string(i)) + 1;
  };
  EXPECT_THROW(grow(), std::overflow_error);
}

TEST(Dim, RefusesMalformedText) {
  for (const char* text : {"", "H +", "(H", "H W", "3x", "H / 2", "H // 0", "min(H)", "lambda",
                           "99999999999999999999"}) {
    EXPECT_THROW(DimPool().Parse(text), std::invalid_argument) << text;
  }
  EXPECT_THROW(DimPool().Parse(std::string(100000, '(')), std::invalid_argument);
}

TEST(Dim, ProductOfShrunkSizesIsKnownToBePositive) {
  DimPool pool;
  const Dim area = pool.Parse("(H - 2) * (W - 2)");
  pool.Narrow(0, {3, Range::kNoHigh});
  pool.Narrow(1, {4, Range::kNoHigh});
  EXPECT_EQ(RangeOf(area), (Range{2, Range::kNoHigh}));
}

TEST(Dim, AgreesWithIntegerArithmeticOnRandomFormulas) {
  std::mt19937 random(7);
  for (int trial = 0; trial < 3000; ++trial) {
    DimPool pool;
    const Dims symbols = {pool.Named("a"), pool.Named("b"), pool.Named("c")};
    const Formula formula(random, 3, 4);
    const Dim dim = formula.On(symbols);
    const std::string text = ToString(dim);
    const Factorization product = Factor(dim);
    ASSERT_EQ(Product(product.factors) * product.constant, dim) << text;
    for (int point = 0; point < 8; ++point) {
      Ints values;
      DimPool numbers;
      for (const char* name : {"a", "b", "c"}) {
        values.push_back(static_cast<int64_t>(1 + random() % 12));
        numbers.Alias(name, values.back());
      }
      const int64_t expected = formula.On(values);
      ASSERT_EQ(Substitute(dim, [&](const Atom* atom) { return Dim(values[atom->symbol]); }),
                Dim(expected))
          << text;
      ASSERT_EQ(numbers.Parse(text), Dim(expected)) << text;
      ASSERT_TRUE(RangeOf(dim).Contains(expected)) << text;
    }
  }
}

}  // namespace
}  // namespace shapewright
