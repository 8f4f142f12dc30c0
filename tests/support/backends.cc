#include "tests/support/backends.h"

#include "core/graph/diagnostic.h"
#include "kernels/cpu/cpu_backend.h"
#include "kernels/reference/reference_backend.h"

#ifndef __EMSCRIPTEN__
#include "tests/cuda/devices.h"
#endif

namespace shapewright {

std::vector<std::string> BackendNames() {
#ifdef __EMSCRIPTEN__
  return {"reference", "cpu"};
#else
  return {"reference", "cpu", "cpu_threads", "cuda", "cuda_on_host"};
#endif
}

std::shared_ptr<Backend> MakeBackend(const std::string& name) {
  if (name == "reference") return MakeReferenceBackend();
#ifndef __EMSCRIPTEN__
  if (name.starts_with("cuda")) return cuda::MakeNamedBackend(name);
#endif
  return MakeCpuBackend(name == "cpu" ? 1 : 3);
}

void SkipWithout(const std::string& backend) {
  try {
    MakeBackend(backend);
  } catch (const Error& error) {
    if (error.diagnostic().code != "no-device") throw;
    GTEST_SKIP() << error.what();
  }
}

}  // namespace shapewright
