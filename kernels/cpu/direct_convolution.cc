#include <utility>
#include <variant>

#include "kernels/cpu/kernels.h"
#include "kernels/cpu/operands.h"
#include "kernels/cpu/panel_gemm.h"
#include "kernels/cpu/window_boxes.h"

namespace shapewright::cpu {
namespace {

class DirectConvolution final : public Kernel {
 public:
  DirectConvolution(const Step& step, WindowBoxes boxes, Resources resources)
      : epilogue_(std::get<prim::Convolution>(step.primitive).epilogue),
        gemm_(std::move(boxes), WeightsOfConvolution(step), resources.pool, scratch_),
        weights_(gemm_.PackWeights(step, 1, resources.packer, scratch_)) {}

  size_t scratch_bytes() const override { return scratch_.bytes(); }

  void Run(const Arguments& arguments) const override {
    gemm_.Run({InputOf(arguments, 0), weights_.Get(arguments), BindEpilogue(epilogue_, arguments)},
              arguments);
  }

 private:
  Epilogue epilogue_;
  ScratchLayout scratch_;
  PanelGemm gemm_;
  PackedInput weights_;
};

}  // namespace

std::unique_ptr<Kernel> PrepareDirectConvolution(const Step& step, Resources resources) {
  return PrepareOverBoxes<DirectConvolution>(step, resources);
}

}  // namespace shapewright::cpu
