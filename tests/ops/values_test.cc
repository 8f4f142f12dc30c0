#include <fmt/format.h>
#include <gmock/gmock.h>

#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "core/runtime/executor.h"
#include "tests/support/backends.h"
#include "tests/support/operator_cases.h"

namespace shapewright {
namespace {

// An input is a shape, with its elements in brackets or else with those of `Pattern`. The outputs'
// elements follow one another, and are what MXNet 1.9.1 computes.
struct ValueCase {
  const char* name;
  const char* call;
  const char* inputs;
  const char* outputs;
};

constexpr ValueCase kCases[] = {
    {"ConvolutionWithGroups",
     "Convolution(kernel=(2,2), stride=(2,1), pad=(1,0), dilate=(1,2), num_filter=2, num_group=2)",
     "(1,4,3,4) (2,2,2,2) (2)", "[0.75,0.125,-1.125,3.375,-2.8125,1.0625,0.5,-2.5]"},
    // These two are from the definition, since MXNet's plain kernels need the channels first.
    {"ConvolutionWithChannelsLast",
     "Convolution(kernel=(1,2), num_filter=1, no_bias=True, layout=NHWC)",
     "(1,1,2,2)[1,2,3,4] (1,1,2,2)[1,10,100,1000]", "[4321]"},
    {"DeconvolutionWithChannelsLast", "Deconvolution(kernel=(1,2), num_filter=2, layout=NHWC)",
     "(1,1,1,2)[1,2] (2,1,2,2)[1,2,3,4,5,6,7,8]", "[11,14,17,20]"},
    {"DeconvolutionWithAdj",
     "Deconvolution(kernel=(3,), stride=(2,), pad=(1,), adj=(1,), num_filter=2, no_bias=False)",
     "(1,2,3) (2,2,3) (2)",
     "[-0.375,-0.875,1.0625,1.3125,-0.9375,0.3125,-1.375,-2.0625,-0.125,0.4375,-1.625,-0.375]"},
    // From the definition, since MXNet's plain kernel fills the gaps wrongly.
    {"DeconvolutionLeavesGaps",
     "Deconvolution(kernel=(2,), stride=(3,), dilate=(2,), num_filter=1)",
     "(1,1,2)[1,2] (1,1,2)[10,1]", "[10,0,1,20,0,2]"},
    {"DeconvolutionToTarget",
     "Deconvolution(kernel=(1,3), stride=(1,2), target_shape=(1,6), num_filter=1)",
     "(1,2,1,3) (2,1,1,3)", "[-0.3125,-0.75,0.875,0.9375,-1.375,-0.125]"},
    {"BoxNmsKeepsOtherClasses", "_contrib_box_nms(id_index=0, topk=4)",
     "(5,6)[0,0.5,0,0,1,1,0,0.75,0.125,0,1,1,1,0.625,0,0,1,1,0,0.25,2,2,3,3,0,0.125,5,5,6,6]",
     "[0,0.75,0.125,0,1,1,1,0.625,0,0,1,1,0,0.25,2,2,3,3,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1]"},
    {"MultiBoxDetection", "_contrib_MultiBoxDetection(threshold=0.3)",
     "(1,3,3)[0.125,0.25,0.75,0.5,0.625,0.125,0.375,0.125,0.125] (1,12)[0,0,0,0,0.5,0,1,0,0,0,0,0] "
     "(1,3,4)[0,0,0.5,0.5,0,0,0.5,0.5,0.5,0.5,1,1]",
     "[0,0.625,0,0,0.580351,0.5,-1,0.5,0,0,0.5,0.5,-1,-1,-1,-1,-1,-1]"},
    {"RoiPooling", "ROIPooling(pooled_size=(1,2), spatial_scale=0.5)",
     "(1,2,3,4)[0,2,1,-1.5,-1.75,0.5,2,0.75,-1.75,-1.5,0.75,2,0.25,-1.75,-1.25,1.25,1.75,-0.25,-2,-"
     "0.75,1.5,1.75,-0.75,-2] (2,5)[0,1,0,6,5,0,-3,2,3,11]",
     "[2,2,1.75,1.25,-1.75,2,1.75,1.75]"},
    {"RoiAlignSamplesBySize", "_contrib_ROIAlign(pooled_size=(1,2), spatial_scale=0.5)",
     "(1,2,3,4)[0,2,1,-1.5,-1.75,0.5,2,0.75,-1.75,-1.5,0.75,2,0.25,-1.75,-1.25,1.25,1.75,-0.25,-2,-"
     "0.75,1.5,1.75,-0.75,-2] (2,5)[0,1,0,6,5,0,-3,2,3,11]",
     "[0.120226,1.11545,0.0358073,-1.16406,-0.35,-0.428906,0.31375,0.46875]"},
    {"PositionSensitivePooling",
     "_contrib_PSROIPooling(pooled_size=1, output_dim=2, spatial_scale=0.5)",
     "(1,2,3,4)[0,2,1,-1.5,-1.75,0.5,2,0.75,-1.75,-1.5,0.75,2,0.25,-1.75,-1.25,1.25,1.75,-0.25,-2,-"
     "0.75,1.5,1.75,-0.75,-2] (2,5)[0,1,0,6,5,0,-3,2,3,11]",
     "[0.208333,-0.1875,-1.125,1.1875]"},
    {"MaxPoolingIgnoresPadding", "Pooling(kernel=(2,), stride=(2,), pad=(1,))",
     "(1,1,4)[-1,-2,-3,-4]", "[-1,-2,-4]"},
    {"AverageCountsPaddingButNotOverhang",
     "Pooling(kernel=(3,), stride=(2,), pad=(1,), pool_type=avg, pooling_convention=full)",
     "(1,1,4)[3,6,9,12]", "[3,9,6]"},
    {"AverageMayLeaveOutPadding",
     "Pooling(kernel=(3,), pad=(1,), pool_type=avg, count_include_pad=False)", "(1,1,3)[3,6,9]",
     "[4.5,6,7.5]"},
    {"SamePoolingOverhangsOnTheRight",
     "Pooling(kernel=(3,), stride=(2,), pad=(0,0,0), pooling_convention=same)",
     "(1,1,5)[5,4,3,2,1]", "[5,3,1]"},
    {"LpPoolingWithChannelsLast", "Pooling(kernel=(2,2), pool_type=lp, p_value=2, layout=NHWC)",
     "(1,2,3,2)", "[1.95256,1.5411,1.1726,2.06155]"},
    {"GlobalPooling", "Pooling(global_pool=True, pool_type=avg)", "(1,2,2,3)",
     "[-0.0833333,-0.125]"},
    {"AdaptiveBinsOverlap", "_contrib_AdaptiveAvgPooling2D(output_size=(2,3))", "(1,1,3,5)",
     "[-0.125,0.208333,0.3125,-0.3125,-0.208333,0.125]"},
    {"DenseFlattens", "FullyConnected(num_hidden=3)", "(2,2,2) (3,4) (3)",
     "[0.4375,-0.5625,-0.1875,-0.5625,-1.5,2.375]"},
    {"DotOfTransposes", "dot(transpose_a=True, transpose_b=True)", "(3,2,2) (2,3)",
     "[0.6875,1.1875,-1,-1.125,1.4375,1.375,-0.9375,-0.9375]"},
    {"BatchDot", "batch_dot(transpose_b=True)", "(2,1,3) (2,2,3)", "[1.125,1.4375,-0.875,-1.0625]"},
    {"AttentionScores", "_contrib_interleaved_matmul_selfatt_qk(heads=2)", "(2,1,12)",
     "[0.883883,-1.01647,-0.618718,0.353553,-0.707107,0.53033,-0.53033,0.176777]"},
    {"BatchNormFixesGamma", "BatchNorm", "(1,2,2) (2)[5,7] (2) (2) (2)[0.5,2]",
     "[-2.9288,-0.456401,-1.10347,0.133663]"},
    // From the definition, since MXNet has no plain kernel for it.
    {"BatchNormWithRelu", "_contrib_BatchNormWithReLU(eps=0)",
     "(1,1,2)[-1,7] (1) (1)[1] (1)[3] (1)[4]", "[0,3]"},
    {"BatchNormOnLastAxis", "BatchNorm(axis=-1, fix_gamma=False)",
     "(2,2) (2)[5,7] (2) (2) (2)[0.5,2]", "[-15.644,1.72426,-10.346,5.43564]"},
    {"LayerNormWithStatistics", "LayerNorm(output_mean_var=True)", "(2,3) (3) (3)",
     "[0.831233,0.848389,0.970938,-0.362368,-0.75,0.693816,-0.416667,0.25,0.716867,0.816503]"},
    {"InstanceNorm", "InstanceNorm", "(1,2,3) (2) (2)",
     "[0.830673,-0.388741,0.308067,0.779784,-0.75,-2.27978]"},
    {"GroupNorm", "GroupNorm(num_groups=2)", "(1,4,2) (2) (2)",
     "[0.906529,-0.0126114,0.512611,-0.406529,-0.500003,-2.49998,0.999978,-0.999997]"},
    {"L2OverChannels", "L2Normalization(mode=channel)", "(1,3,2)",
     "[-0.912871,0.324443,-0.365148,0.811107,0.182574,-0.486664]"},
    {"LocalResponseNorm", "LRN(nsize=3, alpha=0.5)", "(1,4,1,2)",
     "[-0.668835,0.267534,-0.26663,0.649109,0.137518,-0.394624,0.557948,0]"},
    {"PreluFollowsAxisOne", "LeakyReLU(act_type=prelu)", "(1,2,2)[-1,2,-3,-4] (2)[0.5,0.25]",
     "[-0.5,2,-0.75,-1]"},
    {"Gelu", "LeakyReLU(act_type=gelu)", "(4)", "[-0.132062,0.345731,-0.154269,1.11794]"},
    {"Selu", "LeakyReLU(act_type=selu)", "(4)", "[-1.2544,0.525351,-0.691758,1.31338]"},
    {"Softplus", "Activation(act_type=softrelu)", "(3)[-50,0,100]", "[1.92875e-22,0.693147,100]"},
    {"DropoutIsIdleInInference", "Dropout(p=0.9)", "(3)", "[-1.25,0.5,-0.5]"},
    {"SoftmaxOutputFlattens", "SoftmaxOutput", "(1,2,2) (1,2)",
     "[0.0474967,0.273325,0.100551,0.578628]"},
    {"SoftmaxOutputOverChannels", "SoftmaxOutput(multi_output=True)", "(1,2,2) (1,2)",
     "[0.320821,0.320821,0.679179,0.679179]"},
    {"SoftmaxActivationOverChannels", "SoftmaxActivation(mode=channel)", "(1,3,2)",
     "[0.131602,0.293815,0.278601,0.622006,0.589798,0.0841793]"},
    {"SoftmaxStopsAtLength", "softmax(use_length=True, temperature=2)", "(2,3) (2)[2,3]",
     "[0.294215,0.705785,0,0.50648,0.307196,0.186324]"},
    {"BidirectionalLstm", "RNN(mode=lstm, state_size=2, num_layers=2, bidirectional=True)",
     "(2,1,1) (208) (4,1,2) (4,1,2)",
     "[0.056609,-0.733341,-0.249134,0.0360549,0.055437,0.30841,-0.261027,-0.0936371]"},
    {"ProjectedLstmStates",
     "RNN(mode=lstm, state_size=2, num_layers=1, projection_size=1, state_outputs=True)",
     "(2,1,1) (34) (1,1,1) (1,1,2)", "[-0.000838569,-0.00134565,-0.00134565,-0.283103,0.00457642]"},
    {"Gru", "RNN(mode=gru, state_size=2, num_layers=1)", "(3,1,1) (30) (1,1,2)",
     "[-0.392403,-0.463686,-0.535885,0.416373,-0.736146,0.603721]"},
    {"NearestUpSampling", "UpSampling(scale=2, sample_type=nearest)", "(1,1,1,2)",
     "[-1.25,-1.25,0.5,0.5,-1.25,-1.25,0.5,0.5]"},
    {"BilinearResizeAlignsCorners", "_contrib_BilinearResize2D(height=3, width=3)",
     "(1,1,2,2)[0,2,4,8]", "[0,1,2,2,3.5,5,4,6,8]"},
    {"SpatialTransformer",
     "SpatialTransformer(target_shape=(2,2), transform_type=affine, sampler_type=bilinear)",
     "(1,1,3,3) (1,6)[0.5,0.25,0,0,1,0.5]", "[0.09375,0.125,0.125,-0.375]"},
    {"RoundTakesHalvesAway", "round", "(4)[-1.5,-0.5,0.5,2.5]", "[-2,-1,1,3]"},
    {"RintTakesHalvesDown", "rint", "(4)[-1.5,-0.5,0.5,1.5]", "[-2,-1,0,1]"},
    {"ModHasDivisorsSign", "_mod", "(4)[5,-5,5,5] (4)[3,3,-3,0]", "[2,1,-1,0]"},
    {"ScalarMayComeFirst", "_rpower_scalar(scalar=2)", "(3)[-1,0,3]", "[0.5,1,8]"},
    {"ComparisonBroadcasts", "broadcast_greater", "(2,1)[1,2] (3)[0,1,2]", "[1,0,0,1,1,0]"},
    {"WhereChoosesRows", "where", "(2)[0,-1] (2,2) (2,2)", "[0.25,-0.75,0.25,-0.75]"},
    {"SumOfThree", "add_n", "(2) (2) (2)", "[-1.5,1]"},
    {"CastTruncates", "Cast(dtype=int32)", "(3)[-1.75,0.5,2.75]", "[-1,0,2]"},
    {"MeanOfOtherAxes", "mean(axis=1, exclude=True)", "(2,3,2)", "[0.0625,0.125,-0.5]"},
    {"NormOfAll", "norm", "(2,2)[1,2,2,4]", "[5]"},
    {"ArgMaxTakesFirst", "argmax(axis=1)", "(2,3)[1,5,5,7,0,7]", "[1,0]"},
    {"TopKGivesBoth", "topk(k=2, ret_typ=both)", "(2,3)[1,5,3,9,0,7]", "[5,3,9,7,1,2,0,2]"},
    {"TopKMask", "topk(k=2, ret_typ=mask, axis=None)", "(2,2)[1,5,3,0]", "[0,1,1,0]"},
    {"ArgSortDescending", "argsort(is_ascend=False)", "(4)[2,9,4,0]", "[1,2,0,3]"},
    {"SliceBackwards", "slice(begin=(None,9), end=(None,0), step=(-1,-2))", "(2,4)",
     "[0,-0.75,1.25,0.5]"},
    {"SplitSqueezes", "split(num_outputs=2, squeeze_axis=True)", "(2,2,2)",
     "[-1.25,0.5,0.25,-0.75,-0.5,1.25,1,0]"},
    {"StackOnLastAxis", "stack(axis=-1)", "(2)[1,2] (2)[3,4]", "[1,3,2,4]"},
    {"CropAtCentre", "Crop(h_w=(1,2), center_crop=True)", "(1,1,4,5)", "[1,0]"},
    {"PadReflects", "Pad(mode=reflect, pad_width=(0,0,0,0,0,0,2,1))", "(1,1,1,3)[1,2,3]",
     "[3,2,1,2,3,2]"},
    {"TileAddsAxis", "tile(reps=(2,2))", "(2)[1,2]", "[1,2,1,2,1,2,1,2]"},
    {"RepeatEachElement", "repeat(repeats=2, axis=0)", "(2,2)[1,2,3,4]", "[1,2,1,2,3,4,3,4]"},
    {"DepthToSpace", "depth_to_space(block_size=2)", "(1,8,1,1)[0,1,2,3,4,5,6,7]",
     "[0,2,4,6,1,3,5,7]"},
    {"EmbeddingClips", "Embedding(input_dim=3, output_dim=2)", "(3)[-1,1.75,9] (3,2)",
     "[-0.5,1.25,0.25,-0.75,1,0]"},
    {"TakeWraps", "take(axis=1, mode=wrap)", "(2,3) (2)[-1,4]", "[-0.5,0.5,-0.75,0.25]"},
    {"PickClips", "pick", "(2,3) (2)[-1,7]", "[-1.25,-0.75]"},
    {"GatherWrapsNegatives", "gather_nd", "(2,3,2) (2,2)[0,-1,2,1]", "[0.25,-0.75,-1,0.75]"},
    {"OneHotSkipsOutsiders", "one_hot(depth=2, off_value=-1)", "(3)[1,5,0]", "[-1,1,-1,-1,1,-1]"},
    {"SequenceReverseKeepsTail", "SequenceReverse(use_sequence_length=True)",
     "(3,2)[1,2,3,4,5,6] (2)[2,3]", "[3,6,1,4,5,2]"},
    {"SequenceLast", "SequenceLast(use_sequence_length=True, axis=1)",
     "(2,3)[1,2,3,4,5,6] (2)[1,3]", "[1,6]"},
    {"SequenceMask", "SequenceMask(use_sequence_length=True, value=9)", "(2,2)[1,2,3,4] (2)[1,2]",
     "[1,2,9,4]"},
    {"ArangeRepeats", "_arange(start=5, stop=0, step=-2, repeat=2)", "", "[5,5,3,3,1,1]"},
    {"ShapeArray", "shape_array", "(2,1,3)", "[2,1,3]"},
    {"SizeArray", "size_array", "(2,1,3)", "[6]"},
    {"Inverse", "_linalg_inverse", "(3,3)[1,4,2,3,-1,0.5,-2,1,5]",
     "[0.0814815,0.266667,-0.0592593,0.237037,-0.133333,-0.0814815,-0.0148148,0.133333,0.192593]"},
    {"LogDeterminant", "_linalg_slogdet", "(3,3)[1,4,2,3,-1,0.5,-2,1,5]", "[-1,4.21213]"},
    {"Cholesky", "_linalg_potrf", "(3,3)[4,1,-2,1,3,0.5,-2,0.5,6]",
     "[2,0,0,0.5,1.65831,0,-1,0.603023,2.15322]"},
    {"Lq", "_linalg_gelqf", "(2,3)[1,4,2,3,-1,0.5]",
     "[-0.218218,-0.872872,-0.436436,0.937043,-0.312348,0.156174,-4.58258,0,0,3.20156]"},
    {"SymmetricEigen", "_linalg_syevd", "(3,3)[4,1,-2,1,3,0.5,-2,0.5,6]",
     "[-0.63858,0.669055,-0.380239,0.557086,0.742781,0.371391,-0.530915,-0.0253366,0.847046,1."
     "76139,4,7.23861]"},
    {"TriangularSolve", "_linalg_trsm(rightside=True)",
     "(3,3)[4,1,-2,1,3,0.5,-2,0.5,6] (1,3)[1,2,3]", "[0.354167,0.583333,0.5]"},
    {"UpperTriangleByColumns", "_linalg_extracttrian(lower=False)", "(3,3)[1,4,2,3,-1,0.5,-2,1,5]",
     "[1,4,-1,2,0.5,5]"},
    {"PseudoInverse", "_npi_pinv_scalar_rcond", "(3,2)[1,4,2,3,-1,0.5]",
     "[-0.208163,0.359184,-0.489796,0.236735,-0.0163265,0.204082]"},
    {"RealEigenvalues", "_npi_eigvals", "(2,2)[1,2,3,4]", "[-0.372281,5.37228]"},
    {"CtcLoss", "CTCLoss", "(3,2,3)[1,0,2,0,1,1,2,1,0,0,3,1,1,1,0,2,0,1] (2,2)[1,1,2,0]",
     "[3.67721,2.61144]"},
    {"BipartiteMatching", "_contrib_bipartite_matching(threshold=0.5)",
     "(3,3)[1,4,2,3,-1,0.5,-2,1,5]", "[1,0,2,1,0,2]"},
    {"MultiBoxTarget", "_contrib_MultiBoxTarget",
     "(1,2,4)[0,0,0.5,0.5,0.5,0.5,1,1] (1,2,5)[2,0.5,0.25,1,0.75,-1,-1,-1,-1,-1] (1,1,2)[0,0]",
     "[0,0,0,0,0,-5,0,0,0,0,0,0,1,1,1,1,0,3]"},
};

std::vector<float> Numbers(std::string_view bracketed) {
  std::vector<float> numbers;
  for (const std::string& word :
       SplitOutsideBrackets(bracketed.substr(1, bracketed.size() - 2), ',')) {
    numbers.push_back(std::stof(word));
  }
  return numbers;
}

std::vector<float> Pattern(int64_t count, int64_t input) {
  std::vector<float> numbers;
  for (int64_t i = 0; i < count; ++i) {
    numbers.push_back(static_cast<float>((i * 7 + input * 3) % 11 - 5) / 4);
  }
  return numbers;
}

Tensor ReadInput(std::string_view text, int input) {
  const size_t cut = text.find(')') + 1;
  Ints shape;
  for (const float size : Numbers(text.substr(0, cut))) shape.push_back(static_cast<int64_t>(size));
  return Tensor::FromFloats(shape, cut < text.size()
                                       ? Numbers(text.substr(cut))
                                       : Pattern(Product(ToDims(shape)).value(), input));
}

class OperatorValues : public testing::TestWithParam<std::tuple<ValueCase, std::string>> {
  void SetUp() override { SkipWithout(std::get<1>(GetParam())); }
};

// Constants are folded and packed, so the later inputs are tried both as weights and as inputs.
TEST_P(OperatorValues, MatchMxnet) {
  const auto& [row, backend] = GetParam();
  const std::vector<std::string> texts = SplitOutsideBrackets(row.inputs, ' ');
  for (const bool as_weights : {false, true}) {
    BindOptions options;
    TensorMap inputs;
    for (int i = 0; i < static_cast<int>(texts.size()); ++i) {
      const std::string name = fmt::format("i{}", i);
      const Tensor tensor = ReadInput(texts[i], i);
      if (as_weights && i > 0) {
        options.weights[name] = tensor;
      } else {
        inputs[name] = tensor;
        options.given.shapes.emplace_back(name, ToShapeSpec(tensor.shape()));
      }
    }
    Executor executor = CallOperator(row.call, texts.size()).Bind(MakeBackend(backend), options);
    EXPECT_THAT(ElementsOf(executor.Forward(inputs)),
                testing::Pointwise(testing::DoubleNear(2e-5), Numbers(row.outputs)));
  }
}

INSTANTIATE_TEST_SUITE_P(Backends, OperatorValues,
                         testing::Combine(testing::ValuesIn(kCases),
                                          testing::ValuesIn(BackendNames())),
                         [](const auto& info) {
                           return fmt::format("{}_{}", std::get<0>(info.param).name,
                                              std::get<1>(info.param));
                         });

}  // namespace
}  // namespace shapewright
