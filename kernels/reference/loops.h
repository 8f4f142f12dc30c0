#pragma once

#include <cstddef>

#include "core/plan/step.h"
#include "core/primitives/primitive.h"
#include "core/runtime/backend.h"

// One function for each computation. Long sums are taken in float64, so that the yardstick is more
// exact than what it measures.
namespace shapewright::reference {

struct Call {
  const Step& step;
  const Arguments& arguments;

  template <class T>
  const T* Input(size_t position) const {
    return static_cast<const T*>(arguments.inputs[position]);
  }
  template <class T>
  T* Output() const {
    return static_cast<T*>(arguments.output);
  }
  template <class T>
  T* Scratch() const {
    return reinterpret_cast<T*>(arguments.scratch);
  }
};

// elementwise.cc
void Run(const prim::Copy& copy, const Call& call);
void Run(const prim::Map& map, const Call& call);
void Run(const prim::Iota& iota, const Call& call);
void Run(const prim::Gather& gather, const Call& call);
size_t ScratchBytes(const prim::Map& map, const Step& step);

// along_axis.cc
void Run(const prim::Reduce& reduce, const Call& call);
void Run(const prim::CumulativeSum& sum, const Call& call);
void Run(const prim::Softmax& softmax, const Call& call);
void Run(const prim::Normalize& normalize, const Call& call);
void Run(const prim::ArgSort& sort, const Call& call);
void Run(const prim::Resize& resize, const Call& call);
size_t ScratchBytes(const prim::ArgSort& sort, const Step& step);
size_t ScratchBytes(const prim::Resize& resize, const Step& step);

// layers.cc
void Run(const prim::MatMul& matmul, const Call& call);
void Run(const prim::Convolution& convolution, const Call& call);
void Run(const prim::Pool& pool, const Call& call);
size_t ScratchBytes(const prim::MatMul& matmul, const Step& step);
size_t ScratchBytes(const prim::Convolution& convolution, const Step& step);
size_t ScratchBytes(const prim::Pool& pool, const Step& step);

// recurrence.cc
void Run(const prim::Recurrence& recurrence, const Call& call);
size_t ScratchBytes(const prim::Recurrence& recurrence, const Step& step);

// boxes.cc
void Run(const prim::Suppress& suppress, const Call& call);
void Run(const prim::PoolRegions& pool, const Call& call);

// sequential.cc
void Run(const prim::Scatter& scatter, const Call& call);
void Run(const prim::Routine& routine, const Call& call);
size_t ScratchBytes(const prim::Routine& routine, const Step& step);

// random.cc
void Run(const prim::Random& random, const Call& call);
void Run(const prim::Categorical& categorical, const Call& call);
size_t ScratchBytes(const prim::Categorical& categorical, const Step& step);

}  // namespace shapewright::reference
