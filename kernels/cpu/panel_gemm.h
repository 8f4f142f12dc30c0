#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include "kernels/cpu/operands.h"
#include "kernels/cpu/panels.h"
#include "kernels/cpu/partition.h"
#include "kernels/cpu/thread_pool.h"
#include "kernels/cpu/window_boxes.h"

namespace shapewright::cpu {

// Pixels times packed weights: the body of a convolution, a matmul and a recurrent layer. A task is
// a block of pixels by a set of panels.
class PanelGemm {
 public:
  // The caller shares out the tasks of `repeats` such products at once.
  PanelGemm(WindowBoxes boxes, const WeightMatrix& matrix, ThreadPool& pool, ScratchLayout& scratch,
            size_t repeats = 1);

  const PanelLayout& layout() const { return layout_; }
  // The step's input in that layout, or its `matrices` one after another. The result refers to this
  // object, which must then stay where it is.
  PackedInput PackWeights(const Step& step, int input, Packer& packer, ScratchLayout& scratch,
                          const PixelGrid& matrices = {}) const;

  struct Operands {
    const float* input;
    const float* weights;
    TileEpilogue epilogue;
  };
  void Run(const Operands& operands, const Arguments& arguments) const {
    RunEach([&](size_t) { return operands; }, arguments);
  }
  template <class OperandsOf>
  void RunEach(const OperandsOf& operands_of, const Arguments& arguments) const {
    const size_t tasks = blocks_.size() * layout_.set_count();
    pool_.ForEach(repeats_ * tasks, threads_, [&](size_t task, size_t thread) {
      RunTask(operands_of(task / tasks), task % tasks, sums_.In(arguments, thread));
    });
  }

 private:
  void RunTask(const Operands& operands, size_t task, float* sums) const;
  void RunPanel(const Operands& operands, const WindowBoxes::Block& block, size_t tiles,
                const Panel& panel, float* sums) const;

  WindowBoxes boxes_;
  PanelLayout layout_;
  ThreadPool& pool_;
  size_t repeats_;
  size_t threads_;
  Partition blocks_;
  bool splits_by_panel_;
  ScratchSlots sums_;
};

// Of `floats` packed weights, those from `next` on. After the last come the first again.
inline std::span<const std::byte> Upcoming(const float* weights, size_t floats, size_t next) {
  return std::as_bytes(std::span(weights, floats).subspan(next < floats ? next : 0));
}

// The step of PanelProduct's prefetch that gets through a chunk like the one in use in `tiles`.
inline size_t PrefetchStep(const Panel& panel, size_t tiles) {
  return std::min(kCacheLineFloats * sizeof(float), DivideUp(panel.width * sizeof(float), tiles));
}

}  // namespace shapewright::cpu
