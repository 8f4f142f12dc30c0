#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "native/cuda/module/descriptor.h"

namespace shapewright::cuda {
namespace {

// A tensor's id is its position among the operands, from 1. Those between operations come after.
enum Id : uint8_t { kX = 1, kW, kZ, kBias, kY, kFirstVirtual };

class GraphBuilder {
 public:
  explicit GraphBuilder(const ConvolutionProblem& problem)
      : p_(problem),
        rank_(problem.sliding.axes + 2),
        sum_type_(problem.dtype == DType::kFloat64 ? CUDNN_DATA_DOUBLE : CUDNN_DATA_FLOAT),
        operations_left_(1 + int{p_.adds_z} + int{p_.adds_bias} + int{p_.clips}) {}

  // In the order of the pattern that the precompiled engines know.
  std::vector<Descriptor> Operations() {
    std::vector<Descriptor> operations = {Convolution()};
    if (p_.adds_z) operations.push_back(Pointwise(CUDNN_POINTWISE_ADD, Operand(kZ, p_.z)));
    if (p_.adds_bias) operations.push_back(Pointwise(CUDNN_POINTWISE_ADD, Operand(kBias, p_.bias)));
    if (p_.clips) operations.push_back(Pointwise(CUDNN_POINTWISE_RELU_FWD, std::nullopt));
    return operations;
  }

 private:
  Descriptor TensorOf(int64_t id, const Layout& layout, cudnnDataType_t type) const {
    return Descriptor(CUDNN_BACKEND_TENSOR_DESCRIPTOR)
        .Set(CUDNN_ATTR_TENSOR_UNIQUE_ID, CUDNN_TYPE_INT64, id)
        .Set(CUDNN_ATTR_TENSOR_DATA_TYPE, CUDNN_TYPE_DATA_TYPE, type)
        .SetAll<int64_t>(CUDNN_ATTR_TENSOR_DIMENSIONS, CUDNN_TYPE_INT64,
                         {layout.dims.data(), rank_})
        .SetAll<int64_t>(CUDNN_ATTR_TENSOR_STRIDES, CUDNN_TYPE_INT64,
                         {layout.strides.data(), rank_})
        .Set(CUDNN_ATTR_TENSOR_BYTE_ALIGNMENT, CUDNN_TYPE_INT64, int64_t{layout.alignment})
        .Set(CUDNN_ATTR_TENSOR_IS_VIRTUAL, CUDNN_TYPE_BOOLEAN, id >= kFirstVirtual)
        .Finalize();
  }

  Descriptor Operand(Id id, const Layout& layout) const {
    return TensorOf(id, layout, DnnTypeOf(p_.dtype));
  }

  Descriptor NextResult() {
    --operations_left_;
    result_ = operations_left_ == 0 ? Operand(kY, p_.y)
                                    : TensorOf(kFirstVirtual + operations_left_, p_.y, sum_type_);
    return *result_;
  }

  Descriptor Window() const {
    const Sliding& sliding = p_.sliding;
    Descriptor window(CUDNN_BACKEND_CONVOLUTION_DESCRIPTOR);
    const auto set = [&](cudnnBackendAttributeName_t name, const std::array<int64_t, 3>& values) {
      window.SetAll<int64_t>(name, CUDNN_TYPE_INT64, {values.data(), rank_ - 2});
    };
    window.Set(CUDNN_ATTR_CONVOLUTION_COMP_TYPE, CUDNN_TYPE_DATA_TYPE, sum_type_)
        .Set(CUDNN_ATTR_CONVOLUTION_CONV_MODE, CUDNN_TYPE_CONVOLUTION_MODE, CUDNN_CROSS_CORRELATION)
        .Set(CUDNN_ATTR_CONVOLUTION_SPATIAL_DIMS, CUDNN_TYPE_INT64, int64_t{sliding.axes});
    set(CUDNN_ATTR_CONVOLUTION_PRE_PADDINGS, sliding.pads_before);
    set(CUDNN_ATTR_CONVOLUTION_POST_PADDINGS, sliding.pads_after);
    set(CUDNN_ATTR_CONVOLUTION_DILATIONS, sliding.dilations);
    set(CUDNN_ATTR_CONVOLUTION_FILTER_STRIDES, sliding.strides);
    return window.Finalize();
  }

