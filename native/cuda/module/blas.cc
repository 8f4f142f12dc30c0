#include <algorithm>
#include <array>

#include "native/cuda/module/libraries.h"

namespace shapewright::cuda {
namespace {

// What NVIDIA recommends for Hopper, and more than the earlier GPUs need.
constexpr size_t kWorkspaceBytes = size_t{32} << 20;
constexpr int kMostAlgorithms = 8;

cudaDataType_t TypeOf(DType dtype) {
  if (dtype == DType::kFloat16) return CUDA_R_16F;
  if (dtype == DType::kBfloat16) return CUDA_R_16BF;
  return dtype == DType::kFloat64 ? CUDA_R_64F : CUDA_R_32F;
}

using MatrixLayout = Owned<cublasLtMatrixLayout_t, cublasLtMatrixLayoutDestroy>;

// Of a matrix that is (rows, columns) once it is transposed, if it is.
MatrixLayout LayoutOf(const Matrices& matrices, DType dtype, int64_t rows, int64_t columns,
                      int64_t batches) {
  if (matrices.transposed) std::swap(rows, columns);
  MatrixLayout layout;
  CHECKED(cublasLtMatrixLayoutCreate, Out(layout), TypeOf(dtype), rows, columns, matrices.leading);
  const auto set = [&](cublasLtMatrixLayoutAttribute_t name, auto value) {
    CHECKED(cublasLtMatrixLayoutSetAttribute, layout.get(), name, &value, sizeof(value));
  };
  set(CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, static_cast<int32_t>(batches));
  set(CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, matrices.batch_stride);
  return layout;
}

class Gemm {
 public:
  explicit Gemm(const GemmProblem& p)
      : problem_(p),
        a_(LayoutOf(p.a, p.input_type, p.m, p.k, p.batches)),
        b_(LayoutOf(p.b, p.input_type, p.k, p.n, p.batches)),
        c_(LayoutOf(p.c, p.output_type, p.m, p.n, p.batches)),
        d_(LayoutOf(p.d, p.output_type, p.m, p.n, p.batches)) {
    cublasComputeType_t compute = is_double() ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F;
    if (p.allows_tf32 && p.input_type == DType::kFloat32) compute = CUBLAS_COMPUTE_32F_FAST_TF32;
    CHECKED(cublasLtMatmulDescCreate, Out(operation_), compute,
            is_double() ? CUDA_R_64F : CUDA_R_32F);
    Set(CUBLASLT_MATMUL_DESC_TRANSA, p.a.transposed ? CUBLAS_OP_T : CUBLAS_OP_N);
    Set(CUBLASLT_MATMUL_DESC_TRANSB, p.b.transposed ? CUBLAS_OP_T : CUBLAS_OP_N);
    const auto with_bias = p.relu ? CUBLASLT_EPILOGUE_RELU_BIAS : CUBLASLT_EPILOGUE_BIAS;
    const auto without = p.relu ? CUBLASLT_EPILOGUE_RELU : CUBLASLT_EPILOGUE_DEFAULT;
    Set(CUBLASLT_MATMUL_DESC_EPILOGUE, p.adds_bias ? with_bias : without);
    // The heuristics read only the alignment of this address.
    if (p.adds_bias) Set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, uintptr_t{16});
  }

  std::vector<cublasLtMatmulHeuristicResult_t> FindAlgorithms(cublasLtHandle_t handle) const {
    Owned<cublasLtMatmulPreference_t, cublasLtMatmulPreferenceDestroy> preference;
    CHECKED(cublasLtMatmulPreferenceCreate, Out(preference));
    const auto set = [&](cublasLtMatmulPreferenceAttributes_t name, auto value) {
      CHECKED(cublasLtMatmulPreferenceSetAttribute, preference.get(), name, &value, sizeof(value));
    };
    set(CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, uint64_t{kWorkspaceBytes});
    set(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES, problem_.a.alignment);
    set(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES, problem_.b.alignment);
    set(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES, problem_.c.alignment);
    set(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES, problem_.d.alignment);
    // The other schemes keep partial sums in the output's type.
    set(CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK,
        uint32_t{CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE});
    std::vector<cublasLtMatmulHeuristicResult_t> results(kMostAlgorithms);
    int count = 0;
    const cublasStatus_t status = cublasLtMatmulAlgoGetHeuristic(
        handle, operation_.get(), a_.get(), b_.get(), c_.get(), d_.get(), preference.get(),
        kMostAlgorithms, results.data(), &count);
    if (status == CUBLAS_STATUS_NOT_SUPPORTED) return {};
    Check(status, "cublasLtMatmulAlgoGetHeuristic");
    results.resize(count);
    std::erase_if(results,
                  [](const auto& result) { return result.state != CUBLAS_STATUS_SUCCESS; });
    return results;
  }

  void Run(Libraries& libraries, const cublasLtMatmulHeuristicResult_t& chosen,
           std::span<void* const> operands, void* workspace) {
    static constexpr float kFloats[] = {0, 1};
    static constexpr double kDoubles[] = {0, 1};
    const auto number = [&](bool one) -> const void* {
      if (is_double()) return &kDoubles[one ? 1 : 0];
      return &kFloats[one ? 1 : 0];
    };
    if (problem_.adds_bias) Set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, operands[3]);
    void* const d = operands[4];
    CHECKED(cublasLtMatmul, libraries.blas(), operation_.get(), number(true), operands[0], a_.get(),
            operands[1], b_.get(), number(problem_.adds_c), problem_.adds_c ? operands[2] : d,
            c_.get(), d, d_.get(), &chosen.algo, workspace, chosen.workspaceSize, libraries.stream);
  }

 private:
  bool is_double() const { return problem_.input_type == DType::kFloat64; }

  void Set(cublasLtMatmulDescAttributes_t name, auto value) {
    CHECKED(cublasLtMatmulDescSetAttribute, operation_.get(), name, &value, sizeof(value));
  }

  GemmProblem problem_;
  MatrixLayout a_;
  MatrixLayout b_;
  MatrixLayout c_;
  MatrixLayout d_;
  Owned<cublasLtMatmulDesc_t, cublasLtMatmulDescDestroy> operation_;
};

}  // namespace

Candidates CandidatesFor(const GemmProblem& problem, Libraries& libraries) {
  const auto gemm = std::make_shared<Gemm>(problem);
  Candidates candidates;
  for (const cublasLtMatmulHeuristicResult_t& result : gemm->FindAlgorithms(libraries.blas())) {
    candidates.emplace_back([=, &libraries] {
      return MakeAlgorithm(libraries, result.workspaceSize,
                           [=, &libraries](std::span<void* const> operands, void* workspace) {
                             gemm->Run(libraries, result, operands, workspace);
                           });
    });
  }
  return candidates;
}

}  // namespace shapewright::cuda
