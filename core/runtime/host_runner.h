#pragma once

#include <memory>

#include "core/runtime/backend.h"

namespace shapewright {

// Calls the binding's kernels one by one, in host memory. The binding must outlive it.
std::unique_ptr<Runner> MakeHostRunner(Binding& binding);

}  // namespace shapewright
