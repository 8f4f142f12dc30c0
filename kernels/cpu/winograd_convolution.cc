#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <variant>
#include <vector>

#include "kernels/cpu/denormals.h"
#include "kernels/cpu/kernels.h"
#include "kernels/cpu/operands.h"
#include "kernels/cpu/panel_gemm.h"
#include "kernels/cpu/panels.h"
#include "kernels/cpu/simd/gemm_tile.h"
#include "kernels/cpu/simd/winograd_tile.h"
#include "kernels/cpu/window_boxes.h"

namespace shapewright::cpu {
namespace {

constexpr size_t kMaxSide = kMaxWinogradPatch + 2;
// Enough patches to repay streaming the weights, and few enough that their points stay in cache.
constexpr size_t kPatchesPerBlock = 48;
// Added to the distance between points, lest they all fall into one set of the cache.
constexpr size_t kSkewFloats = kCacheLineFloats;

size_t PointsOf(size_t patch) { return (patch + 2) * (patch + 2); }

size_t PatchCount(const Operand& output, size_t patch) {
  return DimOf(output, 0) * DivideUp(DimOf(output, 2), patch) * DivideUp(DimOf(output, 3), patch);
}

// The cycles that one core takes with patches of that side, or directly for a side of 0. Winograd's
// weights are larger, so on a small image the time to fetch them outweighs what it saves.
double EstimatedCycles(const Step& step, const PanelLayout& layout, size_t patch) {
  constexpr double kMultiplyAddsPerCycle = 2;
  constexpr double kWeightsPerCycle = 2.5;     // From memory.
  constexpr double kOverlap = 0.6;             // Of fetching with multiplying.
  constexpr double kCyclesPerTransformed = 4;  // A vector at one point, either way.
  const auto lanes = static_cast<double>(layout.tile().lanes);
  const auto depth = static_cast<double>(layout.depth());
  const auto channels = static_cast<double>(layout.lanes());
  const auto points = static_cast<double>(patch ? PointsOf(patch) : layout.taps());
  const auto patches = static_cast<double>(PatchCount(step.output, std::max<size_t>(patch, 1)));
  const double weights = points * depth * channels;
  // A tile that is not full waits for its own sums, and takes nearly as long.
  const double rows = std::max(patches, static_cast<double>(layout.tile().rows));
  const double multiplying = weights * rows / lanes / kMultiplyAddsPerCycle;
  const double fetching = weights / kWeightsPerCycle;
  const double products =
      std::max(multiplying, fetching) + (1 - kOverlap) * std::min(multiplying, fetching);
  const double transformed = patches * points * (std::max(depth, 2 * lanes) + channels) / lanes;
  return products + (patch ? transformed * kCyclesPerTransformed : 0);
}

// Works in rounds. First the threads transform the input under a few blocks of patches. Then each
// task multiplies one block by one set of panels at every point, and transforms the result back.
class WinogradConvolution final : public Kernel {
 public:
  WinogradConvolution(const Step& step, PanelLayout layout, size_t patch, Resources resources)
      : convolution_(std::get<prim::Convolution>(step.primitive)),
        input_(step.inputs[0]),
        output_(step.output),
        pixel_step_(PixelStep(step)),
        layout_(std::move(layout)),
        patch_(patch),
        pool_(resources.pool),
        threads_(pool_.ThreadsFor(EstimatedCycles(step, layout_, patch))),
        zeros_(layout_.depth()) {
    const size_t patches = PatchCount(output_, patch);
    const size_t blocks =
        BalancedBlockCount(DivideUp(patches, kPatchesPerBlock), layout_.set_count(), threads_);
    blocks_ = Partition(patches, blocks, layout_.tile().rows);
    rounds_ = Partition::AtMost(blocks_.size(), threads_);

    const size_t depth = RoundUp(layout_.depth(), layout_.tile().lanes);
    for (size_t row = 0; row < blocks_.largest(); ++row) {
      rows_.push_back({static_cast<ptrdiff_t>(row * depth), 0, 0});
    }
    input_point_stride_ = blocks_.largest() * depth + kSkewFloats;
    sum_point_stride_ = blocks_.largest() * WidthOf(layout_.Set(0)) + kSkewFloats;
    const uint64_t points = PointsOf(patch);
    input_points_ = scratch_.Reserve(points * input_point_stride_, rounds_.largest());
    sum_points_ = scratch_.Reserve(points * sum_point_stride_, threads_);

    Ints format = layout_.Format(PackedInput::kWinograd);
    format.push_back(static_cast<int64_t>(patch));
    weights_ = PackedInput(step, 1, resources.packer, scratch_, format,
                           points * layout_.depth() * layout_.lanes(),
                           [this](const float* weights, float* packed) { Pack(weights, packed); });
  }

