#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <limits>
#include <memory>

#include "kernels/cpu/cpu_backend.h"
#include "tests/support/step_trial.h"

namespace shapewright {
namespace {

struct Layer {
  Ints data;  // (batch, channels, ...)
  int64_t filters;
  Window window;
  int64_t groups = 1;
  bool transposed = false;
};

int64_t ReachOf(const WindowAxis& axis) { return (axis.size.value() - 1) * axis.dilation + 1; }
int64_t PaddingOf(const WindowAxis& axis) { return (axis.pad_before + axis.pad_after).value(); }

Window Square(int64_t size, int64_t stride, int64_t pad) {
  return Window(2, {size, stride, 1, pad, pad});
}

// Adds spatial axes to `data`, each long enough for its window.
Window RandomWindow(Dice& dice, Ints& data) {
  const int64_t rank = dice.OneOf({1, 2, 2, 2, 3});
  Window window;
  for (int64_t axis = 0; axis < rank; ++axis) {
    const WindowAxis along{dice.Between(1, rank == 3 ? 2 : 4), dice.OneOf({1, 1, 2, 3}),
                           dice.OneOf({1, 1, 2}), dice.Between(0, 2), dice.Between(0, 2)};
    window.push_back(along);
    data.push_back(std::max<int64_t>(1, ReachOf(along) - PaddingOf(along)) +
                   dice.Between(0, rank == 1 ? 40 : 12 / rank));
  }
  return window;
}

// With random gaps between pixels and a random epilogue.
Step ConvolutionStep(Dice& dice, Layer layer, bool constant = true) {
  Ints output{layer.data[0], layer.filters};
  Ints weight = layer.transposed ? Ints{layer.data[1], layer.filters / layer.groups}
                                 : Ints{layer.filters, layer.data[1] / layer.groups};
  for (WindowAxis& axis : layer.window) {
    const int64_t input = layer.data[output.size()];
    const int64_t spread = (input - 1) * axis.stride + ReachOf(axis);
    if (layer.transposed && spread <= PaddingOf(axis)) axis.pad_after = -axis.pad_before - 1;
    output.push_back(layer.transposed
                         ? spread - PaddingOf(axis)
                         : (input + PaddingOf(axis) - ReachOf(axis)) / axis.stride + 1);
    weight.push_back(axis.size.value());
  }
  Step step{prim::Copy{},
            {ChannelsLast(layer.data, dice.OneOf({0, 0, 5})), LaidOut(weight)},
            ChannelsLast(output, dice.OneOf({0, 3}))};
  step.inputs[1].is_constant = constant;
  const Epilogue epilogue =
      AddRandomEpilogue(dice, step, layer.filters, ChannelsLast(output, dice.OneOf({0, 2})));
  step.primitive = prim::Convolution{layer.window, layer.groups, layer.transposed, epilogue};
  return step;
}

int64_t AroundVectorEdges(Dice& dice) {
  return std::max(1, dice.OneOf({0, 4, 8, 16, 32, 48, 64, 80}) + dice.OneOf({-1, 0, 0, 1}));
}

class ConvolutionKernels : public KernelTest {};
INSTANTIATE_FOR_KERNELS(ConvolutionKernels);

TEST_P(ConvolutionKernels, MatchesReferenceOnRandomWindows) {
  Dice dice(1);
  for (int round = 0; round < 120; ++round) {
    Layer layer{{dice.Between(1, 2), dice.Between(1, 9)}, AroundVectorEdges(dice), {}};
    layer.window = RandomWindow(dice, layer.data);
    layer.transposed = round % 4 == 0;
    ExpectMatchesReference(ConvolutionStep(dice, layer, dice.Flip()));
  }
}

TEST_P(ConvolutionKernels, MatchesReferenceOnGroupsOfAnyWidth) {
  Dice dice(2);
  for (int round = 0; round < 80; ++round) {
    const int64_t groups = dice.OneOf({2, 3, 4, 8, 12});
    Layer layer{{1, groups * dice.OneOf({1, 2, 4, 5})},
                groups * dice.OneOf({1, 2, 3, 4, 8, 17}),
                {},
                groups,
                round % 4 == 0};
    layer.window = RandomWindow(dice, layer.data);
    ExpectMatchesReference(ConvolutionStep(dice, layer, dice.Flip()));
  }
}

TEST_P(ConvolutionKernels, MatchesReferenceOnDepthwiseWindows) {
  Dice dice(3);
  for (int round = 0; round < 80; ++round) {
    const int64_t channels = AroundVectorEdges(dice);
    Layer layer{{dice.Between(1, 2), channels}, channels, {}, channels, round % 4 == 0};
    layer.window = RandomWindow(dice, layer.data);
    ExpectMatchesReference(ConvolutionStep(dice, layer, dice.Flip()));
  }
}

// Deep enough for several chunks, or large enough for several blocks and threads.
TEST_P(ConvolutionKernels, MatchesReferenceOnLargeLayers) {
  const Layer layers[] = {
      {{1, 3, 41, 37}, 32, Square(7, 2, 3)},         {{1, 700, 5, 5}, 70, Square(1, 1, 0)},
      {{2, 24, 19, 21}, 130, Square(1, 2, 0)},       {{1, 150, 9, 9}, 33, Square(3, 2, 1)},
      {{1, 64, 12, 12}, 64, Square(3, 1, 1), 16},    {{1, 400, 4, 4}, 4, Square(3, 1, 1), 4},
      {{2, 40, 30, 31}, 40, Square(3, 1, 1), 40},    {{1, 5, 4, 5}, 5, Square(16, 8, 4), 1, true},
      {{1, 90, 6, 5}, 20, Square(4, 2, 1), 1, true},
  };
  Dice dice(4);
  for (const Layer& layer : layers) ExpectMatchesReference(ConvolutionStep(dice, layer));
}

// These are wide enough for Winograd's form: with patches of 2 when small, and else of 4.
TEST_P(ConvolutionKernels, MatchesReferenceOnWide3x3Layers) {
  Dice dice(5);
  for (int round = 0; round < 24; ++round) {
    const int64_t side = round < 12 ? dice.Between(3, 8) : dice.Between(9, 20);
    Layer layer{{dice.Between(1, 2), dice.OneOf({31, 32, 49}), side, side + dice.Between(0, 3)},
                dice.OneOf({32, 47, 66}),
                Square(3, 1, 0)};
    for (WindowAxis& axis : layer.window) {
      axis.pad_before = dice.Between(0, 2);
      axis.pad_after = dice.Between(0, 2);
    }
    ExpectMatchesReference(ConvolutionStep(dice, layer));
  }
  ExpectMatchesReference(ConvolutionStep(dice, {{1, 32, 53, 50}, 32, Square(3, 1, 1)}));
  ExpectMatchesReference(ConvolutionStep(dice, {{1, 65, 6, 5}, 67, Square(3, 1, 1)}));
}

// What the back end makes of a layer's weights.
struct Packing final : Packer {
  explicit Packing(const Layer& layer) {
    Dice dice(0);
    const Step step = ConvolutionStep(dice, layer);
    weights = Tensor(DType::kFloat32, step.inputs[1].shape);
    MakeCpuBackend(1)->Prepare(step, *this);
  }

