#include "tests/support/backends.h"

#include "kernels/cpu/cpu_backend.h"
#include "kernels/reference/reference_backend.h"

namespace shapewright {

std::vector<std::string> BackendNames() {
#ifdef __EMSCRIPTEN__
  return {"reference", "cpu"};
#else
  return {"reference", "cpu", "cpu_threads"};
#endif
}

std::shared_ptr<Backend> MakeBackend(const std::string& name) {
  if (name == "reference") return MakeReferenceBackend();
  return MakeCpuBackend(name == "cpu" ? 1 : 3);
}

}  // namespace shapewright
