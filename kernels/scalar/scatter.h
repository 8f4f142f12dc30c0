#pragma once

#include <cstdint>

#include "core/primitives/modes.h"
#include "kernels/scalar/host_device.h"
#include "kernels/scalar/maths.h"

namespace shapewright::scalar {

// The updates of one step of prim::Scatter.
template <class T>
struct Updates {
  struct Strides {
    int64_t outer;
    int64_t along;
    int64_t inner;
  };

  // Of a Step, which device code cannot see.
  static Updates Of(ScatterOp op, const auto& step, const int64_t* indices, const T* values) {
    const auto strides_of = [&](int input) {
      const auto& strides = step.inputs[input].strides;
      return Strides{strides[0], strides[1], strides[2]};
    };
    return {op,     step.inputs[1].shape[1], step.output.shape[1], step.output.shape[2], indices,
            values, strides_of(1),           strides_of(2)};
  }

  SHAPEWRIGHT_HOST_DEVICE void Apply(int64_t outer, int64_t update, int64_t inner,
                                     T* output) const {
    const auto offset = [=](Strides by) {
      return outer * by.outer + update * by.along + inner * by.inner;
    };
    const int64_t index = indices[offset(index_strides)];
    if (index < -length || index >= length) return;
    T& target = output[(outer * length + (index < 0 ? index + length : index)) * width + inner];
    const T value = values[offset(value_strides)];
    target = op == ScatterOp::kAdd ? Add(target, value) : value;
  }

  ScatterOp op;
  int64_t count;
  int64_t length;
  int64_t width;
  const int64_t* indices;
  const T* values;
  Strides index_strides;
  Strides value_strides;
};

}  // namespace shapewright::scalar
