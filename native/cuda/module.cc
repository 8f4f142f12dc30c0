#include "native/cuda/module.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <string_view>

#include "core/graph/diagnostic.h"

namespace shapewright::cuda {
namespace {

constexpr const char* kFile = "libshapewright_cuda.so";

[[noreturn]] void Throw(const char* code, const std::string& message) {
  throw Error(code, message);
}

const Module& Load() {
  // It is found as a linked library would be: by the program's run path, or LD_LIBRARY_PATH.
  void* const library = dlopen(kFile, RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) {
    const std::string_view cause = dlerror();
    Throw("no-device",
          cause.starts_with(kFile)
              ? fmt::format("the CUDA executor, {}, is not installed; `make cuda` builds it", kFile)
              : fmt::format("the CUDA executor needs cuDNN 9, cuBLASLt and NVRTC, which pip "
                            "installs with `shapewright[cuda]`: {}",
                            cause));
  }
  auto* const entry = reinterpret_cast<ModuleEntry*>(dlsym(library, kModuleEntry));
  const Module* const module = entry != nullptr ? entry(SHAPEWRIGHT_CUDA_VERSION, Throw) : nullptr;
  if (module == nullptr) {
    Throw("no-device", fmt::format("{} is of another version; `make cuda` builds it again", kFile));
  }
  return *module;
}

}  // namespace

const Module& LoadModule() {
  static const Module& module = Load();
  return module;
}

}  // namespace shapewright::cuda
