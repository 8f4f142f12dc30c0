#include <algorithm>
#include <optional>
#include <variant>

#include "kernels/cpu/denormals.h"
#include "kernels/cpu/kernels.h"
#include "kernels/cpu/operands.h"
#include "kernels/cpu/panel_gemm.h"
#include "kernels/cpu/pixel_grid.h"
#include "kernels/cpu/plane_blocks.h"
#include "kernels/cpu/simd/gemm_tile.h"

namespace shapewright::cpu {
namespace {

// The left operand with its depth contiguous, which takes a copy where it is transposed.
class LeftOperand {
 public:
  LeftOperand(const Operand& given, ScratchLayout& scratch) : given_(given), dense_(given) {
    if (given.shape.back() == 1 || given.strides.back() == 1) return;
    int64_t size = 1;
    for (size_t axis = dense_.shape.size(); axis-- > 0;) {
      if (given.strides[axis] == 0 && axis + 1 < dense_.shape.size()) {
        dense_.shape[axis] = 1;  // It stays a broadcast.
      } else {
        dense_.strides[axis] = size;
        size *= dense_.shape[axis];
      }
    }
    constexpr size_t kBlockElements = 4096;
    blocks_.emplace(dense_, std::span(&given, 1), kBlockElements);
    copy_ = scratch.Reserve(size);
  }

  ptrdiff_t stride(size_t axis) const { return StrideOf(dense_, axis); }

  const float* Get(const Arguments& arguments) const {
    if (!blocks_) return InputOf(arguments, 0);
    CopyBlocks(*blocks_, {0, blocks_->size()}, given_, InputOf(arguments, 0), dense_,
               copy_.In(arguments));
    return copy_.In(arguments);
  }

 private:
  const Operand& given_;
  Operand dense_;
  std::optional<PlaneBlocks> blocks_;
  ScratchSlots copy_;
};

// A matmul as one product for each distinct matrix on the right. Leading axes along which that
// matrix stays the same only add rows.
struct Products {
  Products(const Step& step, const LeftOperand& left)
      : epilogue(std::get<prim::MatMul>(step.primitive).epilogue) {
    const Operand& right = step.inputs[1];
    const size_t last = step.output.shape.size() - 1;
    for (size_t axis = 0; axis < last; ++axis) {
      const size_t count = DimOf(step.output, axis);
      const Pixel distance{left.stride(axis), StrideOf(step.output, axis),
                           epilogue.residual ? StrideOf(step.inputs[epilogue.residual], axis) : 0};
      if (axis + 1 == last || right.strides[axis] == 0) {
        rows.AddAxis(count, distance);
      } else {
        origins.AddAxis(count, distance);
        matrices.AddAxis(count, {StrideOf(right, axis), 0, 0});
      }
    }
    matrix = {.channels = DimOf(right, last),
              .depth = DimOf(right, last - 1),
              .channel_stride = StrideOf(right, last),
              .depth_stride = StrideOf(right, last - 1)};
  }

  Epilogue epilogue;
  WeightMatrix matrix;
  PixelGrid rows;      // Of one product.
  PixelGrid origins;   // Where each product's rows start.
  PixelGrid matrices;  // Where its matrix starts, as `input`.
};

// For so few rows that each weight is used about once.
class UnpackedMatMul final : public Kernel {
 public:
  UnpackedMatMul(const Step& step, ThreadPool& pool)
      : left_(step.inputs[0], scratch_), products_(step, left_), pool_(pool) {
    constexpr size_t kWeightsPerTask = size_t{1} << 15;
    constexpr double kWeightsPerCycle = 4;
    const WeightMatrix& matrix = products_.matrix;
    threads_ = pool.ThreadsFor(static_cast<double>(products_.matrices.size()) * matrix.channels *
                               matrix.depth / kWeightsPerCycle);
    channels_ =
        Partition::AtMost(matrix.channels, kWeightsPerTask / matrix.depth, kCacheLineFloats);
  }

  size_t scratch_bytes() const override { return scratch_.bytes(); }

  void Run(const Arguments& arguments) const override {
    const float* const left = left_.Get(arguments);
    const TileEpilogue epilogue = BindEpilogue(products_.epilogue, arguments);
    pool_.ForEach(products_.matrices.size() * channels_.size(), threads_, [&](size_t task, size_t) {
      const DenormalsAsZero mode;
      const size_t product = task / channels_.size();
      const Part channels = channels_[task % channels_.size()];
      for (size_t row = 0; row < products_.rows.size(); ++row) {
        const Pixel pixel = products_.origins[product] + products_.rows[row];
        MultiplyRows({left + pixel.input, pixel, products_.matrix.depth,
                      InputOf(arguments, 1) + products_.matrices[product].input,
                      products_.matrix.channel_stride, channels.first, channels.count, &epilogue});
      }
    });
  }

 private:
  ScratchLayout scratch_;
  LeftOperand left_;
  Products products_;
  ThreadPool& pool_;
  size_t threads_;
  Partition channels_;
};

class PackedMatMul final : public Kernel {
 public:
  PackedMatMul(const Step& step, Resources resources)
      : left_(step.inputs[0], scratch_),
        products_(step, left_),
        gemm_(WindowBoxes(products_.rows), products_.matrix, resources.pool, scratch_,
              products_.matrices.size()),
        weights_(gemm_.PackWeights(step, 1, resources.packer, scratch_, products_.matrices)) {}

  size_t scratch_bytes() const override { return scratch_.bytes(); }

  void Run(const Arguments& arguments) const override {
    const PanelGemm::Operands first{left_.Get(arguments), weights_.Get(arguments),
                                    BindEpilogue(products_.epilogue, arguments)};
    gemm_.RunEach(
        [&](size_t product) {
          const Pixel origin = products_.origins[product];
          PanelGemm::Operands operands = first;
          operands.input += origin.input;
          operands.weights += product * gemm_.layout().floats();
          operands.epilogue.output += origin.output;
          operands.epilogue.residual += origin.residual;
          return operands;
        },
        arguments);
  }

 private:
  ScratchLayout scratch_;
  LeftOperand left_;
  Products products_;
  PanelGemm gemm_;
  PackedInput weights_;
};

}  // namespace

std::unique_ptr<Kernel> PrepareMatMul(const Step& step, Resources resources) {
  ScratchLayout unused;
  const Products products(step, LeftOperand(step.inputs[0], unused));
  const WeightMatrix& matrix = products.matrix;
  // Over a short depth, adding up each vector's lanes would take longer than the products.
  const bool is_deep = matrix.depth >= (step.inputs[1].is_constant ? 256 : 16);
  if (matrix.depth_stride == 1 && is_deep && (products.rows.size() <= 3 || matrix.channels == 1)) {
    return std::make_unique<UnpackedMatMul>(step, resources.pool);
  }
  return std::make_unique<PackedMatMul>(step, resources);
}

}  // namespace shapewright::cpu
