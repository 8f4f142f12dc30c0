#include "kernels/cpu/panels.h"

#include <algorithm>
#include <variant>

#include "kernels/cpu/operands.h"
#include "kernels/cpu/simd/plane_copy.h"

namespace shapewright::cpu {
namespace {

// With 64 channels a row, 160 KB: the chunk in use and the next fit any second-level cache that
// comes with AVX-512. Narrower panels take less.
constexpr size_t kChunkRows = 640;
constexpr size_t kChannelsPerSet = 64;

}  // namespace

WeightMatrix WeightsOfConvolution(const Step& step) {
  const auto& convolution = std::get<prim::Convolution>(step.primitive);
  const Operand& weight = step.inputs[1];
  const auto groups = static_cast<size_t>(convolution.groups);
  const auto outer = static_cast<ptrdiff_t>(weight.size() / weight.shape[0]);
  const auto taps = static_cast<ptrdiff_t>(outer / weight.shape[1]);
  return {.groups = groups,
          .channels = DimOf(step.output, 1) / groups,
          .depth = DimOf(step.inputs[0], 1) / groups,
          .taps = static_cast<size_t>(taps),
          .group_stride = static_cast<ptrdiff_t>(weight.size() / convolution.groups),
          .channel_stride = convolution.transposed ? taps : outer,
          .depth_stride = convolution.transposed ? outer : taps};
}

PanelLayout::PanelLayout(const WeightMatrix& matrix) : matrix_(matrix) {
  merged_groups_ = std::clamp<size_t>(tile_.lanes / matrix.channels, 1, matrix.groups);
  while (matrix.groups % merged_groups_ != 0) --merged_groups_;
  chunks_ = Partition::AtMost(depth(), kChunkRows / matrix.taps, kCacheLineFloats);

  const size_t channels = matrix.channels * merged_groups_;
  const Partition parts = Partition::AtMost(channels, tile_.vectors * tile_.lanes, tile_.lanes);
  size_t first_lane = 0;
  for (size_t group = 0; group < matrix.groups / merged_groups_; ++group) {
    for (size_t index = 0; index < parts.size(); ++index) {
      const auto [first, count] = parts[index];
      const size_t width = RoundUp(count, tile_.lanes);
      panels_.push_back({group * channels + first, count, width, group * depth(), first_lane});
      first_lane += width;
    }
  }
  sets_ = Partition::AtMost(panels_.size(), kChannelsPerSet / panels_[0].width);
}

Ints PanelLayout::Format(int64_t layout) const {
  Ints format{layout, matrix_.channel_stride, matrix_.depth_stride};
  for (const size_t size :
       {matrix_.groups, matrix_.channels, matrix_.depth, matrix_.taps, tile_.lanes}) {
    format.push_back(static_cast<int64_t>(size));
  }
  return format;
}

void PanelLayout::Pack(const float* weights, const Panel& panel, float* packed) const {
  for (size_t chunk = 0; chunk < chunks_.size(); ++chunk) {
    PackChunk(weights, panel, chunks_[chunk], packed + OffsetOf(panel, chunks_[chunk].first));
  }
}

void PanelLayout::PackChunk(const float* weights, const Panel& panel, Part depth,
                            float* chunk) const {
  const WeightMatrix& matrix = matrix_;
  if (merged_groups_ > 1 || panel.channel_count < panel.width) {
    std::fill_n(chunk, matrix.taps * depth.count * panel.width, 0.0F);
  }
  const auto width = static_cast<ptrdiff_t>(panel.width);
  const size_t columns = std::min(panel.channel_count, matrix.channels);
  for (size_t member = 0; member < merged_groups_; ++member) {
    const size_t begin = std::max(depth.first, member * matrix.depth);
    const size_t end = std::min(depth.first + depth.count, (member + 1) * matrix.depth);
    if (begin >= end) continue;
    const size_t channel = panel.first_channel + member * matrix.channels;
    const float* from =
        weights + (static_cast<ptrdiff_t>(channel / matrix.channels) * matrix.group_stride +
                   static_cast<ptrdiff_t>(channel % matrix.channels) * matrix.channel_stride +
                   static_cast<ptrdiff_t>(begin - member * matrix.depth) * matrix.depth_stride);
    float* to = chunk + (begin - depth.first) * panel.width + member * matrix.channels;
    if (matrix.taps == 1) {
      CopyPlane({from, matrix.depth_stride, matrix.channel_stride}, {to, width, 1}, end - begin,
                columns);
      continue;
    }
    const auto tap_stride = static_cast<ptrdiff_t>(depth.count * panel.width);
    for (size_t row = begin; row < end; ++row, from += matrix.depth_stride, to += width) {
      CopyPlane({from, 1, matrix.channel_stride}, {to, tap_stride, 1}, matrix.taps, columns);
    }
  }
}

}  // namespace shapewright::cpu
