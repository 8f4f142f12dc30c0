#pragma once

#include <cublasLt.h>
#include <cuda_runtime_api.h>
#include <cudnn.h>

#include <functional>
#include <memory>
#include <vector>

#include "kernels/cuda/device.h"
#include "native/cuda/module/check.h"

namespace shapewright::cuda {

void Check(cublasStatus_t status, const char* call);
void Check(cudnnStatus_t status, const char* call);

// Makes a device the thread's current one while it lives, and then puts the caller's back.
class UsingDevice {
 public:
  explicit UsingDevice(int device);
  UsingDevice(const UsingDevice&) = delete;
  ~UsingDevice();

 private:
  int device_;
  int before_ = 0;
};

// What a GPU's algorithms run with. Each library starts at its first use, which takes a while.
class Libraries {
 public:
  cublasLtHandle_t blas();
  // Set to `stream`.
  cudnnHandle_t dnn();

  int device = 0;
  cudaStream_t stream = nullptr;  // Where work is queued now.
  size_t most_workspace_bytes = 0;

 private:
  Owned<cublasLtHandle_t, cublasLtDestroy> blas_;
  Owned<cudnnHandle_t, cudnnDestroy> dnn_;
};

// A problem's algorithms, best guess first. Each is built only when it is called for, and may then
// turn out null. They refer to the libraries.
using Candidates = std::vector<std::function<std::shared_ptr<const Algorithm>()>>;

Candidates CandidatesFor(const GemmProblem& problem, Libraries& libraries);
Candidates CandidatesFor(const ConvolutionProblem& problem, Libraries& libraries);
Candidates CandidatesFor(const PoolProblem& problem, Libraries& libraries);
Candidates CandidatesFor(const LineProblem& problem, Libraries& libraries);
Candidates CandidatesFor(const SortProblem& problem, Libraries& libraries);

using RunAlgorithm = std::function<void(std::span<void* const> operands, void* workspace)>;
std::shared_ptr<const Algorithm> MakeAlgorithm(Libraries& libraries, size_t workspace_bytes,
                                               RunAlgorithm run);
// For a problem that has one algorithm.
Candidates OnlyCandidate(std::shared_ptr<const Algorithm> algorithm);

cudnnDataType_t DnnTypeOf(DType dtype);

}  // namespace shapewright::cuda
