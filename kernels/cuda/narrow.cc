#include "kernels/cuda/narrow.h"

#include <ranges>
#include <utility>
#include <vector>

#include "core/plan/views.h"

namespace shapewright::cuda {
namespace {

bool IsProduct(const Step& step) {
  return Is<prim::Convolution, prim::MatMul>(step.primitive) &&
         step.output.dtype == DType::kFloat32;
}

// Whether its results are no more exact than its input, or need be no more exact than its output.
bool OnlyPassesOn(const Step& step) { return Is<prim::Pool, prim::Copy>(step.primitive); }

// The buffers that lose nothing more by being narrow: those that only products write, or that only
// products read. So indices and other exact numbers, which MXNet keeps in float32, stay as they
// are.
std::vector<bool> FindNarrowBuffers(const Plan& plan) {
  const size_t count = plan.buffers.size();
  std::vector<bool> may_be(count);
  for (size_t id = 0; id < count; ++id) may_be[id] = plan.buffers[id].kind == Buffer::Kind::kArena;
  for (const Step& step : plan.steps) {
    const bool adapts = IsProduct(step) || OnlyPassesOn(step) || Is<prim::Map>(step.primitive);
    const auto see = [&](const Operand& operand) {
      if (!adapts || operand.dtype != DType::kFloat32) may_be[operand.buffer] = false;
    };
    see(step.output);
    for (const Operand& input : step.inputs) see(input);
  }
  std::vector<bool> from_products = may_be;
  for (const Step& step : plan.steps) {
    if (IsProduct(step) || (OnlyPassesOn(step) && from_products[step.inputs[0].buffer])) continue;
    from_products[step.output.buffer] = false;
  }
  std::vector<bool> narrow = may_be;
  for (const Step& step : std::views::reverse(plan.steps)) {
    if (IsProduct(step) || (OnlyPassesOn(step) && narrow[step.output.buffer])) continue;
    for (const Operand& input : step.inputs) narrow[input.buffer] = false;
  }
  for (size_t id = 0; id < count; ++id) narrow[id] = narrow[id] || from_products[id];
  return narrow;
}

class Narrower {
 public:
  Narrower(Plan& plan, DType dtype) : plan_(plan), dtype_(dtype) {}

  void Run() {
    const std::vector<bool> narrow = FindNarrowBuffers(plan_);
    for (size_t id = 0; id < narrow.size(); ++id) plan_.buffers[id].bytes /= narrow[id] ? 2 : 1;
    for (Step& step : std::exchange(plan_.steps, {})) {
      const bool is_product = IsProduct(step);
      if (narrow[step.output.buffer]) step.output.dtype = dtype_;
      for (Operand& input : step.inputs) input.dtype = narrow[input.buffer] ? dtype_ : input.dtype;
      node_ = step.node;
      if (Is<prim::Pool>(step.primitive)) {
        const DType dtype = step.inputs[0].dtype;
        AddLayer(std::move(step), dtype);
      } else if (is_product && Is<prim::Convolution>(step.primitive)) {
        AddLayer(std::move(step), dtype_);
      } else {
        if (is_product) ConvertFactors(step);
        plan_.steps.push_back(std::move(step));
      }
    }
  }

 private:
  // New memory for the view's elements, in `order`.
  Operand Twin(const Operand& view, DType dtype, const Ints& order, bool is_constant) {
    Operand twin = {dtype,
                    view.shape,
                    DenseStrides(view.shape, order),
                    static_cast<BufferId>(plan_.buffers.size()),
                    0,
                    is_constant};
    plan_.buffers.push_back({.kind = is_constant ? Buffer::Kind::kFolded : Buffer::Kind::kArena,
                             .bytes = ByteSize(dtype, view.shape)});
    return twin;
  }

  void AddCopy(const Operand& from, const Operand& to) {
    if (to.size() == 0) return;
    std::vector<Step>& steps = to.is_constant ? plan_.constant_steps : plan_.steps;
    MergeAxes(steps.emplace_back(Step{prim::Copy{}, {from}, to, node_}));
  }

  void Convert(Operand& input, DType dtype, const Ints& order) {
    if (input.dtype == dtype) return;
    const Operand twin = Twin(input, dtype, order, input.is_constant);
    AddCopy(input, twin);
    input = twin;
  }

  // A matrix product may give float32, and then its epilogue's operands are float32 as well.
  void ConvertFactors(Step& step) {
    for (size_t i = 0; i < step.inputs.size(); ++i) {
      Operand& input = step.inputs[i];
      const Ints shape = input.shape;
      if (i >= 2) {
        Convert(input, step.output.dtype, RowMajorOrder(shape.size()));
      } else if (input.dtype != dtype_) {
        for (size_t axis = 0; axis < shape.size(); ++axis) {
          if (input.strides[axis] == 0 && input.size() > 0) input.shape[axis] = 1;
        }
        Convert(input, dtype_, OrderOf(input));
        input = Broadcasted(input, shape);
      }
    }
  }

  // All operands of a convolution or a pool have one dtype.
  void AddLayer(Step&& step, DType dtype) {
    const size_t rank = step.output.shape.size();
    const Ints channels_last = OrderEndingIn(1, rank);
    for (size_t i = 0; i < step.inputs.size(); ++i) {
      const size_t own_rank = step.inputs[i].shape.size();
      Convert(step.inputs[i], dtype,
              i != 1 && own_rank == rank ? channels_last : RowMajorOrder(own_rank));
    }
    const Operand output = step.output;
    if (output.dtype != dtype) step.output = Twin(output, dtype, channels_last, false);
    const Operand written = plan_.steps.emplace_back(std::move(step)).output;
    if (output.dtype != dtype) AddCopy(written, output);
  }

  Plan& plan_;
  DType dtype_;
  NodeId node_ = 0;
};

}  // namespace

void NarrowProducts(Plan& plan, DType dtype) { Narrower(plan, dtype).Run(); }

}  // namespace shapewright::cuda
