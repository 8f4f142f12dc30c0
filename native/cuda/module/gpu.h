#pragma once

#include <memory>
#include <optional>

#include "kernels/cuda/device.h"

namespace shapewright::cuda {

// Both throw Error where no GPU can be used.
int CountGpus();
std::shared_ptr<Device> OpenGpu(int index, std::optional<void*> stream);

}  // namespace shapewright::cuda
