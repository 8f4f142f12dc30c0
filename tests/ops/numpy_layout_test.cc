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

}  // namespace
}  // namespace shapewright
