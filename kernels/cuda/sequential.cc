#include "kernels/cuda/elementwise.h"
#include "kernels/cuda/ways.h"

namespace shapewright::cuda {

Ways WaysOf(const prim::Scatter& scatter, const Step& step, const Target&) {
  return {Always("plain", [scatter, &step](Recipe& recipe) {
    const View output = recipe.Output();
    AddCopy(recipe, recipe.Input(0), output);
    WithWidenedType(output.dtype, [&]<class T>(T) {
      const auto body = [form = scalar::Updates<T>::Of(scatter.op, step, nullptr, nullptr),
                         indices = recipe.Input(1).place, values = recipe.Input(2).place,
                         result = output.place](const Addresses& at) {
        ScatterLines<T> lines = {form, at(result)};
        lines.updates.indices = at(indices);
        lines.updates.values = at(values);
        return lines;
      };
      recipe.Launch(output.shape[0] * output.shape[2], body);
    });
  })};
}

Ways WaysOf(const prim::Routine& routine, const Step& step, const Target&) {
  return {Always("plain", [routine, &step](Recipe& recipe) {
    const auto items = scalar::RoutineItems::Of(routine.op, step);
    const int64_t count = step.output.shape[0];
    const Place first = recipe.Input(0).place;
    const Place second = recipe.Input(static_cast<int>(step.inputs.size()) - 1).place;
    const Place output = recipe.Output().place;
    const Place scratch = recipe.Scratch(count * items.ScratchCount() * int64_t{sizeof(double)});
    recipe.Launch(count, [=](const Addresses& at) {
      return RunRoutine{items, at(first), at(second), at(output), at(scratch)};
    });
  })};
}

}  // namespace shapewright::cuda
