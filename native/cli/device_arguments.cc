#include "native/cli/device_arguments.h"

#include "core/graph/diagnostic.h"
#include "kernels/cpu/cpu_backend.h"
#include "kernels/reference/reference_backend.h"

namespace shapewright::cli {

void DeviceArguments::Declare(Syntax& syntax) {
  constexpr uint64_t kMostThreads = 1024;
  syntax.Choice({"--device", "DEVICE", "cpu (the default), or reference for plain, slow loops"},
                {"cpu", "reference", "cuda"}, device_);
  syntax.Number({"--threads", "N", "How many threads run; by default, one for each core"}, 1,
                kMostThreads, threads_);
}

std::shared_ptr<Backend> DeviceArguments::MakeBackend() const {
  if (device_ == "cuda") {
    throw Error("no-device", "this build has no CUDA executor; use --device cpu");
  }
  if (device_ == "reference") return MakeReferenceBackend();
  return MakeCpuBackend(static_cast<int>(threads_.value_or(0)));
}

}  // namespace shapewright::cli
