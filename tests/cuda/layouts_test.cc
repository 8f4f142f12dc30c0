#include "kernels/cuda/layouts.h"

#include <gmock/gmock.h>

#include <limits>

// Expected values follow the cuBLAS and cuDNN manuals.
namespace shapewright::cuda {
namespace {

using testing::ElementsAre;

constexpr Place kSomewhere = {Place::Kind::kScratch};
constexpr double kInfinity = std::numeric_limits<double>::infinity();

View Floats(const Ints& shape, const Ints& strides, int64_t offset = 0) {
  return {kSomewhere + 4 * offset, DType::kFloat32, shape, strides};
}
Ending Rows(int64_t rows, int64_t channels, int64_t spacing, int64_t offset = 0) {
  return Ending::Bare(Floats({rows, channels}, {spacing, 1}, offset));
}

TEST(CudaLayouts, AskCublasForTheTransposedProduct) {
  // A dense layer: (5, 7) by the transpose of a (3, 7) weight, into part of rows of 10.
  const Product product = {Floats({1, 5, 7}, {0, 7, 1}), Floats({1, 7, 3}, {0, 1, 7}),
                           Rows(5, 3, 10, 2)};
  const GemmProblem p = *DescribeProduct(product, false);
  EXPECT_THAT((Ints{p.m, p.n, p.k, p.batches}), ElementsAre(3, 5, 7, 1));
  EXPECT_EQ(p.a, (Matrices{7, 0, true, 256}));
  EXPECT_EQ(p.b, (Matrices{7, 0, false, 256}));
  EXPECT_EQ(p.d, (Matrices{10, 0, false, 8}));
  EXPECT_FALSE(p.allows_tf32);
  EXPECT_TRUE(SuitsLibrary(p));
}

TEST(CudaLayouts, GiveBatchesTheirStrides) {
  const GemmProblem p = *DescribeProduct(
      {Floats({4, 2, 3}, {0, 3, 1}), Floats({4, 3, 5}, {20, 6, 1}), Rows(8, 5, 7)}, true);
  EXPECT_THAT((Ints{p.a.batch_stride, p.b.batch_stride, p.d.batch_stride}), ElementsAre(20, 0, 14));
  EXPECT_TRUE(p.allows_tf32);
}

TEST(CudaLayouts, KeepLeadingDimsLegalWhereADimIsOne) {
  const GemmProblem p = *DescribeProduct(
      {Floats({1, 1, 6}, {9, 0, 1}), Floats({1, 6, 1}, {9, 3, 0}), Rows(1, 1, 1)}, false);
  EXPECT_EQ(p.b, (Matrices{6, 0, false, 256}));
  EXPECT_EQ(p.a, (Matrices{3, 0, false, 256}));
}

TEST(CudaLayouts, RefuseWhatIsNoMatrixToCublas) {
  for (const Ints& strides : {Ints{0, 0, 1}, {0, 8, 2}, {0, -4, 1}, {0, 3, 1}, {-16, 4, 1}}) {
    EXPECT_FALSE(IsMatrices(Floats({2, 4, 4}, strides))) << ToString(strides);
  }
}

TEST(CudaLayouts, FuseOnlyTheEndingsThatCublasHas) {
  Product product = {Floats({1, 4, 4}, {0, 4, 1}), Floats({1, 4, 4}, {0, 4, 1}), Rows(4, 4, 4)};
  product.ending.clips = true;
  product.ending.high = kInfinity;
  product.ending.bias = kSomewhere;
  product.ending.residual = Floats({4, 4}, {12, 1});
  const GemmProblem p = *DescribeProduct(product, false);
  EXPECT_TRUE(p.relu && p.adds_bias && p.adds_c);
  EXPECT_EQ(p.c.leading, 12);
  product.ending.bias = kSomewhere + 4;
  EXPECT_FALSE(DescribeProduct(product, false));
  product.ending.bias = {};
  product.ending.high = 6;
  EXPECT_FALSE(DescribeProduct(product, false));
}

TEST(CudaLayouts, KeepEmptyAndHugeProductsFromCublas) {
  EXPECT_FALSE(SuitsLibrary({.m = 2, .n = 2, .k = 0}));
  EXPECT_FALSE(SuitsLibrary({.m = 2, .n = int64_t{1} << 31, .k = 2}));
  EXPECT_FALSE(SuitsLibrary({.input_type = DType::kInt64, .m = 2, .n = 2, .k = 2}));
}

// Six channels of length `from`, eight apart, to four of length `to`.
std::optional<ConvolutionProblem> Describe1d(WindowAxis axis, int64_t from, int64_t to,
                                             bool transposed = false, int64_t batch = 2) {
  const Ints weight = {transposed ? 6 : 4, transposed ? 2 : 3, axis.size.value()};
  return DescribeConvolution({{axis}, 2, transposed}, Floats({batch, 6, from}, {8 * from, 1, 8}),
                             Floats(weight, weight), {batch, 4, to}, Rows(batch * to, 4, 4), false);
}

TEST(CudaLayouts, GiveCudnnChannelsLastTensorsOfRankFour) {
  const ConvolutionProblem p = *Describe1d({3, 2, 1, 1, 1}, 9, 5);
  EXPECT_EQ(p.x, (Layout{{2, 6, 1, 9}, {72, 1, 72, 8}, 32}));
  EXPECT_EQ(p.w, (Layout{{4, 3, 1, 3}, {9, 1, 9, 3}, 32}));
  EXPECT_EQ(p.y, (Layout{{2, 4, 1, 5}, {20, 1, 20, 4}, 32}));
  EXPECT_EQ(p.bias, (Layout{{1, 4, 1, 1}, {4, 1, 4, 4}, 32}));
  EXPECT_EQ(p.sliding, (Sliding{2, {1, 2}, {1, 1}, {0, 1}, {0, 1}}));
}

TEST(CudaLayouts, EvenOutPaddingOnlyWhereNoResultChanges) {
  EXPECT_EQ(Describe1d({3, 2, 1, 1, 0}, 8, 4)->sliding.pads_after[1], 1);
  EXPECT_EQ(Describe1d({3, 2, 1, 0, 1}, 8, 4)->sliding.pads_after[1], 1);
  EXPECT_EQ(Describe1d({3, 2, 1, 0, 1}, 8, 4)->sliding.pads_before[1], 0);
}

TEST(CudaLayouts, DescribeATransposedConvolutionByItsInverse) {
  // 5 -> (5 - 1) * 2 + 3 - 1 - 0 = 10, which the forward window takes back to 5.
  const ConvolutionProblem p = *Describe1d({3, 2, 1, 1, 0}, 5, 10, true);
  EXPECT_THAT(p.x.dims, ElementsAre(2, 4, 1, 10, 0));
  EXPECT_THAT(p.y.dims, ElementsAre(2, 6, 1, 5, 0));
  EXPECT_THAT(p.w.dims, ElementsAre(6, 2, 1, 3, 0));
  EXPECT_FALSE(Describe1d({3, 2, 1, 0, -3}, 5, 14, true));
}

TEST(CudaLayouts, KeepEmptyAndHugeImagesFromCudnn) {
  EXPECT_FALSE(Describe1d({3, 1, 1, 2, 2}, 0, 2));
  EXPECT_FALSE(Describe1d({1, 1, 1, 0, 0}, 1 << 20, 1 << 20, false, 256));
  EXPECT_TRUE(Describe1d({1, 1, 1, 0, 0}, 1 << 20, 1 << 20, false, 255));
}

TEST(CudaLayouts, GiveCudnnOnlyThePoolsThatItHas) {
  const auto describe = [](WindowAxis axis, int64_t to) {
    return DescribePool({{axis}, PoolOp::kMean}, Floats({1, 4, 8}, {32, 1, 4}),
                        Floats({1, 4, to}, {4 * to, 1, 4}));
  };
  EXPECT_THAT(describe({3, 2, 1, 1, 1}, 4)->window, ElementsAre(1, 3, 0));
  EXPECT_FALSE(describe({3, 2, 1, 0, 0}, 4));  // The last window overhangs.
  EXPECT_FALSE(describe({2, 1, 2, 0, 0}, 6));
  EXPECT_FALSE(describe({2, 1, 1, 2, 2}, 11));
}

TEST(CudaLayouts, CountInIntsOnlyOnSmallPlanes) {
  const auto plane = [](int64_t images) {
    const View data = Floats({images, 64, 1024, 1024}, {1 << 26, 1, 1 << 16, 64});
    return PlaneOf(WindowsOf(Window(2, {3, 1, 1, 1, 1}), data, data.shape), images);
  };
  EXPECT_EQ(plane(2)->CornerOf(1, 0, 5).offset, (1 << 26) - (1 << 16) + 4 * 64);
  EXPECT_FALSE(plane(32));
}

TEST(CudaNumbers, DivideExactlyAroundEveryEdge) {
  constexpr int64_t kEdges[] = {1, 2, 3, 7, 641, 65537, (1LL << 31) - 1, 1LL << 32, 1LL << 45};
  for (const int64_t count : kEdges) {
    for (const int64_t edge : kEdges) {
      for (const int64_t whole : {edge - 1, edge, edge + 1, edge / count * count + count - 1}) {
        int64_t number = whole;
        EXPECT_EQ(Divisor::Of(count).Peel(number), whole % count);
        EXPECT_EQ(number, whole / count);
      }
    }
  }
}

}  // namespace
}  // namespace shapewright::cuda
