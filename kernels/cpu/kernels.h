#pragma once

#include <memory>

#include "core/plan/step.h"
#include "core/runtime/backend.h"
#include "kernels/cpu/thread_pool.h"

// The tuned kernels. Each takes a step of its primitive whose operands are float32 and not empty,
// and returns null, having packed nothing, where it is not the right kernel for that step.
namespace shapewright::cpu {

struct Resources {
  ThreadPool& pool;  // Outlives the kernel.
  Packer& packer;    // Does not.
};

std::unique_ptr<Kernel> PrepareDepthwise(const Step& step, Resources resources);
std::unique_ptr<Kernel> PrepareWinograd(const Step& step, Resources resources);
std::unique_ptr<Kernel> PrepareDirectConvolution(const Step& step, Resources resources);
std::unique_ptr<Kernel> PreparePool(const Step& step, Resources resources);
std::unique_ptr<Kernel> PrepareMatMul(const Step& step, Resources resources);
std::unique_ptr<Kernel> PrepareRecurrence(const Step& step, Resources resources);
std::unique_ptr<Kernel> PrepareMap(const Step& step, Resources resources);
std::unique_ptr<Kernel> PrepareCopy(const Step& step, Resources resources);
// Reduce, Softmax and Normalize.
std::unique_ptr<Kernel> PrepareAlongAxis(const Step& step, Resources resources);

}  // namespace shapewright::cpu
