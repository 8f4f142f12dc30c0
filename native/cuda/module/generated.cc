#include "native/cuda/module/generated.h"

#include <cuda.h>
#include <dlfcn.h>

#include <map>
#include <mutex>
#include <utility>

#include "native/cuda/module/check.h"
#include "native/cuda/module/compiler.h"

namespace shapewright::cuda {
namespace {

// The driver is not linked, so that the module loads without one and can say that it is missing.
template <class Function>
Function* FindInDriver(const char* name) {
  void* const driver = dlopen("libcuda.so.1", RTLD_NOW);
  void* const function = driver != nullptr ? dlsym(driver, name) : nullptr;
  if (function == nullptr) ThrowFailedCall(name, "the NVIDIA driver is older than CUDA 12");
  return reinterpret_cast<Function*>(function);
}
#define DRIVER_FUNCTION(name) static const auto name = FindInDriver<decltype(::name)>(#name)

void Check(CUresult status, const char* call) {
  if (status == CUDA_SUCCESS) return;
  DRIVER_FUNCTION(cuGetErrorString);
  const char* cause = nullptr;
  ThrowFailedCall(call, cuGetErrorString(status, &cause) == CUDA_SUCCESS ? cause : "unknown error");
}

}  // namespace

const void* LoadGenerated(const std::string& source, int architecture) {
  DRIVER_FUNCTION(cuLibraryLoadData);
  DRIVER_FUNCTION(cuLibraryGetKernel);
  static std::mutex mutex;
  static std::map<std::pair<int, std::string>, CUkernel> kernels;
  const std::scoped_lock lock(mutex);
  CUkernel& kernel = kernels[{architecture, source}];
  if (kernel == nullptr) {
    CUlibrary library = nullptr;
    CHECKED(cuLibraryLoadData, &library, CompileSource(source, architecture).c_str(), nullptr,
            nullptr, 0, nullptr, nullptr, 0);
    CHECKED(cuLibraryGetKernel, &kernel, library, "Generated");
  }
  return kernel;
}

void LaunchGenerated(const void* kernel, const cudaLaunchConfig_t& config, void** arguments) {
  DRIVER_FUNCTION(cuLaunchKernelEx);
  static_assert(sizeof(CUlaunchAttribute) == sizeof(cudaLaunchAttribute));
  const CUlaunchConfig same = {.gridDimX = config.gridDim.x,
                               .gridDimY = 1,
                               .gridDimZ = 1,
                               .blockDimX = config.blockDim.x,
                               .blockDimY = 1,
                               .blockDimZ = 1,
                               .sharedMemBytes = 0,
                               .hStream = config.stream,
                               .attrs = reinterpret_cast<CUlaunchAttribute*>(config.attrs),
                               .numAttrs = config.numAttrs};
  CHECKED(cuLaunchKernelEx, &same, static_cast<CUfunction>(const_cast<void*>(kernel)), arguments,
          nullptr);
}

}  // namespace shapewright::cuda
