#include <gmock/gmock.h>

#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include "core/graph/diagnostic.h"
#include "core/primitives/functions.h"
#include "tests/support/backends.h"
#include "tests/support/programs.h"

namespace shapewright {
namespace {

using testing::ElementsAre;
using testing::NanSensitiveDoubleNear;

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

struct Row {
  ScalarOp op;
  std::vector<double> a, b, expected;
};

// The digits are NumPy's, or Python's for erf, its inverse and gamma.
const Row kFloatRows[] = {
    {ScalarOp::kSqrt, {0.25, 2}, {}, {0.5, 1.41421356237}},
    {ScalarOp::kCbrt, {-8, 2}, {}, {-2, 1.25992104989}},
    {ScalarOp::kExp, {-1, 2}, {}, {0.367879441171, 7.38905609893}},
    {ScalarOp::kExpm1, {1e-09, 2}, {}, {1.0000000005e-09, 6.38905609893}},
    {ScalarOp::kLog, {0.5, 3}, {}, {-0.69314718056, 1.09861228867}},
    {ScalarOp::kLog1p, {1e-09, 3}, {}, {9.999999995e-10, 1.38629436112}},
    {ScalarOp::kLog2, {0.5, 3}, {}, {-1, 1.58496250072}},
    {ScalarOp::kLog10, {0.5, 3}, {}, {-0.301029995664, 0.47712125472}},
    {ScalarOp::kSin, {-1, 2}, {}, {-0.841470984808, 0.909297426826}},
    {ScalarOp::kCos, {-1, 2}, {}, {0.540302305868, -0.416146836547}},
    {ScalarOp::kTan, {-1, 2}, {}, {-1.55740772465, -2.18503986326}},
    {ScalarOp::kAsin, {-1, 0.25}, {}, {-1.57079632679, 0.252680255142}},
    {ScalarOp::kAcos, {-1, 0.25}, {}, {3.14159265359, 1.31811607165}},
    {ScalarOp::kAtan, {-1, 2}, {}, {-0.785398163397, 1.10714871779}},
    {ScalarOp::kSinh, {-1, 2}, {}, {-1.17520119364, 3.62686040785}},
    {ScalarOp::kCosh, {-1, 2}, {}, {1.54308063482, 3.76219569108}},
    {ScalarOp::kTanh, {-0.5, 30}, {}, {-0.46211715726, 1}},
    {ScalarOp::kAsinh, {-1, 2}, {}, {-0.88137358702, 1.44363547518}},
    {ScalarOp::kAcosh, {1.5, 2}, {}, {0.962423650119, 1.31695789692}},
    {ScalarOp::kAtanh, {-0.5, 0.25}, {}, {-0.549306144334, 0.255412811883}},
    {ScalarOp::kSigmoid, {-3, 200}, {}, {0.0474258731776, 1}},
    {ScalarOp::kSoftplus, {-3, 200}, {}, {0.0485873515737, 200}},
    {ScalarOp::kErf, {-0.5, 2}, {}, {-0.520499877813, 0.995322265019}},
    {ScalarOp::kErfInv,
     {-0.25, 0.5, 0.9990234375},
     {},
     {-0.225312055012, 0.476936276204, 2.33146777362}},
    {ScalarOp::kGamma, {-0.5, 5}, {}, {-3.54490770181, 24}},
    {ScalarOp::kLogGamma, {-0.5, 5}, {}, {1.26551212348, 3.17805383035}},
    {ScalarOp::kNegate, {-1, 2}, {}, {1, -2}},
    {ScalarOp::kAbs, {-1.5, 2, kNan}, {}, {1.5, 2, kNan}},
    {ScalarOp::kSign, {-1.5, 0, 2}, {}, {-1, 0, 1}},
    {ScalarOp::kFloor, {-1.5, 2.5}, {}, {-2, 2}},
    {ScalarOp::kCeil, {-1.5, 2.5}, {}, {-1, 3}},
    {ScalarOp::kTrunc, {-1.5, 2.5}, {}, {-1, 2}},
    {ScalarOp::kRoundHalfAway, {-2.5, 0.5, 1.5, 1.75}, {}, {-3, 1, 2, 2}},
    {ScalarOp::kRoundHalfDown, {-2.5, 0.5, 1.5, 1.75}, {}, {-3, 0, 1, 2}},
    {ScalarOp::kRoundHalfEven, {-2.5, 0.5, 1.5, 1.75}, {}, {-2, 0, 2, 2}},
    {ScalarOp::kSubtract, {1, 2}, {4, -3}, {-3, 5}},
    {ScalarOp::kDivide, {1, 0}, {-4, 0}, {-0.25, kNan}},
    {ScalarOp::kMod, {5.5, -5.5, 5.5, -4, 3}, {2, 2, -2, 2, 0}, {1.5, 0.5, -0.5, 0, 0}},
    {ScalarOp::kPower, {4, -2, -2, 0}, {-0.5, 3, 0.5, 0}, {0.5, -8, kNan, 1}},
    {ScalarOp::kMaximum, {1, kNan, 1}, {2, 2, kNan}, {2, kNan, kNan}},
    {ScalarOp::kMinimum, {1, kNan, 1}, {2, 2, kNan}, {1, kNan, kNan}},
    {ScalarOp::kHypot, {3}, {-4}, {5}},
    {ScalarOp::kAtan2, {1}, {-1}, {2.35619449019}},
    {ScalarOp::kCopySign, {2, -3, 4}, {-1, 5, -0.0}, {-2, 3, -4}},
    {ScalarOp::kLeaky, {-2, 2}, {0.25, 0.25}, {-0.5, 2}},
    {ScalarOp::kEqual, {1, 2, kNan}, {1, 1, kNan}, {1, 0, 0}},
    {ScalarOp::kNotEqual, {1, 2, kNan}, {1, 1, kNan}, {0, 1, 1}},
    {ScalarOp::kLess, {0, 1, 2}, {1, 1, 1}, {1, 0, 0}},
    {ScalarOp::kLessEqual, {0, 1, 2}, {1, 1, 1}, {1, 1, 0}},
    {ScalarOp::kGreater, {0, 1, 2}, {1, 1, 1}, {0, 0, 1}},
    {ScalarOp::kGreaterEqual, {0, 1, 2}, {1, 1, 1}, {0, 1, 1}},
    {ScalarOp::kAnd, {0, 0, 2, 2}, {0, -1, 0, -1}, {0, 0, 0, 1}},
    {ScalarOp::kOr, {0, 0, 2, 2}, {0, -1, 0, -1}, {0, 1, 1, 1}},
    {ScalarOp::kXor, {0, 0, 2, 2}, {0, -1, 0, -1}, {0, 1, 1, 0}},
};

const Row kIntegerRows[] = {
    {ScalarOp::kDivide, {7, -7, 7, 7}, {2, 2, 0, -1}, {3, -3, 0, -7}},
    {ScalarOp::kMod, {7, -7, 7, 7}, {3, 3, -3, 0}, {1, 2, -2, 0}},
    {ScalarOp::kPower, {3, -2, 2, -1, 0}, {4, 3, -1, -3, 0}, {81, -8, 0, -1, 1}},
    {ScalarOp::kBitAnd, {12, -1}, {10, 5}, {8, 5}},
    {ScalarOp::kBitOr, {12, -8}, {10, 5}, {14, -3}},
    {ScalarOp::kBitXor, {12, -1}, {10, 5}, {6, -6}},
    {ScalarOp::kGcd, {12, -12, 0, 0, 7}, {18, 8, -5, 0, -3}, {6, 4, 5, 0, 1}},
    {ScalarOp::kSqrt, {10, 16}, {}, {3, 4}},
    {ScalarOp::kAbs, {-3, 4}, {}, {3, 4}},
    {ScalarOp::kFloor, {-3, 4}, {}, {-3, 4}},
};

class Elementwise : public BackendTest {
 protected:
  Tensor Run(Value value) { return p.Evaluate(value, backend()); }

