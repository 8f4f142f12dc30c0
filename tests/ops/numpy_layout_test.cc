#include <fmt/format.h>
#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "core/runtime/executor.h"
#include "tests/support/backends.h"
#include "tests/support/operator_cases.h"

namespace shapewright {
namespace {

constexpr ShapeCase kLayoutCases[] = {
    {"ReshapeSplitsHeads", "_npx_reshape(newshape=(-2,-2,4,-1))", "(N,T,12) -> ?",
     "(N,T,12) -> (N,T,4,3)"},
    {"ReshapeDropsMergesAndSplits", "_npx_reshape(newshape=(-3,-5,-6,-1,2,-4))", "(1,N,3,8,5) -> ?",
     "(1,N,3,8,5) -> (3*N,4,2,5)"},
    {"ReshapeFindsDroppedAxis", "_npx_reshape(newshape=(-3,-4))", "? -> (N,7)", "(1,N,7) -> (N,7)"},
    {"ReshapeReadsFromTheRight", "_npx_reshape(newshape=(-1,-2), reverse=True)", "(2,3,C) -> ?",
     "(2,3,C) -> (6,C)"},
    {"ReshapeDropsOnlyOnes", "_npx_reshape(newshape=(-3,-4))", "(2,3) -> ?", "error[dim-mismatch]"},
    {"PlainReshapeHasNoCodes", "_np_reshape(newshape=(-2,3))", "(2,3) -> ?",
     "error[bad-attribute]"},
    {"MoveAxisFlowsBackwards", "_np_moveaxis(source=(0,1), destination=(-1,0))", "? -> (3,4,N)",
     "(N,3,4) -> (3,4,N)"},
    {"BroadcastKeepsCodedDim", "_npi_broadcast_to(shape=(5,-2,4))", "(N,1) -> ?",
     "(N,1) -> (5,N,4)"},
    {"ConcatenateFindsPart", "_npi_concatenate(axis=None)", "(2,3) (2,?) -> (14)",
     "(2,3) (2,4) -> (14)"},
    {"VstackTakesVectorAsRow", "_npi_vstack", "(?) (N,3) -> ?", "(3) (N,3) -> (N+1,3)"},
    {"VstackLeavesRankOpen", "_npi_vstack", "? (2,3) -> ?", "? (2,3) -> (?,3)"},
    {"DstackRejectsOtherRank", "_npi_dstack", "(2,3) (2,3,1,1) -> ?", "error[rank-mismatch]"},
    {"SectionsMayBeUneven", "_npi_hsplit(indices=(), sections=2)", "(N,?) -> (?,3) (?,2)",
     "(N,5) -> (N,3) (N,2)"},
    {"PadFlowsBackwards", "_npi_pad(pad_width=((0,0),(1,2)))", "? -> (N,9)", "(N,6) -> (N,9)"},
    {"PadRejectsTriples", "_npi_pad(pad_width=(1,2,3))", "(2,2,2) -> ?", "error[bad-attribute]"},
    {"DiagFindsVector", "_np_diag(k=-2)", "? -> (5,?)", "(3) -> (5,5)"},
    {"InsertFindsData", "_npi_insert_scalar(int_ind=1, axis=1)", "? (2,4) -> (4,7)",
     "(4,5) (2,4) -> (4,7)"},
    {"DeleteRejectsOutsider", "_npi_delete(int_ind=3, axis=0)", "(3,2) -> ?",
     "error[dim-mismatch]"},
    {"DeleteOfListStaysOpen", "_npi_delete(axis=0)", "(5,N) (2) -> ?", "(5,N) (2) -> (?,N)"},
};
INSTANTIATE_TEST_SUITE_P(NumpyLayout, OperatorShapes, testing::ValuesIn(kLayoutCases), kCaseName);

constexpr ShapeCase kProductCases[] = {
    {"MatMulBroadcastsBatches", "_npi_matmul", "(N,1,T,4) (3,4,5) -> ?",
     "(N,1,T,4) (3,4,5) -> (N,3,T,5)"},
    {"MatMulFindsOperand", "_npi_matmul", "? (4,5) -> (N,T,5)", "(N,T,4) (4,5) -> (N,T,5)"},
    {"MatMulLeavesRankOpen", "_npi_matmul", "? (3,4,5) -> (3,2,5)", "? (3,4,5) -> (3,2,5)"},
    {"MatMulRejectsInnerDims", "_npi_matmul", "(2,1) (3,2) -> ?", "error[dim-mismatch]"},
    {"DotSumsLastButOne", "_np_dot", "(N,?) (4,3,5) -> ?", "(N,3) (4,3,5) -> (N,4,5)"},
    {"TensordotFindsWeight", "_npi_tensordot_int_axes(axes=2)", "(N,3,4) ? -> (?,7)",
     "(N,3,4) (3,4,7) -> (N,7)"},
    {"TensordotRejectsRepeatedAxis", "_npi_tensordot(a_axes_summed=(0,-2), b_axes_summed=(0,1))",
     "(2,2) (2,2) -> ?", "error[repeated-axis]"},
    {"EinsumFindsDiagonal", "_npi_einsum(subscripts=...ii->...i)", "? -> (N,3)",
     "(N,3,3) -> (N,3)"},
    {"EinsumSortsImplicitOutput", "_npi_einsum(subscripts=baC)", "(N,2,3) -> ?",
     "(N,2,3) -> (3,2,N)"},
    {"EinsumRejectsUnknownLetter", "_npi_einsum(subscripts=ij->k)", "(2,3) -> ?",
     "error[bad-attribute]"},
    {"EinsumCountsOperands", "_npi_einsum(subscripts=ij)", "(2,3) (2,3) -> ?",
     "error[bad-attribute]"},
};
INSTANTIATE_TEST_SUITE_P(NumpyProducts, OperatorShapes, testing::ValuesIn(kProductCases),
                         kCaseName);

// The first input holds 1, 2, 3... and the second 10, 20, 30... The outputs are NumPy's.
struct Example {
  const char* call;
  std::vector<Ints> shapes;
  std::vector<double> output;
};

std::vector<Example> Examples() {
  return {
      {"_np_moveaxis(source=0, destination=-1)", {{2, 1, 3}}, {1, 4, 2, 5, 3, 6}},
      {"_np_roll(shift=(1,-4), axis=(0,1))", {{2, 3}}, {5, 6, 4, 2, 3, 1}},
      {"_npi_rot90(k=-1, axes=(0,1))", {{2, 3}}, {4, 1, 5, 2, 6, 3}},
      {"_npi_column_stack", {{2}, {2, 2}}, {1, 10, 20, 2, 30, 40}},
      {"_npi_pad(pad_width=(4,1), mode=reflect)", {{3}}, {1, 2, 3, 2, 1, 2, 3, 2}},
      {"_npi_pad(pad_width=(1,4), mode=symmetric)", {{3}}, {1, 1, 2, 3, 3, 2, 1, 1}},
      {"_npi_pad(pad_width=((1,0),(0,1)), mode=maximum)", {{2, 2}}, {3, 4, 4, 1, 2, 2, 3, 4, 4}},
      {"_npi_tril(k=1)", {{2, 3}}, {1, 2, 0, 4, 5, 6}},
      {"_np_diagflat(k=-1)", {{1, 2}}, {0, 0, 0, 1, 0, 0, 0, 2, 0}},
      {"_np_trace(offset=1, axis1=2, axis2=0)", {{3, 2, 2}}, {15, 19}},
      {"_npi_ediff1d(to_begin_scalar=9, to_end_arr_given=True)", {{3}, {2}}, {9, 1, 1, 10, 20}},
      {"_npi_insert_slice(step=-2, axis=1)", {{2, 3}, {2}}, {20, 1, 2, 10, 3, 20, 4, 5, 10, 6}},
      {"_npi_delete(start=1, step=3)", {{2, 3}}, {1, 3, 4, 6}},
      {"_npi_matmul", {{2}, {2, 2, 2}}, {70, 100, 190, 220}},
      {"_np_dot", {{2, 2}, {2, 2, 1}}, {50, 110, 110, 250}},
      {"_npi_tensordot(a_axes_summed=(1,0), b_axes_summed=(0,2))",
       {{2, 3}, {3, 2, 2}},
       {1360, 1780}},
      {"_npi_einsum(subscripts=iji->j)", {{2, 3, 2}}, {9, 13, 17}},
  };
}

Tensor Multiples(const Ints& shape, float step) {
  std::vector<float> elements(Product(ToDims(shape)).value());
  float last = 0;
  for (float& element : elements) element = last += step;
  return Tensor::FromFloats(shape, elements);
}

class NumpyLayoutValues : public BackendTest {};

TEST_P(NumpyLayoutValues, MatchNumpy) {
  for (const Example& example : Examples()) {
    BindOptions options;
    TensorMap inputs;
    for (const Ints& shape : example.shapes) {
      const std::string name = fmt::format("i{}", inputs.size());
      inputs.emplace(name, Multiples(shape, inputs.empty() ? 1 : 10));
      options.given.shapes.emplace_back(name, ToShapeSpec(shape));
    }
    Executor executor = CallOperator(example.call, inputs.size()).Bind(backend(), options);
    EXPECT_THAT(ElementsOf(executor.Forward(inputs)), testing::ElementsAreArray(example.output))
        << example.call;
  }
}

INSTANTIATE_FOR_BACKENDS(NumpyLayoutValues);

}  // namespace
}  // namespace shapewright