  std::shared_ptr<const Tensor> Packed(int, const Ints& used_format, const Pack& pack) override {
    format = used_format;
    packed = pack(weights.bytes().data());
    return std::make_shared<const Tensor>(packed);
  }

  Tensor weights;
  Tensor packed;
  Ints format;
};

TEST(CpuConvolution, TakesLargerWinogradPatchesOnLargerImages) {
  const auto points = [](int64_t channels, int64_t side) {
    return Packing({{1, channels, side, side}, 64, Square(3, 1, 1)}).packed.size() / channels / 64;
  };
  EXPECT_EQ(points(64, 1), 9U);
  EXPECT_EQ(points(64, 6), 16U);
  EXPECT_EQ(points(64, 40), 36U);
  EXPECT_EQ(points(1, 40), 9U);  // The transforms would cost more than they save.
}

TEST(CpuConvolution, PacksAlikeAtOtherBatchAndImageSizes) {
  for (const Layer& layer : {Layer{{1, 64, 40, 40}, 64, Square(3, 1, 1)},
                             Layer{{1, 64, 40, 40}, 64, Square(3, 1, 1), 64},
                             Layer{{1, 3, 40, 40}, 24, Square(5, 2, 1)}}) {
    Layer larger = layer;
    larger.data = {4, layer.data[1], 57, 90};
    EXPECT_THAT(Packing(layer).format, testing::Not(testing::IsEmpty()));
    EXPECT_EQ(Packing(layer).format, Packing(larger).format);
  }
}

TEST_P(ConvolutionKernels, PassesNaNThroughRelu) {
  Step step{prim::Convolution{
                Square(1, 1, 0), 1, false, {.activation = Epilogue::Activation::kClip, .low = 0}},
            {ChannelsLast({1, 2, 3, 3}), LaidOut({20, 2, 1, 1})},
            ChannelsLast({1, 20, 3, 3})};
  ExpectMatchesReference(step, {[](size_t input, size_t position) {
                           return input == 0 && position == 5
                                      ? std::numeric_limits<float>::quiet_NaN()
                                      : static_cast<float>(position % 5) - 2;
                         }});
}

Step PoolStep(Dice& dice, const Ints& data, const Window& window, PoolOp op) {
  Ints output = data.slice(0, 2);
  for (const WindowAxis& axis : window) {
    const int64_t room = data[output.size()] + PaddingOf(axis) - ReachOf(axis);
    output.push_back((room + (dice.Flip() ? axis.stride - 1 : 0)) / axis.stride + 1);
  }
  return {prim::Pool{window, op},
          {ChannelsLast(data, dice.OneOf({0, 5}))},
          ChannelsLast(output, dice.OneOf({0, 3}))};
}

class PoolKernels : public KernelTest {};
INSTANTIATE_FOR_KERNELS(PoolKernels);

TEST_P(PoolKernels, MatchesReferenceOnRandomWindows) {
  using enum PoolOp;
  Dice dice(6);
  for (int round = 0; round < 160; ++round) {
    Ints data{dice.Between(1, 2), AroundVectorEdges(dice)};
    const Window window = RandomWindow(dice, data);
    ExpectMatchesReference(
        PoolStep(dice, data, window, dice.OneOf({kMax, kSum, kMean, kMeanWithPadding})));
  }
}

TEST_P(PoolKernels, MatchesReferenceOnLargeLayers) {
  Dice dice(7);
  ExpectMatchesReference(PoolStep(dice, {1, 70, 45, 47}, Square(3, 2, 1), PoolOp::kMax));
  ExpectMatchesReference(PoolStep(dice, {1, 600, 24, 24}, Square(24, 1, 0), PoolOp::kMean));
}

TEST_P(PoolKernels, AcceptsWindowsTooLargeToList) {
  Dice dice(9);
  ExpectMatchesReference(PoolStep(dice, {1, 1, 1300}, {{1300, 1, 1, 650, 650}}, PoolOp::kMean));
}

TEST_P(PoolKernels, PassesOnNaN) {
  Dice dice(8);
  ExpectMatchesReference(PoolStep(dice, {1, 5, 6, 6}, Square(2, 2, 0), PoolOp::kMax),
                         {[](size_t, size_t position) {
                           return position % 7 == 0 ? std::numeric_limits<float>::quiet_NaN()
                                                    : static_cast<float>(position % 11);
                         }});
}

}  // namespace
}  // namespace shapewright
