#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <variant>
#include <vector>

#include "core/plan/plan.h"
#include "core/primitives/functions.h"
#include "kernels/reference/reference_backend.h"
#include "tests/support/allocations.h"
#include "tests/support/backends.h"
#include "tests/support/programs.h"

namespace shapewright {
namespace {

// Grows a program of images, (batch, channels, height, width), from the moves that passes act on.
class RandomProgram : public TestProgram {
 public:
  explicit RandomProgram(uint32_t seed) : random_(seed) {
    images_ = {Input(Noise({Between(1, 2), Between(1, 5), Between(1, 5), Between(1, 5)}))};
    for (int64_t moves = Between(3, 25); moves > 0; --moves) {
      const Value image = Move(Between(0, 2) == 0 ? AnyImage() : images_.back());
      if (Product(image.shape()).value() <= 1000) images_.push_back(image);
    }
    Output(images_.back());
    for (int64_t more = Between(0, 2); more > 0; --more) Output(AnyImage());
  }

 private:
  int64_t Between(int64_t least, int64_t most) { return least + random_() % (most - least + 1); }
  Value AnyImage() { return images_[random_() % images_.size()]; }

  Tensor Noise(const Ints& shape) {
    std::vector<double> elements(ByteSize(DType::kUint8, shape));
    for (double& element : elements) element = static_cast<double>(Between(-100, 100)) / 100;
    return MakeTensor(shape, elements);
  }

  Value Parameter(const Dims& shape) {
    return Between(0, 5) == 0 ? Input(Noise(ToInts(shape))) : Weight(Noise(ToInts(shape)));
  }

  // An image of that shape but perhaps on `free_axis`: an earlier one, if there is one.
  Value Partner(Value x, int64_t free_axis = -1) {
    for (int tries = 0; tries < 8; ++tries) {
      const Value other = AnyImage();
      Dims shape = other.shape();
      if (free_axis >= 0) shape[free_axis] = x.dim(free_axis);
      if (shape == x.shape()) return other;
    }
    return Parameter(x.shape());
  }

  Value Operand(Value x) {
    switch (Between(0, 4)) {
      case 0:
        return Constant(static_cast<double>(Between(-4, 4)) / 4, x.dtype());
      case 1:
        return Partner(x);
      case 2:
        return Parameter({x.dim(3)});
      default:
        return Parameter({x.dim(1), 1, 1});
    }
  }

  Value Elementwise(Value x) {
    switch (Between(0, 8)) {
      case 0:
        return x * Operand(x);
      case 1:
        return x / (Apply(ScalarOp::kAbs, Operand(x)) + 0.5);
      case 2:
        return Between(0, 1) == 0 ? x - Operand(x) : Operand(x) - x;
      case 3:
        return Between(0, 1) == 0 ? Relu(x) : Minimum(Operand(x), x);
      case 4:
        return Clip(x, Operand(x), Operand(x));
      case 5:
        return Leaky(x, Operand(x));
      case 6:
        return Apply(ScalarOp::kTanh, x * x);
      default:
        return Operand(x) + x;
    }
  }

  Value Layer(Value x) {
    const int64_t channels = x.dim(1).value();
    const int64_t groups = channels > 0 && Between(0, 2) == 0 ? channels : 1;
    const int64_t filters = Between(1, 3);
    const int64_t size = Between(1, 3);
    const WindowAxis axis = {size, Between(1, 2), 1, (size - 1) / 2, size / 2};
    switch (Between(0, 4)) {
      case 0:
        return MatMul(x, Parameter({x.dim(3), filters}));
      case 1:
        return MatMul(x, Transpose(Partner(x)));
      case 2:
        if (x.dim(2) == 0 || x.dim(3) == 0) return x;
        return ConvolveTransposed(x, Parameter({channels, filters, size, size}), {axis, axis},
                                  groups);
      default:
        return Convolve(x, Parameter({groups * filters, channels / groups, size, size}),
                        {axis, axis}, groups);
    }
  }

  Value Rearrangement(Value x, int64_t axis) {
    const int64_t size = x.dim(axis).value();
    Dims shape = x.shape();
    switch (Between(0, 6)) {
      case 0:
        return SwapAxes(x, axis, Between(0, 3));
      case 1:
        return Slice(x, axis, size / 2, Between(0, 9) == 0 ? 0 : size - size / 2);
      case 2:
        return Slice(x, axis, size - 1, (size + 1) / 2, -2);
      case 3:
        std::swap(shape[axis], shape[Between(0, 3)]);
        return Reshape(x, shape);
      case 4:
        return Pad(x, axis, Between(0, 1), 1, static_cast<PadMode>(size < 2 ? 0 : Between(0, 2)),
                   1);
      default:
        return Concat(Values{Partner(x, axis), x, Elementwise(x)}, axis);
    }
  }

  Value Summary(Value x, int64_t axis) {
    if (Product(x.shape()) == 0) return Reduce(ReduceOp::kSum, x, {axis});
    const WindowAxis window = {.size = 3, .pad_before = 1, .pad_after = 1};
    switch (Between(0, 5)) {
      case 0:
        return x - Mean(x, {axis, (axis + Between(1, 3)) % 4});
      case 1:
        return Softmax(x, axis);
      case 2:
        return Resize(x, axis, Between(1, 4), ResizeMode::kLinear);
      case 3:
        return Sort(x, axis, false);
      case 4:
        return Normalize(x, {axis}, 0.5);
      default:
        return Pool(static_cast<PoolOp>(Between(0, 3)), x, {window, window}, x.shape().slice(2));
    }
  }

