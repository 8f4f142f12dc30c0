#include <algorithm>
#include <array>

#include "native/cuda/module/libraries.h"

// Pooling, softmax and normalisation, through cuDNN's fixed functions.
namespace shapewright::cuda {
namespace {

constexpr float kOne = 1;
constexpr float kZero = 0;

using TensorDescriptor = Owned<cudnnTensorDescriptor_t, cudnnDestroyTensorDescriptor>;

std::shared_ptr<cudnnTensorStruct> Describe(const Layout& layout, DType dtype) {
  std::array<int, 4> dims{};
  std::array<int, 4> strides{};
  std::copy_n(layout.dims.begin(), dims.size(), dims.begin());
  std::copy_n(layout.strides.begin(), strides.size(), strides.begin());
  TensorDescriptor tensor;
  CHECKED(cudnnCreateTensorDescriptor, Out(tensor));
  CHECKED(cudnnSetTensorNdDescriptor, tensor.get(), DnnTypeOf(dtype), 4, dims.data(),
          strides.data());
  return tensor;
}

cudnnPoolingMode_t ModeOf(PoolOp op) {
  if (op == PoolOp::kMax) return CUDNN_POOLING_MAX;
  return op == PoolOp::kMean ? CUDNN_POOLING_AVERAGE_COUNT_EXCLUDE_PADDING
                             : CUDNN_POOLING_AVERAGE_COUNT_INCLUDE_PADDING;
}

}  // namespace

Candidates CandidatesFor(const PoolProblem& problem, Libraries& libraries) {
  Owned<cudnnPoolingDescriptor_t, cudnnDestroyPoolingDescriptor> owned;
  CHECKED(cudnnCreatePoolingDescriptor, Out(owned));
  const auto at = [](const std::array<int64_t, 3>& values, int axis) {
    return static_cast<int>(values[axis]);
  };
  const Sliding& sliding = problem.sliding;
  CHECKED(cudnnSetPooling2dDescriptor, owned.get(), ModeOf(problem.op), CUDNN_PROPAGATE_NAN,
          at(problem.window, 0), at(problem.window, 1), at(sliding.pads_before, 0),
          at(sliding.pads_before, 1), at(sliding.strides, 0), at(sliding.strides, 1));
  const auto run = [&libraries, pooling = std::shared_ptr(std::move(owned)),
                    x = Describe(problem.x, problem.dtype),
                    y = Describe(problem.y, problem.dtype)](auto operands, void*) {
    CHECKED(cudnnPoolingForward, libraries.dnn(), pooling.get(), &kOne, x.get(), operands[0],
            &kZero, y.get(), operands[1]);
  };
  return OnlyCandidate(MakeAlgorithm(libraries, 0, run));
}

Candidates CandidatesFor(const LineProblem& problem, Libraries& libraries) {
  const int64_t channels = problem.layout.dims[1];
  const auto run = [&libraries, problem, lines = Describe(problem.layout, DType::kFloat32),
                    factors = Describe({{1, channels, 1, 1}, {channels, 1, 1, 1}},
                                       DType::kFloat32)](auto operands, void*) {
    if (problem.kind == LineProblem::Kind::kNormalize) {
      CHECKED(cudnnBatchNormalizationForwardTraining, libraries.dnn(), CUDNN_BATCHNORM_SPATIAL,
              &kOne, &kZero, lines.get(), operands[0], lines.get(), operands[1], factors.get(),
              operands[2], operands[3], 0, nullptr, nullptr, problem.epsilon, nullptr, nullptr);
    } else {
      const bool log = problem.kind == LineProblem::Kind::kLogSoftmax;
      CHECKED(cudnnSoftmaxForward, libraries.dnn(),
              log ? CUDNN_SOFTMAX_LOG : CUDNN_SOFTMAX_ACCURATE, CUDNN_SOFTMAX_MODE_CHANNEL, &kOne,
              lines.get(), operands[0], &kZero, lines.get(), operands[1]);
    }
  };
  return OnlyCandidate(MakeAlgorithm(libraries, 0, run));
}

}  // namespace shapewright::cuda
