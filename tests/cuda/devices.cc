#include "tests/cuda/devices.h"

#include <gtest/gtest.h>

#include <cstdlib>

#include "core/graph/diagnostic.h"
#include "core/primitives/elements.h"
#include "native/cuda/module.h"
#include "native/cuda/rehearsal.h"
#include "tests/cuda/host_device.h"

namespace shapewright::cuda {
namespace {

// One for all tests, since the libraries are slow to start.
std::shared_ptr<Device> FirstGpu() {
  static const auto& gpu = *new std::shared_ptr(LoadModule().open(0, std::nullopt));
  return gpu;
}

}  // namespace

std::shared_ptr<DeviceBackend> MakeNamedBackend(const std::string& name,
                                                const CudaOptions& options) {
  if (name == "cuda") return std::make_shared<DeviceBackend>(FirstGpu(), options);
  if (std::getenv(kHostCompilerVariable) == nullptr) {
    throw Error("no-device", "`make cuda` runs the GPU's kernels on the host");
  }
  return std::make_shared<DeviceBackend>(MakeHostDevice(), options);
}

void RunEveryWay(const std::string& backend, Precision precision, Step step,
                 const Memories& memories,
                 const std::function<void(const std::string&, const std::vector<float>&)>& check) {
  const DType dtype = Is<prim::Recurrence>(step.primitive) ? DType::kFloat32 : StorageOf(precision);
  step.output.dtype = dtype;
  for (Operand& input : step.inputs) input.dtype = dtype;
  const std::shared_ptr<DeviceBackend> owner = MakeNamedBackend(backend, {.precision = precision});
  Device& device = owner->device();
  Rehearsal rehearsal(step, owner->target());
  std::vector<Tensor> stored;
  for (const std::vector<float>& memory : memories) {
    stored.push_back(Converted(Tensor::FromFloats({std::ssize(memory)}, memory), dtype));
  }
  const auto upload = [&](size_t operand) {
    const std::span<std::byte> memory = rehearsal.MemoryOf(operand);
    ASSERT_EQ(memory.size(), stored[operand].bytes().size());
    device.Copy(memory.data(), stored[operand].bytes().data(), memory.size());
  };
  for (size_t input = 0; input < step.inputs.size(); ++input) upload(input);
  const size_t output = step.inputs.size();
  int count = 0;
  for (const Way& way : WaysOf(step, owner->target())) {
    SCOPED_TRACE(way.name);
    if (!rehearsal.Prepare(way)) continue;
    ++count;
    upload(output);
    rehearsal.Run();
    Tensor result = stored[output].Clone();
    device.Copy(result.mutable_bytes().data(), rehearsal.MemoryOf(output).data(),
                result.bytes().size());
    device.Wait();
    const Tensor floats = Converted(result, DType::kFloat32);
    check(way.name, {floats.values<float>().begin(), floats.values<float>().end()});
  }
  EXPECT_GT(count, 0);
}

}  // namespace shapewright::cuda