  void SetFactor(Descriptor& operation, cudnnBackendAttributeName_t name, double factor) const {
    if (sum_type_ == CUDNN_DATA_DOUBLE) {
      operation.Set(name, CUDNN_TYPE_DOUBLE, factor);
    } else {
      operation.Set(name, CUDNN_TYPE_FLOAT, static_cast<float>(factor));
    }
  }

  Descriptor Convolution() {
    if (p_.transposed) {
      Descriptor operation(CUDNN_BACKEND_OPERATION_CONVOLUTION_BACKWARD_DATA_DESCRIPTOR);
      SetFactor(operation, CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_DATA_ALPHA, 1);
      SetFactor(operation, CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_DATA_BETA, 0);
      return operation.Set(CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_DATA_CONV_DESC, Window())
          .Set(CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_DATA_DX, Operand(kX, p_.x))
          .Set(CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_DATA_W, Operand(kW, p_.w))
          .Set(CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_DATA_DY, Operand(kY, p_.y))
          .Finalize();
    }
    Descriptor operation(CUDNN_BACKEND_OPERATION_CONVOLUTION_FORWARD_DESCRIPTOR);
    SetFactor(operation, CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_ALPHA, 1);
    SetFactor(operation, CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_BETA, 0);
    return operation.Set(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_CONV_DESC, Window())
        .Set(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_X, Operand(kX, p_.x))
        .Set(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_W, Operand(kW, p_.w))
        .Set(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_Y, NextResult())
        .Finalize();
  }

  Descriptor Pointwise(cudnnPointwiseMode_t mode, const std::optional<Descriptor>& second) {
    Descriptor function(CUDNN_BACKEND_POINTWISE_DESCRIPTOR);
    function.Set(CUDNN_ATTR_POINTWISE_MODE, CUDNN_TYPE_POINTWISE_MODE, mode)
        .Set(CUDNN_ATTR_POINTWISE_MATH_PREC, CUDNN_TYPE_DATA_TYPE, sum_type_);
    if (mode == CUDNN_POINTWISE_RELU_FWD) {
      function.Set(CUDNN_ATTR_POINTWISE_NAN_PROPAGATION, CUDNN_TYPE_NAN_PROPOGATION,
                   CUDNN_PROPAGATE_NAN);
      if (std::isfinite(p_.ceiling)) {
        function.Set(CUDNN_ATTR_POINTWISE_RELU_UPPER_CLIP, CUDNN_TYPE_DOUBLE, p_.ceiling);
      }
    }
    Descriptor operation(CUDNN_BACKEND_OPERATION_POINTWISE_DESCRIPTOR);
    operation.Set(CUDNN_ATTR_OPERATION_POINTWISE_PW_DESCRIPTOR, function.Finalize())
        .Set(CUDNN_ATTR_OPERATION_POINTWISE_XDESC, *result_);
    if (second) operation.Set(CUDNN_ATTR_OPERATION_POINTWISE_BDESC, *second);
    return operation.Set(CUDNN_ATTR_OPERATION_POINTWISE_YDESC, NextResult()).Finalize();
  }