  size_t scratch_bytes() const override { return scratch_.bytes(); }

  void Run(const Arguments& arguments) const override {
    const float* const weights = weights_.Get(arguments);
    const TileEpilogue epilogue = BindEpilogue(convolution_.epilogue, arguments);
    const size_t rows = blocks_.largest();
    const size_t sets = layout_.set_count();
    for (size_t index = 0; index < rounds_.size(); ++index) {
      const Part round = rounds_[index];
      pool_.ForEach(round.count * rows, threads_, [&](size_t task, size_t) {
        const Part block = blocks_[round.first + task / rows];
        const size_t row = task % rows;
        if (row >= block.count) return;
        TransformInput(InputOf(arguments, 0), block.first + row,
                       input_points_.In(arguments, task / rows) + rows_[row].input);
      });
      pool_.ForEach(round.count * sets, threads_, [&](size_t task, size_t thread) {
        const DenormalsAsZero mode;
        const Part block = blocks_[round.first + task / sets];
        const std::span<const Panel> set = layout_.Set(task % sets);
        float* const sums = sum_points_.In(arguments, thread);
        Multiply(input_points_.In(arguments, task / sets), block.count, weights, set, sums);
        for (size_t row = 0; row < block.count; ++row) {
          TransformOutput(sums, block, row, set, epilogue);
        }
      });
    }
  }

 private:
  // The first output pixel of a patch.
  struct Corner {
    size_t image;
    size_t y;
    size_t x;
  };

  Corner CornerOf(size_t patch) const {
    const size_t down = DivideUp(DimOf(output_, 2), patch_);
    const size_t across = DivideUp(DimOf(output_, 3), patch_);
    return {patch / across / down, patch / across % down * patch_, patch % across * patch_};
  }

  // The weights are [set][point][panel][depth][channel].
  size_t OffsetOf(size_t first_lane_of_set) const {
    return first_lane_of_set * layout_.depth() * PointsOf(patch_);
  }

  void Pack(const float* weights, float* packed) const {
    const size_t depth = layout_.depth();
    std::vector<float> taps(layout_.taps() * depth * layout_.panels()[0].width);
    for (size_t index = 0; index < layout_.set_count(); ++index) {
      const std::span<const Panel> set = layout_.Set(index);
      float* to = packed + OffsetOf(set[0].first_lane);
      for (const Panel& panel : set) {
        layout_.PackChunk(weights, panel, {0, depth}, taps.data());
        TransformWinogradWeights(patch_, taps.data(), depth * panel.width, to,
                                 depth * WidthOf(set));
        to += depth * panel.width;
      }
    }
  }

  void TransformInput(const float* input, size_t patch, float* points) const {
    const Corner corner = CornerOf(patch);
    const size_t height = DimOf(input_, 2);
    const size_t width = DimOf(input_, 3);
    // Unsigned, so that a position in the padding before the image wraps to one far past it.
    const size_t top = corner.y - static_cast<size_t>(convolution_.window[0].pad_before.value());
    const size_t left = corner.x - static_cast<size_t>(convolution_.window[1].pad_before.value());
    const float* pixels[kMaxSide * kMaxSide];
    const size_t side = patch_ + 2;
    for (size_t row = 0; row < side; ++row) {
      for (size_t column = 0; column < side; ++column) {
        const size_t y = top + row;
        const size_t x = left + column;
        const size_t pixel = (corner.image * height + y) * width + x;
        pixels[row * side + column] =
            y < height && x < width ? input + (pixel_step_ * pixel).input : zeros_.data();
      }
    }
    TransformWinogradInput(patch_, pixels, layout_.depth(), points, input_point_stride_);
  }

