#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "core/plan/step.h"
#include "kernels/cpu/kernels.h"
#include "kernels/cpu/partition.h"
#include "kernels/cpu/pixel_grid.h"
#include "kernels/cpu/simd/tile.h"

namespace shapewright::cpu {

// Output pixels at which the same taps of a window meet the input.
struct Box {
  PixelGrid grid;
  std::vector<TapRun> taps;  // Single taps, until JoinAdjacentTaps.
  float padded_taps = 1;     // How many taps meet the input or its padding.
};

// The output of a sliding window, cut into boxes: the interior, each edge, each corner and, for a
// transposed convolution, each phase of the stride. Within a box a kernel tests no bounds, so it
// needs no padded copy of the input and never multiplies by padding.
class WindowBoxes {
 public:
  static constexpr size_t kMaxBlock = 96;  // A multiple of the rows of every tile.

  // Of a convolution or a pooling. Nothing where the lists of taps would take too much memory,
  // which needs a padded window of thousands of taps.
  static std::optional<WindowBoxes> Of(const Step& step);
  // A window of one tap, as the rows of a matrix product have.
  explicit WindowBoxes(const PixelGrid& grid);

  // For a kernel that reads `channels` floats at each tap.
  void JoinAdjacentTaps(size_t channels);

  // The pixels are counted box after box.
  size_t pixel_count() const { return ends_.back(); }
  // Of one pixel and one tap, over the whole output.
  double meetings() const { return meetings_; }

  // Up to kMaxBlock pixels, in segments of one box each.
  struct Block {
    struct Segment {
      const Box* box;
      size_t first;
      size_t count;
    };

    std::span<const Segment> segments() const { return {segment_storage, segment_count}; }

    Pixel pixels[kMaxBlock];
    Segment segment_storage[kMaxBlock];
    size_t segment_count;
  };
  void List(Part pixels, Block& block) const;

 private:
  WindowBoxes() = default;
  void Add(Box box);

  std::vector<Box> boxes_;
  std::vector<size_t> ends_;
  double meetings_ = 0;
};

// A kernel that is built from the step's boxes, or null where there are none.
template <class WindowKernel>
std::unique_ptr<Kernel> PrepareOverBoxes(const Step& step, Resources resources) {
  std::optional<WindowBoxes> boxes = WindowBoxes::Of(step);
  if (!boxes) return nullptr;
  return std::make_unique<WindowKernel>(step, std::move(*boxes), resources);
}

// The distance from one pixel to the next in each operand of a convolution or a pooling.
Pixel PixelStep(const Step& step);

}  // namespace shapewright::cpu
