#include "tests/support/operator_cases.h"

namespace shapewright {
namespace {

constexpr ShapeCase kCases[] = {
    {"InverseFindsItsData", "_linalg_inverse", "? -> (N,3,3)", "(N,3,3) -> (N,3,3)"},
    {"InverseFindsASide", "_linalg_inverse", "(?,4) -> ?", "(4,4) -> (4,4)"},
    {"InverseRejectsOblongs", "_linalg_inverse", "(3,4) -> ?", "error[dim-mismatch]"},
    {"DeterminantKeepsTheBatch", "_linalg_det", "(N,3,3) -> ?", "(N,3,3) -> (N)"},
    {"LqRejectsTallMatrices", "_linalg_gelqf", "(4,3) -> ? ?", "error[dim-mismatch]"},
    {"TriangleFindsItsSide", "_linalg_maketrian(offset=1)", "(N,6) -> ?", "(N,6) -> (N,4,4)"},
    {"TriangleRejectsOtherLengths", "_linalg_maketrian", "(2,4) -> ?", "error[dim-mismatch]"},
    {"TriangleOfANamedLengthStaysOpen", "_linalg_maketrian", "(2,N) -> ?", "(2,N) -> (2,?,?)"},
    {"SolveFindsTheTriangle", "_linalg_trsm(rightside=True)", "? (N,2,5) -> ?",
     "(N,5,5) (N,2,5) -> (N,2,5)"},
    {"MaskLeavesItsRowsOpen", "_contrib_boolean_mask", "(9,4) ? -> ?", "(9,4) (9) -> (?,4)"},
    {"MaskGivesNoMoreRowsThanItGets", "_contrib_boolean_mask", "(9,4) ? -> (10,4)",
     "error[dim-mismatch]"},
};
INSTANTIATE_TEST_SUITE_P(LinearAlgebra, OperatorShapes, testing::ValuesIn(kCases), kCaseName);

}  // namespace
}  // namespace shapewright