  void Multiply(const float* points, size_t patches, const float* weights,
                std::span<const Panel> set, float* sums) const {
    static constexpr TapRun kOneTap{0, 0, 1};
    PanelProduct product{};
    product.pixels = {rows_.data(), patches};
    product.runs = {&kOneTap, 1};
    product.depth = layout_.depth();
    product.prefetch_step = PrefetchStep(set[0], DivideUp(patches, layout_.tile().rows));
    size_t offset = OffsetOf(set[0].first_lane);
    for (size_t point = 0; point < PointsOf(patch_); ++point) {
      product.input = points + point * input_point_stride_;
      product.sums = sums + point * sum_point_stride_;
      for (const Panel& panel : set) {
        product.channel_count = panel.channel_count;
        product.weights = weights + offset;
        offset += product.depth * panel.width;
        product.upcoming = Upcoming(weights, OffsetOf(layout_.lanes()), offset);
        MultiplyPanel(product);
        product.sums += patches * panel.width;
      }
    }
  }

  void TransformOutput(const float* sums, Part block, size_t patch, std::span<const Panel> set,
                       const TileEpilogue& epilogue) const {
    const Corner corner = CornerOf(block.first + patch);
    const size_t height = DimOf(output_, 2);
    const size_t width = DimOf(output_, 3);
    const size_t rows = std::min(patch_, height - corner.y);
    const size_t columns = std::min(patch_, width - corner.x);
    Pixel pixels[kMaxWinogradPatch * kMaxWinogradPatch];
    for (size_t row = 0; row < rows; ++row) {
      const size_t first = (corner.image * height + corner.y + row) * width + corner.x;
      for (size_t column = 0; column < columns; ++column) {
        pixels[row * patch_ + column] = pixel_step_ * (first + column);
      }
    }
    for (const Panel& panel : set) {
      TransformWinogradOutput(patch_,
                              {sums + patch * panel.width, sum_point_stride_, pixels, rows, columns,
                               panel.first_channel, panel.channel_count, &epilogue});
      sums += block.count * panel.width;
    }
  }

  const prim::Convolution& convolution_;
  const Operand& input_;
  const Operand& output_;
  Pixel pixel_step_;
  PanelLayout layout_;
  size_t patch_;
  ThreadPool& pool_;
  size_t threads_;
  std::vector<float> zeros_;  // A pixel of padding.
  std::vector<Pixel> rows_;   // Where each patch of a block lies among one point's inputs.
  Partition blocks_;          // Of patches.
  Partition rounds_;          // Of blocks.
  size_t input_point_stride_;
  size_t sum_point_stride_;
  ScratchLayout scratch_;
  ScratchSlots input_points_;  // [point][patch][depth] for each block of a round.
  ScratchSlots sum_points_;    // [point][panel][patch][channel] for each thread.
  PackedInput weights_;
};

}  // namespace

std::unique_ptr<Kernel> PrepareWinograd(const Step& step, Resources resources) {
  const auto& convolution = std::get<prim::Convolution>(step.primitive);
  const bool is_plain_3x3 = convolution.window.size() == 2 && convolution.groups == 1 &&
                            !convolution.transposed &&
                            std::ranges::all_of(convolution.window, [](const WindowAxis& axis) {
                              return axis.size == 3 && axis.stride == 1 && axis.dilation == 1;
                            });
  if (!is_plain_3x3 || !step.inputs[1].is_constant) return nullptr;

  // A larger patch must be clearly faster, since its weights take more memory and time to bind.
  constexpr double kWorthwhile = 0.85;
  PanelLayout layout(WeightsOfConvolution(step));
  size_t best = 0;
  for (const size_t patch : {2, 4}) {
    if (EstimatedCycles(step, layout, patch) < kWorthwhile * EstimatedCycles(step, layout, best)) {
      best = patch;
    }
  }
  if (best == 0) return nullptr;
  return std::make_unique<WinogradConvolution>(step, std::move(layout), best, resources);
}

}  // namespace shapewright::cpu
