#pragma once

#include <cstdint>
#include <vector>

#include "core/dims/dim.h"
#include "core/graph/dtype.h"
#include "core/graph/graph.h"
#include "core/primitives/primitive.h"

namespace shapewright {

using BufferId = uint32_t;

// A strided view of a buffer. Kernels get the address of its first element.
struct Operand {
  DType dtype = DType::kFloat32;
  Ints shape{};
  Ints strides{};  // In elements. An input's may be zero or negative.
  BufferId buffer = 0;
  int64_t offset = 0;        // In elements.
  bool is_constant = false;  // The same on every forward, so it may be packed.

  int64_t size() const;
};

// One call of a kernel. The output is not empty and overlaps no input. But for the data of Copy and
// Gather, dtypes are float32, float64, int64 or uint64. "Dense" is row-major with no gaps, and the
// stride of an axis with a dim of 1 means nothing. By primitive, the operands are:
//
// Copy, Map     Inputs have the output's shape, of rank 1 or more, with any strides. Axes are
//               merged where they can be, and ordered by the output's strides, least last.
// Reduce, CumulativeSum, Softmax, Normalize, ArgSort, Resize
//               Dense (outer, n, inner), with `axis` 1.
// Gather        Inputs have the output's rank and any strides; indices have the output's shape.
// Scatter       The data is dense; indices and updates have any strides.
// MatMul        Inputs have the output's leading dims and any strides. The output and the residual
//               are dense, but that their rows may be further apart than they are long.
// Convolution, Pool
//               Shapes are (batch, channels, ...), yet data, residual and output lie channels-last:
//               channels are adjacent, and all pixels of all images are one stride apart, which is
//               the last of the strides. It is always set, and may exceed the channel count (for a
//               part of a concatenation). The weight is dense.
// The rest      Dense, as are a bias and slopes.
struct Step {
  Primitive primitive;  // A computation, never a source or a rearrangement.
  std::vector<Operand> inputs{};
  Operand output{};
  NodeId node = 0;
};

}  // namespace shapewright
