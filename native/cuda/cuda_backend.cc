#include "native/cuda/cuda_backend.h"

#include "core/graph/diagnostic.h"
#include "native/cuda/device_backend.h"
#include "native/cuda/graph_runner.h"
#include "native/cuda/module.h"

namespace shapewright {

std::shared_ptr<Backend> MakeCudaBackend(const CudaOptions& options) {
  return std::make_shared<cuda::DeviceBackend>(
      cuda::LoadModule().open(options.device, options.stream), options);
}

int CountGpus() { return cuda::LoadModule().count(); }

OnDevice::OnDevice(Executor& executor)
    : runner_(dynamic_cast<cuda::GraphRunner*>(&executor.runner())) {
  if (runner_ == nullptr) throw Error("no-device", "the executor does not run on a GPU");
  if (executor.has_stages()) {
    throw Error("open-shape",
                "the network has sizes that depend on values, which the host must read");
  }
}

void* OnDevice::input(size_t position) const { return runner_->input(position); }
const void* OnDevice::output(size_t position) const { return runner_->output(position); }
void* OnDevice::stream() const { return runner_->device().stream; }
const std::string& OnDevice::device_name() const { return runner_->device().name; }

void OnDevice::Launch() { runner_->Launch(); }
void OnDevice::Wait() { runner_->device().Wait(); }

std::vector<WayTime> OnDevice::TimesOf(size_t step) const { return runner_->TimesOf(step); }

}  // namespace shapewright
