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

#include "core/primitives/elements.h"
#include "tests/cuda/devices.h"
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

std::vector<float> RunOn(Backend& backend, const Step& step, std::vector<Buffer>& buffers) {
  std::vector<const void*> inputs;
  inputs.reserve(buffers.size());
  for (Buffer& buffer : buffers) inputs.push_back(buffer.data());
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
    if (size > scale && size < trial.greatest) scale = size;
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

void ExpectCpuMatches(const Step& step, std::vector<Buffer>& inputs, const Trial& trial) {
  const std::vector<float> expected = RunOn(*MakeReferenceBackend(), step, inputs);
  static const std::shared_ptr<Backend> one_thread = MakeCpuBackend(1);
  static const std::shared_ptr<Backend> three_threads = MakeCpuBackend(3);
  ForEachInstructionSet([&](const char* name) {
    const std::vector<float> actual = RunOn(*one_thread, step, inputs);
    EXPECT_TRUE(Matches(actual, expected, trial)) << "on " << name;
    EXPECT_TRUE(SameBits(RunOn(*three_threads, step, inputs), actual))
        << "on " << name << " it depends on the thread count";
  });
}

#ifndef __EMSCRIPTEN__
void ExpectGpuMatches(const std::string& backend, Precision precision, const Step& step,
                      std::vector<Buffer> inputs, Trial trial) {
  const DType storage = StorageOf(precision);
  cuda::Memories memories;
  for (Buffer& input : inputs) {
    const Tensor stored =
        Converted(Tensor::FromFloats({std::ssize(input.floats)}, input.floats), storage);
    std::ranges::copy(Converted(stored, DType::kFloat32).values<float>(), input.floats.begin());
    memories.push_back(input.floats);
  }
  memories.push_back(Buffer(step.output).floats);
  std::vector<float> expected = RunOn(*MakeReferenceBackend(), step, inputs);
  if (precision != Precision::kFloat32) {
    // A few roundings to 11 or to 8 bits, which a recurrence then magnifies.
    const double magnified = Is<prim::Recurrence>(step.primitive) ? 8 : 1;
    trial.of_scale = magnified * (storage == DType::kBfloat16 ? 0x1p-6 : 0x1p-9);
    const float lowest = storage == DType::kFloat16 ? -65504 : -0x1.FEp127F;
    if (storage != DType::kFloat32)
      std::ranges::replace(expected, std::numeric_limits<float>::lowest(), lowest);
    trial.greatest = -lowest;
  }
  cuda::RunEveryWay(backend, precision, step, memories, [&](const auto& way, const auto& actual) {
    EXPECT_TRUE(Matches(actual, expected, trial))
        << way << " at precision " << static_cast<int>(precision);
  });
}
#endif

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

std::vector<std::string> KernelTest::Names() {
  std::vector<std::string> names = BackendNames();
  std::erase_if(names,
                [](const auto& name) { return name == "reference" || name == "cpu_threads"; });
  return names;
}

void KernelTest::ExpectMatchesReference(const Step& step, const Trial& trial) {
  Dice dice(static_cast<uint32_t>(step.output.size()));
  std::vector<Buffer> buffers(step.inputs.begin(), step.inputs.end());
  std::string description = std::string(NameOf(step.primitive));
  for (size_t input = 0; input < buffers.size(); ++input) {
    for (size_t position = 0; float& value : buffers[input].floats) {
      value = trial.element ? trial.element(input, position++) : dice.Signed();
    }
    description += " " + ToString(step.inputs[input].shape);
  }
  SCOPED_TRACE(description);
  if (GetParam() == "cpu") return ExpectCpuMatches(step, buffers, trial);
#ifndef __EMSCRIPTEN__
  using enum Precision;
  ExpectGpuMatches(GetParam(), kFloat32, step, buffers, trial);
  if (Is<prim::Convolution, prim::MatMul, prim::Pool, prim::Recurrence>(step.primitive)) {
    ExpectGpuMatches(GetParam(), dice.OneOf({kTf32, kFloat16, kBfloat16}), step, buffers, trial);
  }
#endif
}

}  // namespace shapewright
