#include "kernels/cpu/cpu_backend.h"

#include <algorithm>
#include <string_view>

#include "kernels/cpu/kernels.h"
#include "kernels/reference/reference_backend.h"

namespace shapewright {
namespace cpu {
namespace {

bool IsFilledFloat32(const Operand& operand) {
  return operand.dtype == DType::kFloat32 && operand.size() > 0;
}

std::unique_ptr<Kernel> PrepareConvolution(const Step& step, Resources resources) {
  if (auto kernel = PrepareDepthwise(step, resources)) return kernel;
  if (auto kernel = PrepareWinograd(step, resources)) return kernel;
  return PrepareDirectConvolution(step, resources);
}

std::unique_ptr<Kernel> PrepareTuned(const Step& step, Resources resources) {
  if (!IsFilledFloat32(step.output) || !std::ranges::all_of(step.inputs, IsFilledFloat32)) {
    return nullptr;
  }
  const Primitive& primitive = step.primitive;
  if (Is<prim::Convolution>(primitive)) return PrepareConvolution(step, resources);
  if (Is<prim::Pool>(primitive)) return PreparePool(step, resources);
  if (Is<prim::MatMul>(primitive)) return PrepareMatMul(step, resources);
  if (Is<prim::Recurrence>(primitive)) return PrepareRecurrence(step, resources);
  if (Is<prim::Map>(primitive)) return PrepareMap(step, resources);
  if (Is<prim::Copy>(primitive)) return PrepareCopy(step, resources);
  if (Is<prim::Reduce, prim::Softmax, prim::Normalize>(primitive)) {
    return PrepareAlongAxis(step, resources);
  }
  return nullptr;
}

class CpuBackend final : public Backend {
 public:
  explicit CpuBackend(int threads) : pool_(threads > 0 ? threads : UsableProcessors()) {}

  std::string_view name() const override { return "cpu"; }

  std::unique_ptr<Kernel> Prepare(const Step& step, Packer& packer) override {
    if (auto kernel = PrepareTuned(step, {pool_, packer})) return kernel;
    return MakeReferenceKernel(step);
  }

 private:
  ThreadPool pool_;
};

}  // namespace
}  // namespace cpu

std::shared_ptr<Backend> MakeCpuBackend(int threads) {
  return std::make_shared<cpu::CpuBackend>(threads);
}

}  // namespace shapewright
