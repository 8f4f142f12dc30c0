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
    const size_t lines_per_task = kElementsPerTask / length_;
    lines_ = inner_ > 1 ? Partition::AtMost(inner_, lines_per_task, kCacheLineFloats)
                        : Partition::AtMost(outer_, lines_per_task);
    transposes_ = inner_ == 1 && length_ < 2 * lanes && outer_ >= lanes;
    if (transposes_) turned_ = scratch_.Reserve(lines_.largest() * length_, 2 * threads_);
  }

  size_t scratch_bytes() const override { return scratch_.bytes(); }

  void Run(const Arguments& arguments) const override {
    const size_t slabs = inner_ > 1 ? outer_ : 1;
    pool_.ForEach(slabs * lines_.size(), threads_, [&](size_t task, size_t thread) {
      const Part part = lines_[task % lines_.size()];
      const size_t outer = inner_ > 1 ? task / lines_.size() : part.first;
      const size_t inner = inner_ > 1 ? part.first : 0;
      const Lines lines{op_,
                        InputOf(arguments, 0) + outer * length_ * inner_ + inner,
                        OutputOf(arguments) + outer * output_length_ * inner_ + inner,
                        part.count,
                        length_,
                        inner_,
                        epsilon_};
      if (transposes_) {
        ApplySideBySide(lines, turned_.In(arguments, 2 * thread),
                        turned_.In(arguments, 2 * thread + 1));
      } else {
        ApplyToLines(lines);
      }
    });
  }

 private:
  // Short lines, such as two classes at each pixel, would leave most lanes idle.
  void ApplySideBySide(const Lines& lines, float* input, float* output) const {
    const auto count = static_cast<ptrdiff_t>(lines.count);
    CopyPlane({lines.input, 1, static_cast<ptrdiff_t>(length_)}, {input, count, 1}, length_,
              lines.count);
    ApplyToLines({op_, input, output, lines.count, length_, lines.count, epsilon_});
    CopyPlane({output, 1, count}, {lines.output, static_cast<ptrdiff_t>(output_length_), 1},
              lines.count, output_length_);
  }

  LineOp op_;
  size_t outer_;
  size_t length_;
  size_t inner_;
  size_t output_length_;
  float epsilon_ = 0;
  ThreadPool& pool_;
  size_t threads_;
  Partition lines_;  // Of the inner axis where there is one, and else of the outer.
  bool transposes_;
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
