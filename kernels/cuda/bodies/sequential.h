#pragma once

#include <cstdint>

#include "kernels/scalar/routines.h"
#include "kernels/scalar/scatter.h"

namespace shapewright::cuda {

// A thread makes the updates of one line in their order, so that every run gives the same result.
template <class T>
struct ScatterLines {
  SHAPEWRIGHT_HOST_DEVICE void operator()(int64_t line) const {
    for (int64_t update = 0; update < updates.count; ++update)
      updates.Apply(line / updates.width, update, line % updates.width, output);
  }

  scalar::Updates<T> updates;
  T* output;
};

struct RunRoutine {
  SHAPEWRIGHT_HOST_DEVICE void operator()(int64_t item) const {
    items.Run(item, first, second, output, scratch + item * items.ScratchCount());
  }

  scalar::RoutineItems items;
  const double* first;
  const double* second;
  double* output;
  double* scratch;
};

}  // namespace shapewright::cuda
