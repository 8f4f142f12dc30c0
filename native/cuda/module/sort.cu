#include <cub/device/device_radix_sort.cuh>

#include "native/cuda/module/kernels.h"

namespace shapewright::cuda {

cudaError_t SortPairs(void* workspace, size_t& workspace_bytes, std::span<void* const> operands,
                      int64_t count, int bits, cudaStream_t stream) {
  const auto words = [&](size_t i) { return static_cast<uint64_t*>(operands[i]); };
  return cub::DeviceRadixSort::SortPairs(workspace, workspace_bytes, words(0), words(2), words(1),
                                         words(3), count, 0, bits, stream);
}

}  // namespace shapewright::cuda
