#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <limits>
#include <random>

#include "core/plan/step.h"
#include "tests/support/backends.h"

namespace shapewright {

// Seeded choices that are the same with every standard library.
class Dice {
 public:
  explicit Dice(uint32_t seed) : engine_(seed) {}

  int64_t Between(int64_t low, int64_t high) {
    return low + static_cast<int64_t>(engine_() % static_cast<uint32_t>(high - low + 1));
  }
  bool Flip() { return Between(0, 1) == 1; }
  template <class T>
  T OneOf(std::initializer_list<T> choices) {
    return choices.begin()[Between(0, std::ssize(choices) - 1)];
  }
  float Signed() { return static_cast<float>(engine_() >> 8) / (1 << 23) - 1; }  // In [-1, 1).

 private:
  std::mt19937 engine_;
};

// A float32 operand whose axes lie in memory in `order`, outermost first, with `gap` unused
// elements after each run of the innermost. An empty order is row-major.
Operand LaidOut(const Ints& shape, Ints order = {}, int64_t gap = 0);
Operand ChannelsLast(const Ints& shape, int64_t gap = 0);

// Adds a random choice of bias, residual and activation to the step's inputs.
Epilogue AddRandomEpilogue(Dice& dice, Step& step, int64_t channels, const Operand& residual);

struct Trial {
  // Gives the elements of an input, in the order in which they lie in memory. By default they are
  // random in [-1, 1).
  std::function<float(size_t input, size_t position)> element{};
  double of_scale = 1e-5;  // The error allowed, as a share of the greatest finite result,
  double of_element = 0;   // plus this share of each result.
  float greatest = std::numeric_limits<float>::max();  // As large as this counts as not finite.
};

// The base of a suite that holds a back end's kernels against the reference's.
class KernelTest : public BackendTest {
 public:
  static std::vector<std::string> Names();

 protected:
  // Fails the test unless each kernel for the step gives the reference's results and writes nothing
  // between them. On the CPU those are one for each instruction set that this machine has, and the
  // results are the same to the bit for any thread count. On a GPU they are all its ways, in
  // float32 and, for a layer, at one of the lower precisions.
  static void ExpectMatchesReference(const Step& step, const Trial& trial = {});
};

}  // namespace shapewright

#define INSTANTIATE_FOR_KERNELS(suite)                                                          \
  INSTANTIATE_TEST_SUITE_P(Kernels, suite, testing::ValuesIn(shapewright::KernelTest::Names()), \
                           [](const auto& info) { return info.param; })
