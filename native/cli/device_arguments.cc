#include "native/cli/device_arguments.h"

#include <algorithm>
#include <array>

#include "core/graph/diagnostic.h"
#include "kernels/cpu/cpu_backend.h"
#include "kernels/reference/reference_backend.h"
#include "native/cuda/cuda_backend.h"

namespace shapewright::cli {
namespace {

// In the order of Precision.
constexpr std::array<const char*, 4> kPrecisions = {"fp32", "tf32", "fp16", "bf16"};

}  // namespace

void DeviceArguments::Declare(Syntax& syntax) {
  constexpr uint64_t kMostThreads = 1024;
  constexpr uint64_t kMostGpus = 1024;
  syntax.Choice(
      {"--device", "DEVICE", "cpu (the default), cuda, or reference for plain, slow loops"},
      {"cpu", "reference", "cuda"}, device_);
  syntax.Number({"--threads", "N", "How many threads run; by default, one for each core"}, 1,
                kMostThreads, threads_);
  syntax.Number({"--gpu", "N", "With cuda: which GPU runs; 0 by default"}, 0, kMostGpus, gpu_);
  syntax.Choice({"--precision", "PRECISION",
                 "With cuda: fp32 (the default), or tf32, fp16 or bf16 for tensor cores"},
                {kPrecisions.begin(), kPrecisions.end()}, precision_);
}

std::shared_ptr<Backend> DeviceArguments::MakeBackend() const {
  const auto precision =
      static_cast<Precision>(std::ranges::find(kPrecisions, precision_) - kPrecisions.begin());
  if (is_gpu()) {
    return MakeCudaBackend(
        {.device = static_cast<int>(gpu_.value_or(0)), .precision = precision, .tunes_after = 0});
  }
  if (gpu_ || precision != Precision::kFloat32) {
    throw Error("bad-option",
                gpu_ ? "--gpu needs --device cuda" : "--precision needs --device cuda");
  }
  if (device_ == "reference") return MakeReferenceBackend();
  return MakeCpuBackend(static_cast<int>(threads_.value_or(0)));
}

}  // namespace shapewright::cli
