#pragma once

#include <vector>

#include "core/plan/plan.h"
#include "kernels/cuda/device.h"

namespace shapewright::cuda {

// A turn for each step, such that branches of the network run side by side. A step waits for the
// writers of what it reads, and for all who used its output's part of the arena before.
std::vector<Turn> Schedule(const Plan& plan);

}  // namespace shapewright::cuda
