#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/runtime/backend.h"
#include "core/runtime/executor.h"
#include "kernels/cuda/precision.h"

// Runs networks on an NVIDIA GPU. Nothing here needs CUDA's headers.
namespace shapewright {

struct CudaOptions {
  int device = 0;
  // A cudaStream_t of that device, which outlives the back end, its executors and their outputs.
  // Without one, the back end makes its own.
  std::optional<void*> stream{};
  Precision precision = Precision::kFloat32;
  // After this many forwards at the same shapes, the next one first does what Executor::Tune does.
  // 0 leaves that to the caller.
  uint64_t tunes_after = 20;
  // Whether a forward is one CUDA graph. Capturing that pays only where the shapes recur.
  bool captures = true;
};

// Loads the CUDA module. Throws Error, which says what is missing, where that cannot be done or
// there is no such GPU. The back end and all that is bound to it are for one thread at a time.
std::shared_ptr<Backend> MakeCudaBackend(const CudaOptions& options = {});

// Throws as MakeCudaBackend does.
int CountGpus();

// How long one way to run a step took, on the device and by itself.
struct WayTime {
  std::string way;
  double microseconds = 0;
};

namespace cuda {
class GraphRunner;
}

// Forwards whose inputs and outputs stay in device memory. The executor must outlive this.
class OnDevice {
 public:
  // Throws Error unless the executor is a CUDA back end's.
  explicit OnDevice(Executor& executor);

  // Dense arrays, in the order of the executor's lists. The addresses never change, and only the
  // caller and Executor::Forward write the inputs.
  void* input(size_t position) const;
  const void* output(size_t position) const;
  void* stream() const;
  const std::string& device_name() const;

  // Queues a forward on the stream, and returns at once.
  void Launch();
  // Waits for all that is on the stream.
  void Wait();

  // What tuning found for one of the executor's steps, fastest first. Empty before that.
  std::vector<WayTime> TimesOf(size_t step) const;

 private:
  cuda::GraphRunner* runner_;
};

}  // namespace shapewright
