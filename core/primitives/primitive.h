#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <string_view>
#include <variant>
#include <vector>

#include "core/dims/dim.h"
#include "core/dims/small_vector.h"
#include "core/graph/dtype.h"
#include "core/graph/tensor.h"
#include "core/primitives/modes.h"
#include "core/primitives/scalar_op.h"

// The closed set of things that a program can do, as plain data. Each primitive has one result,
// whose shape and dtype its Instruction holds. Every one accepts empty axes.
namespace shapewright {

// One spatial axis of a sliding window.
struct WindowAxis {
  Dim size = 1;
  int64_t stride = 1;
  int64_t dilation = 1;
  Dim pad_before = 0;
  Dim pad_after = 0;
};
using Window = SmallVector<WindowAxis, 2>;

// What a convolution or a matmul does to its sums: activation(sums + bias + residual). Its inputs
// follow the primitive's own two. A channel is axis 1 of a convolution and a column of a matmul.
struct Epilogue {
  enum class Activation : uint8_t { kNone, kClip, kLeaky };

  // Positions among the inputs, or 0 where there is none.
  uint8_t bias = 0;      // (channels,)
  uint8_t residual = 0;  // Of the result's shape.
  uint8_t slopes = 0;    // (channels,), with kLeaky.
  Activation activation = Activation::kNone;
  double low = -std::numeric_limits<double>::infinity();  // With kClip; ReLU has a `low` of 0.
  double high = std::numeric_limits<double>::infinity();
};

// One line of a Map's formula.
struct MapTerm {
  enum class Kind : uint8_t { kInput, kNumber, kApply };

