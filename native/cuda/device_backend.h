#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "core/runtime/backend.h"
#include "kernels/cuda/recipe.h"
#include "native/cuda/cuda_backend.h"
#include "native/cuda/tuner.h"

namespace shapewright::cuda {

class DeviceBackend final : public Backend {
 public:
  DeviceBackend(std::shared_ptr<Device> device, const CudaOptions& options);

  std::string_view name() const override { return "cuda"; }
  std::unique_ptr<Kernel> Prepare(const Step& step, Packer& packer) override;
  void Adapt(Plan& plan) override;
  Tensor Allocate(int64_t bytes) override { return AllocateOn(device(), bytes); }
  Tensor Upload(const Tensor& constant) override;
  std::unique_ptr<Runner> MakeRunner(Binding& binding) override;

  // For the random steps that are queued from now on.
  void QueueSeed(RandomState random);

  const Target& target() const { return target_; }
  Device& device() const { return *target_.device; }
  Tuner& tuner() { return tuner_; }
  bool captures() const { return captures_; }
  uint64_t tunes_after() const { return tunes_after_; }

 private:
  std::shared_ptr<void> seed_;
  Target target_;
  Tuner tuner_;
  uint64_t tunes_after_;
  bool captures_;
};

}  // namespace shapewright::cuda
