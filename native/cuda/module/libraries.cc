#include "native/cuda/module/libraries.h"

#include <array>
#include <string>
#include <utility>

#include "native/cuda/module/kernels.h"

namespace shapewright::cuda {
namespace {

class Call final : public Algorithm {
 public:
  Call(int device, RunAlgorithm run) : device_(device), run_(std::move(run)) {}

  void Run(std::span<void* const> operands, void* workspace) const override {
    const UsingDevice using_device(device_);
    run_(operands, workspace);
  }

 private:
  int device_;
  RunAlgorithm run_;
};

}  // namespace

void Check(cublasStatus_t status, const char* call) {
  if (status != CUBLAS_STATUS_SUCCESS) ThrowFailedCall(call, cublasLtGetStatusString(status));
}

void Check(cudnnStatus_t status, const char* call) {
  if (status == CUDNN_STATUS_SUCCESS) return;
  std::array<char, 512> detail{};
  cudnnGetLastErrorString(detail.data(), detail.size());
  ThrowFailedCall(call, (cudnnGetErrorString(status) + (" " + std::string(detail.data()))).c_str());
}

UsingDevice::UsingDevice(int device) : device_(device) {
  CHECKED(cudaGetDevice, &before_);
  // Also where it is the same: the driver's calls need this thread to have a context.
  CHECKED(cudaSetDevice, device);
}

UsingDevice::~UsingDevice() {
  if (before_ != device_) static_cast<void>(cudaSetDevice(before_));
}

cublasLtHandle_t Libraries::blas() {
  if (!blas_) CHECKED(cublasLtCreate, Out(blas_));
  return blas_.get();
}

cudnnHandle_t Libraries::dnn() {
  if (!dnn_) CHECKED(cudnnCreate, Out(dnn_));
  CHECKED(cudnnSetStream, dnn_.get(), stream);
  return dnn_.get();
}

std::shared_ptr<const Algorithm> MakeAlgorithm(Libraries& libraries, size_t workspace_bytes,
                                               RunAlgorithm run) {
  auto call = std::make_shared<Call>(libraries.device, std::move(run));
  call->workspace_bytes = workspace_bytes;
  return call;
}

Candidates OnlyCandidate(std::shared_ptr<const Algorithm> algorithm) {
  return {[algorithm = std::move(algorithm)] { return algorithm; }};
}

Candidates CandidatesFor(const SortProblem& problem, Libraries& libraries) {
  size_t bytes = 0;
  CHECKED(SortPairs, nullptr, bytes, std::array<void*, 4>{}, problem.count, problem.bits, nullptr);
  const auto run = [=, &libraries](std::span<void* const> operands, void* workspace) {
    size_t size = bytes;
    CHECKED(SortPairs, workspace, size, operands, problem.count, problem.bits, libraries.stream);
  };
  return OnlyCandidate(MakeAlgorithm(libraries, bytes, run));
}

cudnnDataType_t DnnTypeOf(DType dtype) {
  if (dtype == DType::kFloat16) return CUDNN_DATA_HALF;
  if (dtype == DType::kBfloat16) return CUDNN_DATA_BFLOAT16;
  return dtype == DType::kFloat64 ? CUDNN_DATA_DOUBLE : CUDNN_DATA_FLOAT;
}

}  // namespace shapewright::cuda
