// Reductions, softmax and normalisation of (outer, length, inner).

#include <optional>
#include <variant>

#include "kernels/cpu/kernels.h"
#include "kernels/cpu/operands.h"
#include "kernels/cpu/partition.h"
#include "kernels/cpu/simd/gemm_tile.h"
#include "kernels/cpu/simd/lines.h"
#include "kernels/cpu/simd/plane_copy.h"

namespace shapewright::cpu {
namespace {

constexpr size_t kElementsPerTask = 4096;

std::optional<LineOp> LineOpOf(const Primitive& primitive) {
  if (Is<prim::Normalize>(primitive)) return LineOp::kNormalize;
  if (const auto* softmax = std::get_if<prim::Softmax>(&primitive)) {
    return softmax->log ? LineOp::kLogSoftmax : LineOp::kSoftmax;
  }
  switch (std::get<prim::Reduce>(primitive).op) {
    case ReduceOp::kSum:
      return LineOp::kSum;
    case ReduceOp::kMax:
      return LineOp::kMax;
    case ReduceOp::kMin:
      return LineOp::kMin;
    default:
      return std::nullopt;
  }
}

class AlongAxis final : public Kernel {
 public:
  AlongAxis(const Step& step, LineOp op, ThreadPool& pool)
      : op_(op),
        outer_(DimOf(step.inputs[0], 0)),
        length_(DimOf(step.inputs[0], 1)),
        inner_(DimOf(step.inputs[0], 2)),
        output_length_(DimOf(step.output, 1)),
        pool_(pool) {
    if (const auto* normalize = std::get_if<prim::Normalize>(&step.primitive)) {
      epsilon_ = static_cast<float>(normalize->epsilon);
    }
    const size_t lanes = ChosenTileShape().lanes;
    const auto vectors = static_cast<double>(step.inputs[0].size()) / static_cast<double>(lanes);
    threads_ = pool.ThreadsFor(vectors * (Reduces(op) ? 2 : 16));
    const size_t slab = length_ * inner_;
    const size_t used_lanes = inner_ > 1 ? inner_ : length_ / 2;
    turns_ = used_lanes < lanes && slab * lanes <= kElementsPerTask && outer_ >= lanes;
    slabs_ = Partition::AtMost(outer_, kElementsPerTask / slab, turns_ ? lanes : 1);
    columns_ = Partition::AtMost(inner_, kElementsPerTask / length_, kCacheLineFloats);
    if (turns_) turned_ = scratch_.Reserve(slabs_.largest() * slab, 2 * threads_);
  }

  size_t scratch_bytes() const override { return scratch_.bytes(); }

  void Run(const Arguments& arguments) const override {
    pool_.ForEach(slabs_.size() * columns_.size(), threads_, [&](size_t task, size_t thread) {
      const Part slabs = slabs_[task / columns_.size()];
      const Part columns = columns_[task % columns_.size()];
      const float* input = InputOf(arguments, 0) + slabs.first * length_ * inner_ + columns.first;
      float* output = OutputOf(arguments) + slabs.first * output_length_ * inner_ + columns.first;
      if (turns_) {
        ApplyTurned(input, output, slabs.count, turned_.In(arguments, 2 * thread),
                    turned_.In(arguments, 2 * thread + 1));
      } else if (inner_ == 1) {
        Apply(input, output, slabs.count, 1);
      } else {
        for (size_t slab = 0; slab < slabs.count; ++slab) {
          Apply(input + slab * length_ * inner_, output + slab * output_length_ * inner_,
                columns.count, inner_);
        }
      }
    });
  }

 private:
  void Apply(const float* input, float* output, size_t lines, size_t stride) const {
    ApplyToLines({op_, input, output, lines, length_, stride, epsilon_});
  }

  // Small slabs, such as two classes at each pixel, would leave most lanes idle. Moving the outer
  // axis last puts many lines side by side.
  void ApplyTurned(const float* input, float* output, size_t slabs, float* turned_input,
                   float* turned_output) const {
    TransposeMatrix(input, turned_input, length_ * inner_, slabs);
    Apply(turned_input, turned_output, inner_ * slabs, inner_ * slabs);
    TransposeMatrix(turned_output, output, slabs, output_length_ * inner_);
  }

  LineOp op_;
  size_t outer_;
  size_t length_;
  size_t inner_;
  size_t output_length_;
  float epsilon_ = 0;
  ThreadPool& pool_;
  size_t threads_;
  Partition slabs_;    // Of the outer axis.
  Partition columns_;  // Of the inner axis.
  bool turns_;
  ScratchLayout scratch_;
  ScratchSlots turned_;
};

}  // namespace

std::unique_ptr<Kernel> PrepareAlongAxis(const Step& step, Resources resources) {
  const std::optional<LineOp> op = LineOpOf(step.primitive);
  if (!op) return nullptr;
  return std::make_unique<AlongAxis>(step, *op, resources.pool);
}

}  // namespace shapewright::cpu
