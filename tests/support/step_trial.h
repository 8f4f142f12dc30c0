#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <random>

#include "core/plan/step.h"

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
};

// Runs the step on the CPU back end, for each instruction set that this machine has and on one
// thread and several. Fails the test unless each gives the reference's results, the same to the
// bit for any thread count, and writes nothing between them.
void ExpectCpuMatchesReference(const Step& step, const Trial& trial = {});

}  // namespace shapewright
