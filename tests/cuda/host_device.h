#pragma once

#include <memory>

#include "kernels/cuda/device.h"

namespace shapewright::cuda {

// Names the C++ compiler that generated kernels are built for the host with. `make cuda` sets it.
inline constexpr const char* kHostCompilerVariable = "SHAPEWRIGHT_HOST_COMPILER";

// Runs our kernels' own bodies on the host, one thread after another. A generated kernel has to
// compile under NVRTC too. There is no cuDNN or cuBLASLt here, so no way that needs one applies.
// A recording is replayed in the most unusual order that its turns allow.
std::shared_ptr<Device> MakeHostDevice();

}  // namespace shapewright::cuda
