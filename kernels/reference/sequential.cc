#include <algorithm>

#include "kernels/reference/loops.h"
#include "kernels/reference/walk.h"
#include "kernels/scalar/routines.h"
#include "kernels/scalar/scatter.h"

namespace shapewright::reference {

void Run(const prim::Scatter& scatter, const Call& call) {
  WithWidenedType(call.step.output.dtype, [&]<class T>(T) {
    std::copy_n(call.Input<T>(0), call.step.output.size(), call.Output<T>());
    const auto updates =
        scalar::Updates<T>::Of(scatter.op, call.step, call.Input<int64_t>(1), call.Input<T>(2));
    for (int64_t outer = 0; outer < call.step.output.shape[0]; ++outer) {
      for (int64_t update = 0; update < updates.count; ++update) {
        for (int64_t inner = 0; inner < updates.width; ++inner)
          updates.Apply(outer, update, inner, call.Output<T>());
      }
    }
  });
}

void Run(const prim::Routine& routine, const Call& call) {
  const auto items = scalar::RoutineItems::Of(routine.op, call.step);
  for (int64_t item = 0; item < call.step.output.shape[0]; ++item) {
    items.Run(item, call.Input<double>(0), call.Input<double>(call.step.inputs.size() - 1),
              call.Output<double>(), call.Scratch<double>());
  }
}

size_t ScratchBytes(const prim::Routine& routine, const Step& step) {
  return scalar::RoutineItems::Of(routine.op, step).ScratchCount() * sizeof(double);
}

}  // namespace shapewright::reference