  const ConvolutionProblem& p_;
  size_t rank_;
  cudnnDataType_t sum_type_;
  int operations_left_;
  std::optional<Descriptor> result_;
};

struct Traits {
  bool is_exact;  // Enough for the problem, and the same on every run.
  bool is_compiled_late;
};

Traits TraitsOf(const Descriptor& configuration, const ConvolutionProblem& problem) {
  const Descriptor engine =
      configuration.GetParts(CUDNN_ATTR_ENGINECFG_ENGINE, CUDNN_BACKEND_ENGINE_DESCRIPTOR, 1).at(0);
  const auto is_inexact = [&](cudnnBackendNumericalNote_t note) {
    if (note == CUDNN_NUMERICAL_NOTE_TENSOR_CORE) {
      return problem.dtype == DType::kFloat32 && !problem.allows_tf32;
    }
    return note == CUDNN_NUMERICAL_NOTE_DOWN_CONVERT_INPUTS ||
           note == CUDNN_NUMERICAL_NOTE_REDUCED_PRECISION_REDUCTION ||
           note == CUDNN_NUMERICAL_NOTE_NONDETERMINISTIC;
  };
  const auto notes = engine.Get<cudnnBackendNumericalNote_t>(
      CUDNN_ATTR_ENGINE_NUMERICAL_NOTE, CUDNN_TYPE_NUMERICAL_NOTE, CUDNN_NUMERICAL_NOTE_TYPE_COUNT);
  const auto habits = engine.Get<cudnnBackendBehaviorNote_t>(
      CUDNN_ATTR_ENGINE_BEHAVIOR_NOTE, CUDNN_TYPE_BEHAVIOR_NOTE, CUDNN_BEHAVIOR_NOTE_TYPE_COUNT);
  return {std::ranges::none_of(notes, is_inexact),
          std::ranges::count(habits, CUDNN_BEHAVIOR_NOTE_RUNTIME_COMPILATION) > 0};
}

std::vector<Descriptor> ConfigurationsOf(const Descriptor& graph, cudnnBackendHeurMode_t mode) {
  constexpr int64_t kMost = 48;
  Descriptor heuristics(CUDNN_BACKEND_ENGINEHEUR_DESCRIPTOR);
  heuristics.Set(CUDNN_ATTR_ENGINEHEUR_OPERATION_GRAPH, graph)
      .Set(CUDNN_ATTR_ENGINEHEUR_MODE, CUDNN_TYPE_HEUR_MODE, mode);
  if (!heuristics.TryToFinalize()) return {};
  return heuristics.GetParts(CUDNN_ATTR_ENGINEHEUR_RESULTS, CUDNN_BACKEND_ENGINECFG_DESCRIPTOR,
                             kMost);
}

void Execute(Libraries& libraries, const Descriptor& plan, std::span<void* const> operands,
             void* workspace) {
  std::vector<int64_t> ids;
  std::vector<void*> addresses;
  for (int64_t id = kX; id <= kY; ++id) {
    if (operands[id - kX] == nullptr) continue;
    ids.push_back(id);
    addresses.push_back(operands[id - kX]);
  }
  Descriptor pack(CUDNN_BACKEND_VARIANT_PACK_DESCRIPTOR);
  pack.SetAll<int64_t>(CUDNN_ATTR_VARIANT_PACK_UNIQUE_IDS, CUDNN_TYPE_INT64, ids)
      .SetAll<void*>(CUDNN_ATTR_VARIANT_PACK_DATA_POINTERS, CUDNN_TYPE_VOID_PTR, addresses)
      .Set(CUDNN_ATTR_VARIANT_PACK_WORKSPACE, CUDNN_TYPE_VOID_PTR, workspace)
      .Finalize();
  CHECKED(cudnnBackendExecute, libraries.dnn(), plan.get(), pack.get());
}

std::shared_ptr<const Algorithm> Build(Libraries& libraries, const Descriptor& configuration) {
  Descriptor plan(CUDNN_BACKEND_EXECUTION_PLAN_DESCRIPTOR);
  plan.Set(CUDNN_ATTR_EXECUTION_PLAN_HANDLE, CUDNN_TYPE_HANDLE, libraries.dnn())
      .Set(CUDNN_ATTR_EXECUTION_PLAN_ENGINE_CONFIG, configuration);
  if (!plan.TryToFinalize()) return nullptr;
  const auto bytes = static_cast<size_t>(
      plan.Get<int64_t>(CUDNN_ATTR_EXECUTION_PLAN_WORKSPACE_SIZE, CUDNN_TYPE_INT64, 1).at(0));
  if (bytes > libraries.most_workspace_bytes) return nullptr;
  return MakeAlgorithm(libraries, bytes, [=, &libraries](auto operands, void* workspace) {
    Execute(libraries, plan, operands, workspace);
  });
}

}  // namespace

Candidates CandidatesFor(const ConvolutionProblem& problem, Libraries& libraries) {
  Descriptor graph(CUDNN_BACKEND_OPERATIONGRAPH_DESCRIPTOR);
  graph.Set(CUDNN_ATTR_OPERATIONGRAPH_HANDLE, CUDNN_TYPE_HANDLE, libraries.dnn())
      .Set(CUDNN_ATTR_OPERATIONGRAPH_OPS, GraphBuilder(problem).Operations());
  if (!graph.TryToFinalize()) return {};
  Candidates candidates;
  for (const cudnnBackendHeurMode_t mode : {CUDNN_HEUR_MODE_A, CUDNN_HEUR_MODE_FALLBACK}) {
    for (const Descriptor& configuration : ConfigurationsOf(graph, mode)) {
      // Compiling takes most of a second for each, which would make binding take minutes.
      const Traits traits = TraitsOf(configuration, problem);
      if (!traits.is_exact || traits.is_compiled_late) continue;
      candidates.emplace_back([=, &libraries] { return Build(libraries, configuration); });
    }
  }
  return candidates;
}

}  // namespace shapewright::cuda
