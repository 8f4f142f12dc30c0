#include <fmt/format.h>
#include <gmock/gmock.h>

#include <string>
#include <utility>
#include <vector>

#include "core/primitives/elements.h"
#include "core/runtime/executor.h"
#include "tests/support/backends.h"
#include "tests/support/operator_cases.h"

namespace shapewright {
namespace {

constexpr ShapeCase kShapeCases[] = {
    {"AssignFindsRhs", "_slice_assign(begin=(None,1), end=(None,4), step=(1,2))", "(N,5) ? -> ?",
     "(N,5) (N,2) -> (N,5)"},
    {"AssignDoesNotBroadcast", "_slice_assign(begin=(0,), end=(2,))", "(3,4) (1,4) -> ?",
     "error[dim-mismatch]"},
    {"SetSlicesFindsUpdates", "_scatter_set_nd(shape=(4,5))", "? ? (1,N) -> ?",
     "(4,5) (N,5) (1,N) -> (4,5)"},
    {"IndexCopyFindsIndices", "_contrib_index_copy", "(5,?) ? (2,3) -> ?",
     "(5,3) (2) (2,3) -> (5,3)"},
    {"HistogramFindsEdges", "_histogram", "(N) ? -> (4) ?", "(N) (5) -> (4) (5)"},
    {"HistogramNeedsRange", "_histogram(bin_cnt=3)", "(N) -> ? ?", "error[bad-attribute]"},
    {"AllCloseNeedsOneShape", "_contrib_allclose", "(3) (2) -> ?", "error[dim-mismatch]"},
    {"RavelFlowsBackwards", "ravel_multi_index(shape=(-1,4))", "? -> (N)", "(2,N) -> (N)"},
    {"UnravelFlowsBackwards", "unravel_index(shape=(3,4))", "? -> (?,N,5)", "(N,5) -> (2,N,5)"},
    {"ColumnsFindChannels", "im2col(kernel=(2,2))", "(N,?,3,3) -> (?,12,?)",
     "(N,3,3,3) -> (N,12,4)"},
    {"ImageFindsColumns", "col2im(kernel=(2,2), output_size=(3,3))", "? -> (N,3,?,?)",
     "(N,12,4) -> (N,3,3,3)"},
    {"KhatriRaoFindsRows", "khatri_rao", "(2,N) ? -> (6,?)", "(2,N) (3,N) -> (6,N)"},
    {"SpectrumHasPairs", "_contrib_ifft", "(2,7) -> ?", "error[dim-mismatch]"},
    {"ResizeKeepsRatio", "_image_resize(size=256, keep_ratio=True)", "(N,375,500,3) -> ?",
     "(N,375,500,3) -> (N,256,341,3)"},
    {"ResizeLeavesSidesOpen", "_image_resize(size=(4,6))", "? -> (?,?,3)", "(?,?,3) -> (6,4,3)"},
    {"CropNeedsRoom", "_image_crop(x=1, y=0, width=4, height=2)", "(2,W,3) -> ?",
     "(2,W,3) -> (2,4,3) if W >= 5"},
    {"DensityLinesUpLeadingAxes", "random_pdf_normal", "(?,7) (N) ? -> ?",
     "(N,7) (N) (N) -> (N,7)"},
    {"DirichletDropsTheVector", "random_pdf_dirichlet", "? (?,3) -> (N,7)",
     "(N,7,3) (N,3) -> (N,7)"},
    {"ZipfianNeedsEnoughClasses", "_sample_unique_zipfian(range_max=3, shape=(1,4))", "-> ? ?",
     "error[dim-mismatch]"},
    {"SliceLikeOfNoAxesKeepsAll", "slice_like(axes=None)", "(2,N) (1,1) -> ?",
     "(2,N) (1,1) -> (2,N)"},
    {"DropoutMayRepeatAnAxis", "Dropout(axes=(1,1))", "(2,N) -> ?", "(2,N) -> (2,N)"},
    {"CropPassesOverUnusedOffset", "Crop(h_w=(3,1), center_crop=True, offset=(0,))",
     "(2,3,7,6) -> ?", "(2,3,7,6) -> (2,3,3,1)"},
    {"FlowPassesOverTargetShape", "GridGenerator(transform_type=warp, target_shape=(9,))",
     "(1,2,6,5) -> ?", "(1,2,6,5) -> (1,2,6,5)"},
    {"RegionsAreNotEnlarged", "ROIPooling(pooled_size=(2,2), spatial_scale=16)", "? ? -> ?",
     "error[bad-attribute]"},
    {"SmoothingIsAShare", "SoftmaxOutput(smooth_alpha=9)", "? ? -> ?", "error[bad-attribute]"},
};
INSTANTIATE_TEST_SUITE_P(Classic, OperatorShapes, testing::ValuesIn(kShapeCases), kCaseName);

struct Example {
  const char* call;
  std::vector<std::pair<Ints, std::vector<float>>> inputs;
  std::vector<double> outputs;
  DType dtype = DType::kFloat32;  // Of the inputs.
};

// From MXNet 1.9.1, or where it cannot run them, from the definition.
std::vector<Example> Examples() {
  const std::pair<Ints, std::vector<float>> square = {{2, 2, 1}, {1, 2, 3, 4}};
  return {
      {"scatter_nd(shape=(2,2))", {{{2}, {7, 8}}, {{2, 2}, {0, 1, 1, 0}}}, {0, 7, 8, 0}},
      {"_slice_assign(begin=(None,), end=(None,), step=(-2,))",
       {{{3}, {1, 2, 3}}, {{2}, {8, 9}}},
       {9, 2, 8}},
      {"_histogram", {{{5}, {1, 2, 3, 4, 5}}, {{3}, {1, 2, 5}}}, {1, 4, 1, 2, 5}},
      {"_histogram(bin_cnt=2, range=(1,4))", {{{5}, {1, 2, 3, 4, 5}}}, {2, 2, 1, 2.5, 4}},
      {"unravel_index(shape=(-1,4))", {{{2}, {7, 30}}}, {1, 7, 3, 2}},
      {"im2col(kernel=(2,), pad=(1,))", {{{1, 1, 2}, {1, 2}}}, {0, 1, 2, 1, 2, 0}},
      {"col2im(kernel=(2,), output_size=(3,))", {{{1, 2, 2}, {1, 2, 10, 20}}}, {1, 12, 20}},
      {"_contrib_fft", {{{1, 4}, {1, 2, 3, 4}}}, {10, 0, -2, 2, -2, 0, -2, -2}},
      {"_contrib_count_sketch(out_dim=2)",
       {{{1, 3}, {1, 2, 4}}, {{1, 3}, {1, 0, 1}}, {{1, 3}, {1, 1, -1}}},
       {2, -3}},
      {"_image_resize(size=3, interp=0)", {square}, {1, 1, 2, 1, 1, 2, 3, 3, 4}},
      {"_image_resize(size=3, interp=2)",
       {square},
       {0.7396, 1.3264, 1.9132, 1.9132, 2.5, 3.0868, 3.0868, 3.6736, 4.2604}},
      {"_image_resize(size=3, interp=3)", {square}, {1, 1.5, 2, 2, 2.5, 3, 3, 3.5, 4}},
      {"_image_random_hue(min_factor=0.5, max_factor=0.5)", {{{1, 1, 3}, {1, 2, 5}}}, {5, 4, 1}},
      {"random_pdf_dirichlet", {{{3, 2}, {1, 2, 3, 4, 5, 6}}, {{2}, {1, 2}}}, {4, 8, 12}},
      {"Pooling_v1(kernel=(2,2), stride=(2,2), pool_type=avg, pooling_convention=full)",
       {{{1, 1, 2, 3}, {1, 2, 3, 4, 5, 6}}},
       {3, 2.25}},
      {"Pooling_v1(kernel=(1,2), pad=(0,1))", {{{1, 1, 1, 2}, {-1, -2}}}, {0, -1, 0}},
      {"_contrib_BilinearResize2D(height=1, width=2, align_corners=False)",
       {{{1, 1, 2, 2}, {1, 2, 3, 4}}},
       {1, 2}},
      {"rsqrt", {{{3}, {1, 2, 0}}}, {1, 0, 0}, DType::kInt32},
      {"rcbrt", {{{2}, {1, 2}}}, {1, 0}, DType::kInt32},
      {"degrees", {{{2}, {9, 120}}}, {515, 6875}, DType::kInt32},
      {"radians", {{{2}, {9, 120}}}, {0, 2}, DType::kInt32},
      {"smooth_l1(scalar=2.5)", {{{2}, {1, -3}}}, {0, 2}, DType::kInt32},
      {"_image_normalize(mean=(0.5,), std=(0.5,))", {{{1, 1, 2}, {1, 5}}}, {1, 9}, DType::kInt32},
  };
}

class ClassicValues : public BackendTest {};

TEST_P(ClassicValues, MatchMxnet) {
  for (const Example& example : Examples()) {
    BindOptions options;
    TensorMap inputs;
    for (const auto& [shape, elements] : example.inputs) {
      const std::string name = fmt::format("i{}", inputs.size());
      inputs[name] = Converted(Tensor::FromFloats(shape, elements), example.dtype);
      options.given.dtypes.emplace_back(name, example.dtype);
      options.given.shapes.emplace_back(name, ToShapeSpec(shape));
    }
    Executor executor = CallOperator(example.call, inputs.size()).Bind(backend(), options);
    EXPECT_THAT(ElementsOf(executor.Forward(inputs)),
                testing::Pointwise(testing::DoubleNear(1e-4), example.outputs))
        << example.call;
  }
}

INSTANTIATE_FOR_BACKENDS(ClassicValues);

}  // namespace
}  // namespace shapewright
