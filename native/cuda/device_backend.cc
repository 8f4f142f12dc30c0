#include "native/cuda/device_backend.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "core/plan/arena.h"
#include "kernels/cuda/narrow.h"
#include "kernels/cuda/ways.h"
#include "native/cuda/graph_runner.h"

namespace shapewright::cuda {

DeviceBackend::DeviceBackend(std::shared_ptr<Device> device, const CudaOptions& options)
    : seed_(device->Allocate(sizeof(Seed))),
      target_{std::move(device), options.precision, static_cast<Seed*>(seed_.get())},
      tuner_(target_),
      tunes_after_(options.tunes_after),
      captures_(options.captures) {
  QueueSeed({});
}

std::unique_ptr<Kernel> DeviceBackend::Prepare(const Step& step, Packer& packer) {
  const std::span<const WayTime> times = tuner_.TimesOf(step);
  for (const Way& way : WaysOf(step, target_)) {
    if (!times.empty() && way.name != times[0].way) continue;
    if (std::unique_ptr<Kernel> kernel = MakeKernel(way, step, target_, packer)) return kernel;
  }
  throw std::logic_error("no way applies to a step");
}

void DeviceBackend::Adapt(Plan& plan) {
  const DType storage = StorageOf(target_.precision);
  if (storage != DType::kFloat32) NarrowProducts(plan, storage);
  // Memory that is used again at once would make branches wait for each other.
  constexpr size_t kBranchSteps = 12;
  PlaceInArena(plan, {kAlignment, kBranchSteps});
  if (std::cmp_greater(plan.arena_bytes, device().memory_bytes / 16))
    PlaceInArena(plan, {kAlignment});
}

Tensor DeviceBackend::Upload(const Tensor& constant) {
  Tensor copy = Allocate(std::ssize(constant.bytes()));
  device().Copy(copy.mutable_bytes().data(), constant.bytes().data(), copy.size());
  device().Wait();  // The constant may be pinned, as another executor's output is.
  return copy;
}

std::unique_ptr<Runner> DeviceBackend::MakeRunner(Binding& binding) {
  return std::make_unique<GraphRunner>(*this, binding);
}

void DeviceBackend::QueueSeed(RandomState random) {
  const SetSeed body = {static_cast<Seed*>(seed_.get()), {random.seed, random.round}};
  device().Launch({AllBodies::PositionOf<SetSeed>(), &body, 1, 1});
}

}  // namespace shapewright::cuda