  void Check(const Row& row, DType dtype, double tolerance) {
    const Ints shape = {static_cast<int64_t>(row.a.size())};
    const Value a = p.Input(MakeTensor(shape, row.a, dtype));
    const std::vector<double> results =
        ElementsOf(Run(row.b.empty() ? Apply(row.op, a)
                                     : Apply(row.op, a, p.Input(MakeTensor(shape, row.b, dtype)))));
    for (size_t i = 0; i < results.size(); ++i) {
      const double margin = std::isnan(row.expected[i]) ? 0 : tolerance * std::abs(row.expected[i]);
      EXPECT_THAT(results[i], NanSensitiveDoubleNear(row.expected[i], margin))
          << "operation " << static_cast<int>(row.op) << " of " << row.a[i] << " in "
          << NameOf(dtype);
    }
  }

  TestProgram p;
};

TEST_P(Elementwise, MatchesNumpyOnFloats) {
  for (const Row& row : kFloatRows) {
    Check(row, DType::kFloat32, 2e-6);
    Check(row, DType::kFloat64, 1e-11);
  }
}

TEST_P(Elementwise, KeepsIntegerRules) {
  for (const Row& row : kIntegerRows) {
    for (const DType dtype : {DType::kInt8, DType::kInt32, DType::kInt64}) Check(row, dtype, 0);
  }
}

TEST_P(Elementwise, Broadcasts) {
  const Tensor sum = Run(p.Input(Counting({2, 1})) * 10 + p.Input(Counting({3})));
  EXPECT_EQ(sum.shape(), (Ints{2, 3}));
  EXPECT_THAT(ElementsOf(sum), ElementsAre(0, 1, 2, 10, 11, 12));
}

TEST_P(Elementwise, RunsInEveryDType) {
  for (int code = 0; code < kDTypeCount; ++code) {
    const auto dtype = static_cast<DType>(code);
    const Value x = p.Input(MakeTensor({3}, {0, 1, 5}, dtype));
    const Tensor result = Run(x * x + x);
    EXPECT_EQ(result.dtype(), dtype);
    const std::vector<double> expected =
        dtype == DType::kBool ? std::vector<double>{0, 1, 1} : std::vector<double>{0, 2, 30};
    EXPECT_EQ(ElementsOf(result), expected) << NameOf(dtype);
  }
}

TEST_P(Elementwise, NarrowDTypesWrapAndRoundAfterEachOperation) {
  const Value bytes = p.Input(MakeTensor({1}, {200}, DType::kUint8));
  EXPECT_THAT(ElementsOf(Run((bytes + 100) / 2)), ElementsAre(22));
  const Value half = p.Input(MakeTensor({1}, {2048}, DType::kFloat16));
  EXPECT_THAT(ElementsOf(Run(half + 1 + 1)), ElementsAre(2048));
}

TEST_P(Elementwise, KeepsInt64Exact) {
  constexpr int64_t kLarge = (int64_t{1} << 60) + 1;
  const Value x = p.Input(Counting({2}, DType::kInt64));
  EXPECT_THAT(Run((x + kLarge) * 3).values<int64_t>(), ElementsAre(3 * kLarge, 3 * kLarge + 3));
  constexpr int64_t kLeast = std::numeric_limits<int64_t>::min();
  EXPECT_THAT(Run((x + kLeast) / -1).values<int64_t>(), ElementsAre(kLeast, -(kLeast + 1)));
}

TEST_P(Elementwise, SelectsByAnyNonZero) {
  const Value condition = p.Input(MakeTensor({3}, {0.5, 0, -2}));
  EXPECT_THAT(ElementsOf(Run(Where(condition, p.Input(Counting({3}, DType::kInt32)) + 1, -1))),
              ElementsAre(1, -1, 3));
}

TEST_P(Elementwise, TakesScalarsAndEmptyAxes) {
  EXPECT_THAT(ElementsOf(Run(p.Input(MakeTensor({}, {3})) * 2)), ElementsAre(6));
  EXPECT_EQ(Run(p.Input(Counting({2, 0})) + p.Input(Counting({2, 1}))).shape(), (Ints{2, 0}));
}

TEST_P(Elementwise, RunsChainsLongerThanOneFormula) {
  Value x = p.Input(Counting({2}));
  for (int i = 0; i < 100; ++i) x = x + 1 + p.Input(Counting({2}));
  EXPECT_THAT(ElementsOf(Run(x)), ElementsAre(100, 201));
}

INSTANTIATE_FOR_BACKENDS(Elementwise);

TEST(Builder, RefusesOperandsThatDoNotFit) {
  TestProgram p;
  const Value x = p.Input(Counting({2, 3}));
  EXPECT_THROW(x + p.Input(Counting({2})), Error);
  EXPECT_THROW(x + Cast(x, DType::kInt32), Error);
  EXPECT_THROW(Reshape(x, {4, 2}), Error);
  EXPECT_THROW(Slice(x, 1, 2, 2), Error);
  EXPECT_THROW(Transpose(x, {0, 0}), Error);
  EXPECT_THROW(MatMul(x, x), Error);
  EXPECT_THROW(Softmax(x, 2), Error);
}

}  // namespace
}  // namespace shapewright
