#include <string_view>

#include "native/cuda/module.h"
#include "native/cuda/module/check.h"
#include "native/cuda/module/compiler.h"
#include "native/cuda/module/gpu.h"

namespace cuda = shapewright::cuda;

extern "C" [[gnu::visibility("default")]] const cuda::Module* ShapewrightCudaModule(
    const char* version, cuda::Fail fail) {
  static constexpr cuda::Module kModule = {cuda::CountGpus, cuda::OpenGpu, cuda::CompileSource};
  cuda::SetFail(fail);
  return std::string_view(version) == SHAPEWRIGHT_CUDA_VERSION ? &kModule : nullptr;
}
