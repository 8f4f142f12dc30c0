#include "native/cuda/module/check.h"

#include <atomic>
#include <cstdlib>

namespace shapewright::cuda {
namespace {

std::atomic<Fail> loaders_fail;

}  // namespace

void SetFail(Fail fail) { loaders_fail = fail; }

void Throw(const char* code, const std::string& message) {
  loaders_fail.load()(code, message);
  std::abort();
}

void ThrowFailedCall(const char* call, const char* cause) {
  Throw("device-failure", std::string(call) + " failed on the GPU: " + cause);
}

void Check(cudaError_t status, const char* call) {
  if (status == cudaSuccess) return;
  static_cast<void>(cudaGetLastError());  // Else a library would report it again as its own.
  ThrowFailedCall(call, cudaGetErrorString(status));
}

}  // namespace shapewright::cuda
