#pragma once

#include <memory>

#include "core/runtime/backend.h"

namespace shapewright {

// SIMD kernels for float32, for the best instruction set that the processor has; other steps run on
// the reference loops. With 0 threads it takes as many as the process's affinity and its
// container's quota allow. WASM runs on one. Executors on different threads may share it.
std::shared_ptr<Backend> MakeCpuBackend(int threads = 0);

}  // namespace shapewright
