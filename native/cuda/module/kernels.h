#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <span>

// What nvcc compiles.
namespace shapewright::cuda {

// Its arguments are the body, an int64 count of items and an int count of lanes.
struct BodyKernel {
  const void* function;
  int threads;  // Of a body that takes a block, else 0.
  size_t shared_bytes;
};
// In the order of AllBodies.
std::span<const BodyKernel> BodyKernels();

// As SortProblem. With no workspace, it only sets the bytes of that.
cudaError_t SortPairs(void* workspace, size_t& workspace_bytes, std::span<void* const> operands,
                      int64_t count, int bits, cudaStream_t stream);

}  // namespace shapewright::cuda
