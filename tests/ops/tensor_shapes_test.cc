#include "tests/support/operator_cases.h"

namespace shapewright {
namespace {

constexpr ShapeCase kElementwiseCases[] = {
    {"UnaryFlowsBackwards", "exp", "? -> (N,3)", "(N,3) -> (N,3)"},
    {"UnifiesPartialShapes", "elemwise_add", "(2,?) (?,3) -> ?", "(2,3) (2,3) -> (2,3)"},
    {"DoesNotBroadcast", "elemwise_add", "(7,16) (7,1) -> ?", "error[dim-mismatch]"},
    {"RejectsOtherRank", "elemwise_add", "(7,1) (7) -> ?", "error[rank-mismatch]"},
    {"SumFindsEveryInput", "add_n", "? (2,3) ? -> ?", "(2,3) (2,3) (2,3) -> (2,3)"},
    {"BroadcastLinesUpLastAxes", "broadcast_mul", "(N,1,3) (5,1) -> ?", "(N,1,3) (5,1) -> (N,5,3)"},
    {"BroadcastLeavesOperandOpen", "broadcast_mul", "(?,7) (5,7) -> ?", "(?,7) (5,7) -> (5,7)"},
    {"BroadcastFindsLongerOperand", "broadcast_mul", "? (1) -> (9,25)", "(9,25) (1) -> (9,25)"},
    {"BroadcastFindsOperandOfFirstAxis", "broadcast_mul", "(1,4) ? -> (9,4)",
     "(1,4) (9,?) -> (9,4)"},
    {"BroadcastVectorComesFromVectors", "broadcast_mul", "? ? -> (1)", "(1) (1) -> (1)"},
    {"BroadcastLeavesRankOpen", "broadcast_mul", "(9,4) ? -> (9,4)", "(9,4) ? -> (9,4)"},
    {"BroadcastRejectsUnequalDims", "broadcast_mul", "(2,3) (4) -> ?", "error[dim-mismatch]"},
    {"BroadcastRejectsShorterOutput", "broadcast_mul", "(2,3) ? -> (3)", "error[rank-mismatch]"},
    {"ConditionMayChooseRows", "where", "(2) (?,3) ? -> ?", "(2) (2,3) (2,3) -> (2,3)"},
    {"ConditionHasNoDefault", "where", "? (2,3) ? -> ?", "? (2,3) (2,3) -> (2,3)"},
    {"ConditionSettlesChoices", "where", "(2,3) ? ? -> ?", "(2,3) (2,3) (2,3) -> (2,3)"},
    {"ScalarMayBeNamedSize", "_div_scalar(scalar=N)", "(N,3) -> ?", "(N,3) -> (N,3)"},
};
INSTANTIATE_TEST_SUITE_P(Elementwise, OperatorShapes, testing::ValuesIn(kElementwiseCases),
                         kCaseName);

constexpr ShapeCase kReshapeCases[] = {
    {"CancelsCopiedBatch", "Reshape(shape=(0,-1,8))", "(N,120) -> ?", "(N,120) -> (N,15,8)"},
    {"KnowsTargetWithoutData", "Reshape(shape=(0,-1,8))", "? -> ?", "? -> (?,?,8)"},
    {"RejectsRemainder", "Reshape(shape=(0,-1,8))", "(2,9) -> ?", "error[count-mismatch]"},
    {"FindsMissingDim", "Reshape(shape=(0,100,3))", "(10,?,10,3) -> ?",
     "(10,10,10,3) -> (10,100,3)"},
    {"RejectsOtherCount", "Reshape(shape=(0,100,3))", "(N,10,10,4) -> ?", "error[count-mismatch]"},
    {"SplitsAndCopiesRest", "Reshape(shape=(0,-4,-1,6,-2))", "(N,18,7,5) -> ?",
     "(N,18,7,5) -> (N,3,6,7,5)"},
    {"FindsRankThroughRest", "Reshape(shape=(0,-4,-1,6,-2))", "? -> (2,3,6,7,5)",
     "(2,18,7,5) -> (2,3,6,7,5)"},
    {"RequiresEvenSplit", "Reshape(shape=(0,-4,-1,6,-2))", "(1,D) -> ?",
     "(1,D) -> (1,D//6,6) if D % 6 == 0"},
    {"MergesTwoDims", "Reshape(shape=(-3,-1))", "(N,12,T,4) -> ?", "(N,12,T,4) -> (12*N,4*T)"},
    {"RejectsMergePastLastAxis", "Reshape(shape=(-3,-1))", "(6) -> ?", "error[rank-mismatch]"},
    {"ReadsFromTheRight", "Reshape(shape=(-1,0), reverse=True)", "(3,8,5) -> ?",
     "(3,8,5) -> (24,5)"},
    {"TakesNamedSize", "Reshape(shape=(N,-1))", "(N,3,4) -> ?", "(N,3,4) -> (N,12)"},
    {"ReadsOldTarget", "Reshape(target_shape=(9,0,2), keep_highest=True)", "(6,11,2) -> ?",
     "(6,11,2) -> (6,11,2)"},
    {"RefusesTwoInferredSizes", "Reshape(shape=(-1,-1))", "? -> ?", "error[bad-attribute]"},
    {"RefusesSplitByZero", "Reshape(shape=(-4,0,-1))", "? -> ?", "error[bad-attribute]"},
    {"RefusesUnfinishedSplit", "Reshape(shape=(2,-4,3))", "? -> ?", "error[bad-attribute]"},
    {"LikeFindsOpenDim", "reshape_like", "(4,30) (4,5,?) -> ?", "(4,30) (4,5,6) -> (4,5,6)"},
    {"LikeReplacesSomeAxes", "reshape_like(lhs_begin=-1, rhs_begin=1, rhs_end=3)",
     "(7,6) (9,2,3,9) -> ?", "(7,6) (9,2,3,9) -> (7,2,3)"},
    {"FlattenMakesColumnOfVector", "Flatten", "(N) -> ?", "(N) -> (N,1)"},
    {"FlattenFindsDim", "Flatten", "(?,4,?) -> (2,12)", "(2,4,3) -> (2,12)"},
    {"ExpandFindsData", "expand_dims(axis=-2)", "? -> (9,1,7)", "(9,7) -> (9,1,7)"},
    {"ExpandRejectsOtherSize", "expand_dims(axis=-2)", "? -> (9,2,7)", "error[dim-mismatch]"},
    {"SqueezeFindsData", "squeeze(axis=(0,-1))", "? -> (3,4)", "(1,3,4,1) -> (3,4)"},
    {"SqueezeLeavesOneElementOpen", "squeeze(axis=(0,-1))", "? -> (1)", "? -> (1)"},
    {"SqueezeRejectsLargerAxis", "squeeze(axis=(0,-1))", "(2,3,1) -> ?", "error[dim-mismatch]"},
    {"SqueezeKeepsOneAxis", "squeeze", "(1,1) -> ?", "(1,1) -> (1)"},
    {"SqueezeWaitsForOpenDim", "squeeze", "(N,1,5) -> ?", "(N,1,5) -> ?"},
};
INSTANTIATE_TEST_SUITE_P(Reshape, OperatorShapes, testing::ValuesIn(kReshapeCases), kCaseName);

constexpr ShapeCase kJoinCases[] = {
    {"AddsNamedSizes", "Concat", "(N,A,4) (?,3,?) -> ?", "(N,A,4) (N,3,4) -> (N,A+3,4)"},
    {"FindsMissingPart", "Concat", "(3,5) ? -> (3,17)", "(3,5) (3,12) -> (3,17)"},
    {"FindsRankFromLaterInput", "Concat", "? (3,5) -> ?", "(3,?) (3,5) -> (3,?)"},
    {"RejectsOtherAxes", "Concat", "(1,2,19) (1,2,15) -> ?", "error[dim-mismatch]"},
    {"RnnDirectionsShareWhatIsLeft", "_rnn_param_concat(dim=0)",
     "(?) (9) (?) (9) (3) (3) (3) (3) -> (60)", "(15) (9) (15) (9) (3) (3) (3) (3) -> (60)"},
    {"StackFindsInputs", "stack(axis=-1)", "? ? -> (N,3,?)", "(N,3) (N,3) -> (N,3,2)"},
    {"SplitFindsData", "split(num_outputs=2)", "? -> ? (2,4)", "(2,8) -> (2,4) (2,4)"},
    {"SplitRejectsRemainder", "split(num_outputs=2)", "(2,7) -> ? ?", "error[dim-mismatch]"},
    {"SqueezedSplitSettlesAxis", "split(num_outputs=2, squeeze_axis=True)", "(N,?,3) -> ? ?",
     "(N,2,3) -> (N,3) (N,3)"},
    {"RefusesBillionsOfOutputs", "split(num_outputs=4000000000)", "? -> ?", "error[bad-attribute]"},
    {"SplitsAtPositions", "_split_v2(indices=(0,1,3))", "(2,7) -> ? ? ?",
     "(2,7) -> (2,1) (2,2) (2,4)"},
};
INSTANTIATE_TEST_SUITE_P(Join, OperatorShapes, testing::ValuesIn(kJoinCases), kCaseName);

constexpr ShapeCase kSliceCases[] = {
    {"StepsAndKeepsOtherAxes", "slice(begin=(None,4), end=(None,25), step=(1,3))", "(N,31,6) -> ?",
     "(N,31,6) -> (N,7,6)"},
    {"ClampsEnd", "slice(begin=(None,4), end=(None,25), step=(1,3))", "(2,9) -> ?",
     "(2,9) -> (2,2)"},
    {"RejectsEmptySlice", "slice(begin=(None,4), end=(None,25), step=(1,3))", "(2,4) -> ?",
     "error[empty-slice]"},
    {"StepsBackwards", "slice(begin=(6,), end=(None,), step=(-2,))", "(9,3) -> ?",
     "(9,3) -> (4,3)"},
    {"FindsData", "slice(begin=(1,), end=(-1,))", "? -> (5,2)", "(7,2) -> (5,2)"},
    {"RefusesZeroStep", "slice(begin=(0,), end=(1,), step=(0,))", "? -> ?", "error[bad-attribute]"},
    {"AxisDoesNotClamp", "slice_axis(axis=-1, begin=2, end=5)", "(1,W) -> ?",
     "(1,W) -> (1,3) if W >= 5"},
    {"AxisRejectsStartBeforeFront", "slice_axis(axis=0, begin=-4, end=None)", "(3) -> ?",
     "error[dim-mismatch]"},
    {"AxisTakesNamedEnd", "slice_axis(axis=1, begin=0, end=T)", "(T,512) -> ?",
     "(T,512) -> (T,T) if T <= 512"},
    {"LikeCutsListedAxes", "slice_like(axes=(2,))", "(1,2,9) (7,7,?) -> (?,?,4)",
     "(1,2,9) (7,7,4) -> (1,2,4)"},
    {"LikeRejectsLargerModel", "slice_like(axes=(2,))", "(1,2,3) (1,2,4) -> ?",
     "error[dim-mismatch]"},
    {"PadFindsData", "Pad(mode=reflect, pad_width=(0,0,0,0,2,1,0,3))", "? -> (N,2,8,12)",
     "(N,2,5,9) -> (N,2,8,12)"},
    {"PadRejectsMirrorPastEdge", "Pad(mode=reflect, pad_width=(0,0,0,0,2,1,0,3))", "(1,1,5,3) -> ?",
     "error[dim-mismatch]"},
};
INSTANTIATE_TEST_SUITE_P(Slice, OperatorShapes, testing::ValuesIn(kSliceCases), kCaseName);

constexpr ShapeCase kLayoutCases[] = {
    {"TransposeFindsData", "transpose(axes=(1,2,0))", "? -> (3,4,N)", "(N,3,4) -> (3,4,N)"},
    {"TransposeRejectsRepeatedAxis", "transpose(axes=(0,0))", "(2,2) -> ?", "error[repeated-axis]"},
    {"SwapRejectsMissingAxis", "swapaxes(dim1=-1, dim2=3)", "(2,3) -> ?", "error[rank-mismatch]"},
    {"DepthToSpaceFindsData", "depth_to_space(block_size=2)", "? -> (1,3,4,6)",
     "(1,12,2,3) -> (1,3,4,6)"},
    {"TileAddsLeadingAxes", "tile(reps=(2,1,3))", "(N,5) -> ?", "(N,5) -> (2,N,15)"},
    {"TileLeavesRankOpen", "tile(reps=(2,1,3))", "? -> (2,4,15)", "? -> (2,4,15)"},
    {"TileFindsLongerData", "tile(reps=(2,1,3))", "? -> (7,2,4,15)", "(7,1,4,5) -> (7,2,4,15)"},
    {"RepeatFlattensWithoutAxis", "repeat(repeats=2)", "(N,3) -> ?", "(N,3) -> (6*N)"},
    {"BroadcastToKeepsZeros", "broadcast_to(shape=(0,8))", "(N,1) -> ?", "(N,1) -> (N,8)"},
    {"BroadcastToNeedsEqualRank", "broadcast_to(shape=(0,8))", "(8) -> ?", "error[rank-mismatch]"},
    {"BroadcastAxisFindsData", "broadcast_axis(axis=1, size=12)", "? -> (2,12)", "(2,1) -> (2,12)"},
    {"BroadcastLikePairsAxes", "broadcast_like(lhs_axes=(0,), rhs_axes=(-1,))",
     "(1,3) (4,4,N) -> ?", "(1,3) (4,4,N) -> (N,3)"},
};
INSTANTIATE_TEST_SUITE_P(Layout, OperatorShapes, testing::ValuesIn(kLayoutCases), kCaseName);

constexpr ShapeCase kReduceCases[] = {
    {"AllGivesOneElement", "sum", "? -> ?", "? -> (1)"},
    {"FindsRank", "mean(axis=(1,-1))", "? -> (2,5)", "(2,?,5,?) -> (2,5)"},
    {"RejectsSameAxisTwice", "mean(axis=(1,-1))", "(2,3) -> ?", "error[repeated-axis]"},
    {"ExcludesAxis", "max(axis=1, exclude=True, keepdims=True)", "(2,C,4) -> ?",
     "(2,C,4) -> (1,C,1)"},
    {"VectorGivesOneElement", "argmax(axis=0)", "(5) -> ?", "(5) -> (1)"},
    {"TopKNeedsEnoughElements", "topk(k=3, ret_typ=both)", "(2,W) -> ? ?",
     "(2,W) -> (2,3) (2,3) if W >= 3"},
    {"SortFlattensWithoutAxis", "argsort(axis=None)", "(2,?) -> (6)", "(2,3) -> (6)"},
};
INSTANTIATE_TEST_SUITE_P(Reduce, OperatorShapes, testing::ValuesIn(kReduceCases), kCaseName);

constexpr ShapeCase kIndexCases[] = {
    {"EmbeddingFindsIndices", "Embedding(input_dim=70, output_dim=10)", "? ? -> (T,N,?)",
     "(T,N) (70,10) -> (T,N,10)"},
    {"TakeFindsIndices", "take(axis=1)", "(2,9,4) ? -> (2,5,6,4)", "(2,9,4) (5,6) -> (2,5,6,4)"},
    {"TakeFindsData", "take(axis=1)", "? (5,6) -> (2,5,6,4)", "(2,?,4) (5,6) -> (2,5,6,4)"},
    {"PickFindsBatch", "pick(axis=1)", "(?,6,4) (9,4) -> ?", "(9,6,4) (9,4) -> (9,4)"},
    {"PickTakesIndexWithKeptAxis", "pick(axis=1)", "(9,6) (9,1) -> ?", "(9,6) (9,1) -> (9)"},
    {"GatherReplacesLeadingAxes", "gather_nd", "(4,5,6) (2,N) -> ?", "(4,5,6) (2,N) -> (N,6)"},
    {"GatherFindsDataRank", "gather_nd", "? (2,7) -> (7,6)", "(?,?,6) (2,7) -> (7,6)"},
    {"ScatterRejectsDataOfNoPossibleRank", "scatter_nd(shape=(2,3))", "(5,3,4,1) (?,5) -> ?",
     "error[dim-mismatch]"},
    {"GatherFindsCoordinates", "gather_nd", "(4,5,6) (?,3) -> (3)", "(4,5,6) (3,3) -> (3)"},
    {"GatherRejectsTooManyCoordinates", "gather_nd", "(4,5) (3,2) -> ?", "error[dim-mismatch]"},
};
INSTANTIATE_TEST_SUITE_P(Index, OperatorShapes, testing::ValuesIn(kIndexCases), kCaseName);

constexpr ShapeCase kCreationCases[] = {
    {"ZerosLeaveDimToReaders", "_zeros(shape=(0,12))", "-> (7,?)", "-> (7,12)"},
    {"NoiseLeavesShapeToReaders", "random_normal", "-> (2,3)", "-> (2,3)"},
    {"SampleAppendsShape", "_sample_normal(shape=(3,))", "? ? -> (N,2,?)",
     "(N,2) (N,2) -> (N,2,3)"},
    {"ArangeCountsToStart", "_arange(start=5, repeat=2)", "-> ?", "-> (10)"},
    {"ArangeTakesNamedStop", "_arange(start=1, stop=T, step=2)", "-> ?", "-> (T//2) if T >= 2"},
    {"ArangeRefusesZeroStep", "_arange(start=0, stop=5, step=0)", "-> ?", "error[bad-attribute]"},
    {"ShapeArrayNeedsOnlyRank", "shape_array", "(?,3,?) -> ?", "(?,3,?) -> (3)"},
    {"ShapeArrayFindsRank", "shape_array", "? -> (2)", "(?,?) -> (2)"},
};
INSTANTIATE_TEST_SUITE_P(Creation, OperatorShapes, testing::ValuesIn(kCreationCases), kCaseName);

}  // namespace
}  // namespace shapewright
