#pragma once

#include <memory>

#include "core/plan/step.h"
#include "core/runtime/backend.h"

namespace shapewright {

// Plain loops on one thread: the yardstick for the other back ends.
std::shared_ptr<Backend> MakeReferenceBackend();

// The same loops, for a back end that has nothing better for this step. It packs no input.
std::unique_ptr<Kernel> MakeReferenceKernel(const Step& step);

}  // namespace shapewright