  Kind kind = Kind::kApply;
  ScalarOp op = ScalarOp::kAdd;
  // For kApply, earlier terms. For kInput, the first is a position among the inputs.
  std::array<uint8_t, 3> operands{};
  Scalar number{};
};
inline constexpr int kMaxTerms = 32;
inline constexpr int kMaxMapInputs = 8;

namespace prim {

// Sources, which have no inputs.

// Supplied by the caller. `id` is the variable's ValueId in the graph.
struct Variable {
  uint32_t id = 0;
  bool is_constant = false;  // A weight, from which a plan may work things out ahead.
};
struct Literal {
  Tensor tensor;
};
// Sizes as int64 elements.
struct Sizes {
  Dims dims;
};

// Rearrangements, which a plan turns into strides and copies.

struct Reshape {};
struct Broadcast {};  // By NumPy's rule.
struct Transpose {
  Ints order;  // Axis i of the result is axis order[i] of the input.
};
// Element i along `axis` is the input's element begin + i * step.
struct Slice {
  int axis = 0;
  Dim begin = 0;
  int64_t step = 1;
};
struct Concat {
  int axis = 0;
};

// Computations, which a back end runs.

// Converts to the result's dtype, if that differs. Floats truncate towards zero and then wrap.
struct Copy {};
// A formula of inputs that broadcast to the result's shape. The result is the last term.
struct Map {
  std::vector<MapTerm> terms;
};
// 0, 1, 2, ... as an int64 vector.
struct Iota {};
// Leaves the axis with a dim of 1.
struct Reduce {
  int axis = 0;
  ReduceOp op = ReduceOp::kSum;
};
// Running sums, each including its own element.
struct CumulativeSum {
  int axis = 0;
};
struct Softmax {
  int axis = 0;
  bool log = false;
};
// (x - mean) / sqrt(variance + epsilon), with the biased variance.
struct Normalize {
  int axis = 0;
  double epsilon = 0;
};
// The int64 positions that would sort the axis. Ties keep their order, and NaN is the greatest.
// A result that is shorter than the axis holds the first of them.
struct ArgSort {
  int axis = 0;
  bool descending = false;
};
struct Resize {
  int axis = 0;
  ResizeMode mode = ResizeMode::kNearest;
};
// NumPy's take_along_axis of data by int64 indices. Both have the result's rank and broadcast to it
// on the other axes. Along an empty axis it gives zeros.
struct Gather {
  int axis = 0;
  IndexMode mode = IndexMode::kClip;
};
// Of data (outer, n, inner), and int64 indices and updates (outer, count, inner): the data with the
// updates made in their order. A negative index counts from the end; one out of range is dropped.
struct Scatter {
  ScatterOp op = ScatterOp::kReplace;
};
// (..., rows, depth) by (..., depth, columns). Both have the result's rank, and the leading axes
// broadcast.
struct MatMul {
  Epilogue epilogue{};
};
// Data (batch, channels, ...) by weight (filters, channels / groups, ...). Transposed, the weight
// is (channels, filters / groups, ...), input i adds to result i * stride + k * dilation -
// pad_before, and a negative `pad_after` lengthens the result.
struct Convolution {
  Window window;
  int64_t groups = 1;
  bool transposed = false;
  Epilogue epilogue{};
};
// Of (batch, channels, ...). Windows may overhang the padding. One that meets no element gives the
// lowest finite number for kMax and 0 otherwise.
struct Pool {
  Window window;
  PoolOp op = PoolOp::kMax;
};
// One direction of one recurrent layer. The inputs are each step's share of the gates (steps,
// batch, gates * units), the recurrent weight (gates * units, width) and bias (gates * units,) and
// the first hidden state (batch, width); for an LSTM also the first cell state (batch, units) and,
// optionally, a projection (width, units). Without that, width is units. The result is the hidden
// state after each step, (steps, batch, width), with an LSTM's cell state joined on the last axis.
struct Recurrence {
  Cell cell = Cell::kLstm;
};
// Greedy suppression in lists of boxes (lists, count, 6): four corners, a class, and whether the
// box takes part. The result (lists, count) is 1 for one that takes part, unless its intersection
// over union with an earlier box of its class that is kept is above `threshold`.
struct Suppress {
  double threshold = 0;
  double margin = 0;  // Added to each side's length: 1 where corners are pixels.
};
// Of images (images, height, width, channels) and regions (regions, 5): an image, a top, a left, a
// height and a width. The result is (regions, channels), and 0 where a region meets no pixel.
struct PoolRegions {
  RegionOp op = RegionOp::kMax;
  int64_t samples = 0;  // Points along each side to interpolate at; with 0, its length rounded up.
};
// What has to be done step by step, in float64. One or two inputs (items, rows, columns) give a
// result (items, numbers), which holds the parts that RoutineOp lists, end to end.
struct Routine {
  RoutineOp op = RoutineOp::kSolve;
};
// `stream` sets the draws of one primitive apart from the others'.
struct Random {
  Distribution distribution = Distribution::kUniform;
  uint32_t stream = 0;
};
// Draws int64 classes (rows, draws) in proportion to weights (rows, classes).
struct Categorical {
  uint32_t stream = 0;
};

}  // namespace prim

using Primitive =
    std::variant<prim::Variable, prim::Literal, prim::Sizes, prim::Reshape, prim::Broadcast,
                 prim::Transpose, prim::Slice, prim::Concat, prim::Copy, prim::Map, prim::Iota,
                 prim::Reduce, prim::CumulativeSum, prim::Softmax, prim::Normalize, prim::ArgSort,
                 prim::Resize, prim::Gather, prim::Scatter, prim::MatMul, prim::Convolution,
                 prim::Pool, prim::Recurrence, prim::Suppress, prim::PoolRegions, prim::Routine,
                 prim::Random, prim::Categorical>;

// Such as "convolution".
std::string_view NameOf(const Primitive& primitive);

// Whether the primitive is one of `Kinds`.
template <class... Kinds>
bool Is(const Primitive& primitive) {
  return (std::holds_alternative<Kinds>(primitive) || ...);
}

bool IsSource(const Primitive& primitive);
bool IsRearrangement(const Primitive& primitive);

int GateCount(Cell cell);

// The dtype that arithmetic on this one is done in: float32, float64, int64 or uint64.
DType WidenedType(DType dtype);

}  // namespace shapewright
