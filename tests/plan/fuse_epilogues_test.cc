#include <gmock/gmock.h>

#include <cmath>
#include <vector>

#include "core/primitives/functions.h"
#include "tests/support/backends.h"
#include "tests/support/programs.h"

namespace shapewright {
namespace {

constexpr int kProducts = 3;
constexpr int kLinks = 8;

// Every dim is 2, so that an operand on the wrong axis would still fit.
class ChainProgram : public TestProgram {
 public:
  // The digits of `choices` pick a product and the three elementwise links after it.
  explicit ChainProgram(int choices) : is_matmul_(choices % kProducts == 0) {
    const Value x = Input(Wave({2, 2, 2}));
    Value y = is_matmul_                 ? MatMul(x, Weight(Wave({2, 2, 2})))
              : choices % kProducts == 1 ? Convolve(x, Weight(Wave({2, 2, 1})), {{}})
                                         : ConvolveTransposed(x, Weight(Wave({2, 1, 1})), {{}}, 2);
    choices /= kProducts;
    for (int link = 0; link < 3; ++link, choices /= kLinks) y = Link(choices % kLinks, y, x);
    Output(y);
  }

 private:
  Tensor Wave(const Ints& shape) {
    std::vector<double> elements(ByteSize(DType::kUint8, shape));
    for (double& element : elements) element = 2 * std::sin(phase_ += 2);
    return MakeTensor(shape, elements);
  }

  Value PerChannel() { return Weight(Wave(is_matmul_ ? Ints{2} : Ints{2, 1})); }

  Value Link(int choice, Value y, Value x) {
    switch (choice) {
      case 0:
        return PerChannel() * y;
      case 1:
        return y / -4;
      case 2:
        return y - PerChannel();
      case 3:
        return x + y;
      case 4:
        return Relu(y);
      case 5:
        return Minimum(y, -0.25);
      case 6:
        return Leaky(y, PerChannel());
      default:
        return y * Weight(Wave(is_matmul_ ? Ints{2, 1} : Ints{2}));
    }
  }

  bool is_matmul_;
  double phase_ = 0;
};

class Epilogues : public BackendTest {};

TEST_P(Epilogues, KeepTheResultOfEveryOrderOfLinks) {
  const std::shared_ptr<Backend> shared = backend();
  for (int choices = 0; choices < kProducts * kLinks * kLinks * kLinks; ++choices) {
    const ChainProgram chain(choices);
    const auto result = [&](bool optimize) {
      return ElementsOf(chain.Bind(shared, optimize).Forward(chain.inputs)[0]);
    };
    ASSERT_THAT(result(true), testing::Pointwise(testing::DoubleNear(1e-4), result(false)))
        << "choices " << choices;
  }
}

INSTANTIATE_FOR_BACKENDS(Epilogues);

}  // namespace
}  // namespace shapewright
