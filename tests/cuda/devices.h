#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/plan/step.h"
#include "native/cuda/device_backend.h"

namespace shapewright::cuda {

// `name` is "cuda" for the first GPU, or "cuda_on_host". Throws Error, which says what is missing.
std::shared_ptr<DeviceBackend> MakeNamedBackend(const std::string& name,
                                                const CudaOptions& options = {});

// The memory of each of a step's inputs and then of its output, from the lowest element on.
using Memories = std::vector<std::vector<float>>;

// Runs the step in every way that applies, and gives `check` the output's memory each time. Its
// float32 operands are stored as a plan of that precision would store them.
void RunEveryWay(
    const std::string& backend, Precision precision, Step step, const Memories& memories,
    const std::function<void(const std::string& way, const std::vector<float>&)>& check);

}  // namespace shapewright::cuda
