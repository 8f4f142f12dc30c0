#include "core/runtime/backend.h"

#include "core/runtime/constants.h"
#include "core/runtime/host_runner.h"

namespace shapewright {

Tensor Backend::Allocate(int64_t bytes) { return AllocateBytes(bytes); }

std::unique_ptr<Runner> Backend::MakeRunner(Binding& binding) { return MakeHostRunner(binding); }

}  // namespace shapewright
