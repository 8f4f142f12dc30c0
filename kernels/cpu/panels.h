#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/dims/dim.h"
#include "core/plan/step.h"
#include "kernels/cpu/partition.h"
#include "kernels/cpu/simd/gemm_tile.h"

namespace shapewright::cpu {

// Weights as they are stored. The taps of one channel and depth are adjacent.
struct WeightMatrix {
  size_t groups = 1;
  size_t channels = 0;  // Of the output, in one group.
  size_t depth = 0;     // Channels of the input, in one group.
  size_t taps = 1;
  ptrdiff_t group_stride = 0;
  ptrdiff_t channel_stride = 0;
  ptrdiff_t depth_stride = 0;
};

WeightMatrix WeightsOfConvolution(const Step& step);

// The weights of as many output channels as one register tile holds.
struct Panel {
  size_t first_channel;
  size_t channel_count;
  size_t width;        // The channel count, padded to whole vectors.
  size_t first_input;  // The first input channel that it reads.
  size_t first_lane;   // The sum of the widths before it.
};

inline size_t WidthOf(std::span<const Panel> neighbours) {
  return neighbours.back().first_lane + neighbours.back().width - neighbours.front().first_lane;
}

// Weights in the order in which tiles read them: [panel][chunk of depth][tap][depth][channel]. A
// chunk stays in cache while a block of pixels passes over it. Groups narrower than a vector are
// merged, with zeros between them.
class PanelLayout {
 public:
  explicit PanelLayout(const WeightMatrix& matrix);

  const TileShape& tile() const { return tile_; }
  std::span<const Panel> panels() const { return panels_; }
  // Neighbouring panels that one task takes, so that narrow ones share what they read of the input.
  size_t set_count() const { return sets_.size(); }
  std::span<const Panel> Set(size_t index) const {
    return panels().subspan(sets_[index].first, sets_[index].count);
  }
  const Partition& chunks() const { return chunks_; }
  size_t taps() const { return matrix_.taps; }
  size_t depth() const { return matrix_.depth * merged_groups_; }
  size_t lanes() const { return WidthOf(panels_); }
  uint64_t floats() const { return uint64_t{lanes()} * depth() * taps(); }
  // All that the packed form depends on, for a Packer.
  Ints Format(int64_t layout) const;

  size_t OffsetOf(const Panel& panel, size_t first_depth) const {
    return (panel.first_lane * depth() + first_depth * panel.width) * taps();
  }
  // Writes one panel to its place in `packed`.
  void Pack(const float* weights, const Panel& panel, float* packed) const;
  // Writes [tap][depth][channel] for some of the depth.
  void PackChunk(const float* weights, const Panel& panel, Part depth, float* chunk) const;

 private:
  WeightMatrix matrix_;
  TileShape tile_ = ChosenTileShape();
  size_t merged_groups_ = 1;
  Partition chunks_;
  std::vector<Panel> panels_;
  Partition sets_;
};

}  // namespace shapewright::cpu