  Value Move(Value x) {
    const int64_t axis = Between(0, 1) == 0 ? 1 : Between(0, 3);
    switch (Between(0, 7)) {
      case 0:
      case 1:
        x = Layer(x);
        for (int64_t more = Between(0, 4); more > 0; --more) x = Elementwise(x);
        return x;
      case 2:
      case 3:
        return Elementwise(x);
      case 4:
        return Summary(x, axis);
      default:
        return Rearrangement(x, axis);
    }
  }

  std::mt19937 random_;
  std::vector<Value> images_;
};

// Runs each instruction as a program of its own, on dense inputs, so that no pass has a part in it.
std::vector<Tensor> EvaluateOneByOne(const TestProgram& whole) {
  std::vector<Tensor> results;
  for (const Instruction& instruction : whole.program.instructions) {
    if (const auto* variable = std::get_if<prim::Variable>(&instruction.primitive)) {
      results.push_back(whole.variables[variable->id]);
      continue;
    }
    TestProgram one;
    Values inputs;
    for (const InstructionId input : instruction.inputs)
      inputs.push_back(one.Input(results[input]));
    const Value value =
        one.Add(instruction.primitive, inputs, instruction.shape, instruction.dtype);
    results.push_back(one.Evaluate(value, MakeReferenceBackend()));
  }
  return results;
}

double GreatestSize(const std::vector<Tensor>& tensors) {
  double greatest = 1;
  for (const Tensor& tensor : tensors) {
    for (const double element : ElementsOf(tensor))
      greatest = std::max(greatest, std::abs(element));
  }
  return greatest;
}

constexpr uint32_t kPrograms = 300;

class RandomPrograms : public BackendTest {};

TEST_P(RandomPrograms, PlansKeepWhatAProgramComputes) {
  const std::shared_ptr<Backend> shared = backend();
  for (uint32_t seed = 0; seed < kPrograms; ++seed) {
    const RandomProgram random(seed);
    const std::vector<Tensor> expected = EvaluateOneByOne(random);
    const double tolerance = 2e-5 * GreatestSize(expected);
    for (const bool optimize : {false, true}) {
      Executor executor = random.Bind(shared, optimize);
      const size_t allocations = AllocationCount();
      executor.Forward(random.inputs);
      // The second forward starts from what the first left in the arena.
      const std::span<const Tensor> outputs = executor.Forward(random.inputs);
      ASSERT_EQ(AllocationCount(), allocations) << "seed " << seed;
      for (size_t i = 0; i < outputs.size(); ++i) {
        const Tensor& wanted = expected[random.program.outputs[i]];
        ASSERT_EQ(outputs[i].shape(), wanted.shape());
        ASSERT_THAT(ElementsOf(outputs[i]),
                    testing::Pointwise(testing::DoubleNear(tolerance), ElementsOf(wanted)))
            << "seed " << seed << ", optimize " << optimize;
      }
    }
  }
}

INSTANTIATE_FOR_BACKENDS(RandomPrograms);

struct Lifetime {
  size_t first = SIZE_MAX;
  size_t last = 0;
};

std::vector<Lifetime> ArenaLifetimes(const Plan& plan) {
  std::vector<Lifetime> lifetimes(plan.buffers.size());
  for (size_t step = 0; step < plan.steps.size(); ++step) {
    std::vector<Operand> operands = plan.steps[step].inputs;
    operands.push_back(plan.steps[step].output);
    for (const Operand& operand : operands) {
      if (plan.buffers[operand.buffer].kind != Buffer::Kind::kArena || operand.size() == 0)
        continue;
      lifetimes[operand.buffer] = {std::min(lifetimes[operand.buffer].first, step), step};
    }
  }
  return lifetimes;
}

TEST(Arena, NeverOverlapsLiveBuffers) {
  int pairs_alive_together = 0;
  for (uint32_t seed = 0; seed < kPrograms; ++seed) {
    const Plan plan = MakePlan(RandomProgram(seed).program);
    const std::vector<Lifetime> lives = ArenaLifetimes(plan);
    const auto end_of = [&](size_t id) {
      return plan.buffers[id].arena_offset + static_cast<int64_t>(plan.buffers[id].bytes);
    };
    for (size_t a = 0; a < lives.size(); ++a) {
      if (lives[a].first > lives[a].last) continue;
      ASSERT_LE(end_of(a), plan.arena_bytes) << "seed " << seed;
      for (size_t b = 0; b < a; ++b) {
        if (lives[b].first > lives[a].last || lives[a].first > lives[b].last) continue;
        ++pairs_alive_together;
        ASSERT_TRUE(end_of(a) <= plan.buffers[b].arena_offset ||
                    end_of(b) <= plan.buffers[a].arena_offset)
            << "seed " << seed;
      }
    }
  }
  EXPECT_GT(pairs_alive_together, 1000);
}

}  // namespace
}  // namespace shapewright
