// Depthwise convolution and pooling: windows that keep the channels apart.

#include <utility>
#include <variant>

#include "kernels/cpu/denormals.h"
#include "kernels/cpu/kernels.h"
#include "kernels/cpu/operands.h"
#include "kernels/cpu/panels.h"
#include "kernels/cpu/simd/channel_tile.h"
#include "kernels/cpu/simd/gemm_tile.h"
#include "kernels/cpu/simd/plane_copy.h"
#include "kernels/cpu/window_boxes.h"

namespace shapewright::cpu {
namespace {

class ChannelwiseTasks {
 public:
  ChannelwiseTasks(const Step& step, WindowBoxes boxes, ThreadPool& pool)
      : boxes_(std::move(boxes)), pool_(pool) {
    const size_t channels = DimOf(step.output, 1);
    const size_t lanes = ChosenTileShape().lanes;
    threads_ = pool.ThreadsFor(boxes_.meetings() * static_cast<double>(DivideUp(channels, lanes)));
    const size_t pixels = boxes_.pixel_count();
    blocks_ =
        Partition(pixels, BalancedBlockCount(DivideUp(pixels, WindowBoxes::kMaxBlock), 1, threads_),
                  kChannelTileRows);
    channel_sets_ =
        Partition(channels, DivideUp(threads_, blocks_.size()), kChannelTileVectors * lanes);
  }

  // Calls `slide(window, box)` for each piece of the output, with the window's extent filled in.
  template <class Slide>
  void Run(const ChannelWindow& whole, const Slide& slide) const {
    pool_.ForEach(blocks_.size() * channel_sets_.size(), threads_, [&](size_t task, size_t) {
      WindowBoxes::Block block;
      boxes_.List(blocks_[task / channel_sets_.size()], block);
      const Part channels = channel_sets_[task % channel_sets_.size()];
      ChannelWindow window = whole;
      window.first_channel = channels.first;
      window.channel_count = channels.count;
      for (const auto& [box, first, count] : block.segments()) {
        window.pixels = {block.pixels + first, count};
        window.taps = box->taps;
        slide(window, *box);
      }
    });
  }

 private:
  WindowBoxes boxes_;
  ThreadPool& pool_;
  size_t threads_;
  Partition blocks_;
  Partition channel_sets_;
};

class DepthwiseConvolution final : public Kernel {
 public:
  DepthwiseConvolution(const Step& step, WindowBoxes boxes, Resources resources)
      : epilogue_(std::get<prim::Convolution>(step.primitive).epilogue),
        tasks_(step, std::move(boxes), resources.pool),
        channels_(DimOf(step.output, 1)) {
    const size_t taps = WeightsOfConvolution(step).taps;
    const auto pack = [taps, channels = channels_](const float* weights, float* packed) {
      TransposeMatrix(weights, packed, taps, channels);
    };
    const Ints format{PackedInput::kDepthwise, step.output.shape[1], static_cast<int64_t>(taps)};
    weights_ = PackedInput(step, 1, resources.packer, scratch_, format, taps * channels_, pack);
  }

  size_t scratch_bytes() const override { return scratch_.bytes(); }

  void Run(const Arguments& arguments) const override {
    const TileEpilogue epilogue = BindEpilogue(epilogue_, arguments);
    tasks_.Run({.kind = ChannelWindow::Kind::kWeighted,
                .input = InputOf(arguments, 0),
                .weights = weights_.Get(arguments),
                .weight_stride = channels_,
                .epilogue = &epilogue},
               [](const ChannelWindow& window, const Box&) {
                 const DenormalsAsZero mode;
                 SlideOverChannels(window);
               });
  }

 private:
  Epilogue epilogue_;
  ChannelwiseTasks tasks_;
  size_t channels_;
  ScratchLayout scratch_;
  PackedInput weights_;
};

class Pooling final : public Kernel {
 public:
  Pooling(const Step& step, WindowBoxes boxes, Resources resources)
      : op_(std::get<prim::Pool>(step.primitive).op),
        tasks_(step, std::move(boxes), resources.pool) {}

  void Run(const Arguments& arguments) const override {
    using Kind = ChannelWindow::Kind;
    const TileEpilogue epilogue{.output = OutputOf(arguments)};
    tasks_.Run({.kind = op_ == PoolOp::kMax ? Kind::kMaximum : Kind::kScaledSum,
                .input = InputOf(arguments, 0),
                .epilogue = &epilogue},
               [this](ChannelWindow& window, const Box& box) {
                 window.scale = 1 / Divisor(box);
                 SlideOverChannels(window);
               });
  }

 private:
  float Divisor(const Box& box) const {
    if (op_ == PoolOp::kSum || box.taps.empty()) return 1;
    return op_ == PoolOp::kMean ? static_cast<float>(box.taps.size()) : box.padded_taps;
  }

  PoolOp op_;
  ChannelwiseTasks tasks_;
};

}  // namespace

std::unique_ptr<Kernel> PrepareDepthwise(const Step& step, Resources resources) {
  const WeightMatrix weights = WeightsOfConvolution(step);
  if (weights.channels != 1 || weights.depth != 1) return nullptr;
  return PrepareOverBoxes<DepthwiseConvolution>(step, resources);
}

std::unique_ptr<Kernel> PreparePool(const Step& step, Resources resources) {
  return PrepareOverBoxes<Pooling>(step, resources);
}

}  // namespace shapewright::cpu
