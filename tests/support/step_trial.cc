#include "tests/support/step_trial.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "core/graph/tensor.h"
#include "kernels/cpu/cpu_backend.h"
#include "kernels/reference/reference_backend.h"

#ifndef __EMSCRIPTEN__
#include "kernels/cpu/simd/targets.h"
// After the list of targets.
#include <hwy/targets.h>
#endif

namespace shapewright {
namespace {

constexpr float kUntouched = -7.25e-3F;

// Calls `run` with the name of each instruction set, while the kernels use it.
void ForEachInstructionSet(const std::function<void(const char*)>& run) {
#ifdef __EMSCRIPTEN__
  run("WASM");
#else
  static const std::vector<int64_t> targets = hwy::SupportedAndGeneratedTargets();
  for (const int64_t target : targets) {
    hwy::SetSupportedTargetsForTest(target);
    run(hwy::TargetName(target));
  }
  hwy::SetSupportedTargetsForTest(0);
#endif
}

// No larger than the operand needs, so that a sanitizer sees any stray access.
struct Buffer {
  explicit Buffer(const Operand& operand) {
    int64_t last = 0;
    for (size_t axis = 0; axis < operand.shape.size(); ++axis) {
      const int64_t reach = (operand.shape[axis] - 1) * operand.strides[axis];
      (reach < 0 ? first : last) += std::abs(reach);
    }
    floats.assign(first + last + 1, kUntouched);
  }

  float* data() { return floats.data() + first; }

  std::vector<float> floats;
  int64_t first = 0;
};

// Like an executor's, it withholds an input once that is packed.
class WithholdingPacker final : public Packer {
 public:
  explicit WithholdingPacker(std::vector<const void*>& inputs) : inputs_(inputs) {}

  std::shared_ptr<const Tensor> Packed(int input, const Ints&, const Pack& pack) override {
    return std::make_shared<const Tensor>(pack(std::exchange(inputs_[input], nullptr)));
  }

 private:
  std::vector<const void*>& inputs_;
};

std::vector<float> RunOn(Backend& backend, const Step& step, std::vector<const void*> inputs) {
  WithholdingPacker packer(inputs);
  const std::unique_ptr<Kernel> kernel = backend.Prepare(step, packer);
  Tensor scratch(DType::kUint8, {static_cast<int64_t>(kernel->scratch_bytes() + 1)});
  std::memset(scratch.mutable_bytes().data(), 0xFF, scratch.size());  // NaNs.
  Buffer output(step.output);
  kernel->Run({inputs, output.data(), scratch.mutable_bytes().data()});
  return std::move(output.floats);
}

bool SameBits(const std::vector<float>& a, const std::vector<float>& b) {
  return std::memcmp(a.data(), b.data(), a.size() * sizeof(float)) == 0;
}

testing::AssertionResult Matches(const std::vector<float>& actual,
                                 const std::vector<float>& expected, const Trial& trial) {
  if (SameBits(actual, expected)) return testing::AssertionSuccess();
  double scale = 0;
  for (const float value : expected) {
    const float size = std::fabs(value);
    if (size > scale && size < std::numeric_limits<float>::max()) scale = size;
  }
  const float* const got = actual.data();
  const float* const wanted = expected.data();
  for (size_t i = 0, size = actual.size(); i < size; ++i) {
    if (got[i] == wanted[i] || (std::isnan(got[i]) && std::isnan(wanted[i]))) continue;
    const double allowed = trial.of_scale * scale + trial.of_element * std::fabs(wanted[i]) +
                           std::numeric_limits<float>::min();
    if (std::isfinite(wanted[i]) && std::fabs(got[i] - wanted[i]) <= allowed) continue;
    return testing::AssertionFailure()
           << "float " << i << " is " << got[i] << ", not " << wanted[i];
  }
  return testing::AssertionSuccess();
}

}  // namespace

Operand LaidOut(const Ints& shape, Ints order, int64_t gap) {
  for (auto axis = std::ssize(order); axis < std::ssize(shape); ++axis) order.push_back(axis);
  Operand operand{.shape = shape, .strides = shape};
  int64_t stride = 1;
  for (size_t i = order.size(); i-- > 0;) {
    operand.strides[order[i]] = stride;
    stride = stride * shape[order[i]] + (i + 1 == order.size() ? gap : 0);
  }
  return operand;
}

Operand ChannelsLast(const Ints& shape, int64_t gap) {
  Ints order{0};
  for (int64_t axis = 2; axis < std::ssize(shape); ++axis) order.push_back(axis);
  order.push_back(1);
  return LaidOut(shape, order, gap);
}

Epilogue AddRandomEpilogue(Dice& dice, Step& step, int64_t channels, const Operand& residual) {
  const auto add = [&](const Operand& operand) {
    step.inputs.push_back(operand);
    return static_cast<uint8_t>(step.inputs.size() - 1);
  };
  using enum Epilogue::Activation;
  Epilogue epilogue{.activation = dice.OneOf({kNone, kClip, kLeaky})};
  if (dice.Flip()) epilogue.bias = add(LaidOut({channels}));
  if (dice.Flip()) epilogue.residual = add(residual);
  if (epilogue.activation == kLeaky) epilogue.slopes = add(LaidOut({channels}));
  if (epilogue.activation == kClip) {
    epilogue.low = dice.Flip() ? 0 : -0.5;
    if (dice.Flip()) epilogue.high = 6;
  }
  return epilogue;
}

void ExpectCpuMatchesReference(const Step& step, const Trial& trial) {
  Dice dice(static_cast<uint32_t>(step.output.size()));
  std::vector<Buffer> buffers(step.inputs.begin(), step.inputs.end());
  std::vector<const void*> inputs;
  std::string description = std::string(NameOf(step.primitive));
  for (Buffer& buffer : buffers) {
    for (size_t position = 0; float& value : buffer.floats) {
      value = trial.element ? trial.element(inputs.size(), position++) : dice.Signed();
    }
    description += " " + ToString(step.inputs[inputs.size()].shape);
    inputs.push_back(buffer.data());
  }
  const std::vector<float> expected = RunOn(*MakeReferenceBackend(), step, inputs);
  static const std::shared_ptr<Backend> one_thread = MakeCpuBackend(1);
  static const std::shared_ptr<Backend> three_threads = MakeCpuBackend(3);
  ForEachInstructionSet([&](const char* name) {
    const std::vector<float> actual = RunOn(*one_thread, step, inputs);
    EXPECT_TRUE(Matches(actual, expected, trial)) << description << " on " << name;
    EXPECT_TRUE(SameBits(RunOn(*three_threads, step, inputs), actual))
        << description << " on " << name << " depends on the thread count";
  });
}

}  // namespace shapewright
