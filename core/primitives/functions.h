#pragma once

#include <concepts>
#include <cstdint>
#include <span>

#include "core/dims/dim.h"
#include "core/graph/dtype.h"
#include "core/primitives/builder.h"
#include "core/primitives/primitive.h"
#include "core/primitives/scalar_op.h"

// What a lowering is written with. Operands that do not fit together throw Error. Values that meet
// in one function must have the same dtype, unless it says otherwise.
namespace shapewright {

// ---- Elementwise, with NumPy's broadcasting.

// A value, or a number or a size that takes the dtype of the value it meets.
class ValueOrNumber {
 public:
  // NOLINTBEGIN(google-explicit-constructor): `x * 2` should read as it does in NumPy.
  ValueOrNumber(Value value) : value_(value) {}
  ValueOrNumber(Scalar number) : number_(number) {}
  ValueOrNumber(double number) : number_(number) {}
  template <std::integral Integer>
  ValueOrNumber(Integer number) : number_(number) {}
  ValueOrNumber(Dim size) : number_(size.offset()), size_(size) {}
  // NOLINTEND(google-explicit-constructor)

  Value value() const { return value_; }
  Value ToValue(Builder& builder, DType dtype) const;

 private:
  Value value_;
  Scalar number_;
  Dim size_;
};

Value Apply(ScalarOp op, Value x);
// At least one operand is a value.
Value Apply(ScalarOp op, ValueOrNumber a, ValueOrNumber b);
// The condition may have any dtype. Where neither choice is a value, so does the result.
Value Where(Value condition, ValueOrNumber chosen, ValueOrNumber otherwise);
Value Cast(Value x, DType dtype);

Value operator-(Value x);
Value operator+(Value a, ValueOrNumber b);
Value operator-(Value a, ValueOrNumber b);
Value operator*(Value a, ValueOrNumber b);
Value operator/(Value a, ValueOrNumber b);
Value operator+(Scalar a, Value b);
Value operator-(Scalar a, Value b);
Value operator*(Scalar a, Value b);
Value operator/(Scalar a, Value b);

Value Maximum(ValueOrNumber a, ValueOrNumber b);
Value Minimum(ValueOrNumber a, ValueOrNumber b);
Value Sqrt(Value x);
Value Exp(Value x);
Value Log(Value x);
// These three fuse into a convolution or a matmul before them.
Value Relu(Value x);
Value Clip(Value x, ValueOrNumber low, ValueOrNumber high);
Value Leaky(Value x, ValueOrNumber slope);

// ---- Layout. Most of these cost nothing when the program runs.

// In a Reshape, the one dim that takes whatever the others leave.
inline constexpr Dim kRest = -1;

Value Reshape(Value x, Dims shape);
Value Ravel(Value x);  // To one axis.
Value ExpandDims(Value x, int64_t axis);
// Lines the elements of `vector` up with `axis` of a value of that rank: a bias with channels.
Value AlongAxis(Value vector, int64_t axis, int rank);
Value BroadcastTo(Value x, const Dims& shape);
Value Transpose(Value x, const Ints& order);
Value Transpose(Value x);  // Swaps the last two axes.
Value SwapAxes(Value x, int64_t a, int64_t b);
Value MoveAxis(Value x, int64_t from, int64_t to);
// `count` elements from `begin` on, which must all lie in the axis. `step` may be negative.
Value Slice(Value x, int64_t axis, Dim begin, Dim count, int64_t step = 1);
Value Reverse(Value x, int64_t axis);
Value Concat(std::span<const Value> parts, int64_t axis);

enum class PadMode : uint8_t { kConstant, kEdge, kReflect };
// One axis. A reflection leaves out the edge itself, so it must be shorter than the axis.
Value Pad(Value x, int64_t axis, Dim before, Dim after, PadMode mode, Scalar fill = {});

// Indices may have any dtype, and are truncated. These are NumPy's take and take_along_axis.
Value Take(Value data, Value indices, int64_t axis, IndexMode mode);
Value TakeAlong(Value data, Value indices, int64_t axis, IndexMode mode);
Value Resize(Value x, int64_t axis, Dim size, ResizeMode mode);

// ---- Along axes.

// These keep each reduced axis with a dim of 1. With no axes nothing is reduced. Over several,
// kArgMax and kArgMin count positions in row-major order.
Value Reduce(ReduceOp op, Value x, const Ints& axes);
Value Mean(Value x, const Ints& axes);
// To zero mean and unit variance.
Value Normalize(Value x, const Ints& axes, double epsilon);
Value Softmax(Value x, int64_t axis);
Value LogSoftmax(Value x, int64_t axis);
Value CumulativeSum(Value x, int64_t axis);
Value ArgSort(Value x, int64_t axis, bool descending);  // As int64.
Value Sort(Value x, int64_t axis, bool descending);

// ---- Layers. Their layouts are those of the primitives.

// Both have rank 2 or more, and the leading axes broadcast.
Value MatMul(Value a, Value b);
// The window's sizes are taken from the weight.
Value Convolve(Value data, Value weight, Window window, int64_t groups = 1);
Value ConvolveTransposed(Value data, Value weight, Window window, int64_t groups = 1);
// `counts` holds the number of windows along each spatial axis, so the last may overhang.
Value Pool(PoolOp op, Value data, const Window& window, const Dims& counts);

// One direction of one recurrent layer. See Cell for the order of the gates.
struct RecurrentLayer {
  Cell cell = Cell::kLstm;
  bool backward = false;
  Value input_weight{};      // (gates * units, features)
  Value input_bias{};        // (gates * units,)
  Value recurrent_weight{};  // (gates * units, width)
  Value recurrent_bias{};    // (gates * units,)
  Value projection{};        // (width, units), optional and only for an LSTM; else width is units.
};
struct RecurrentState {
  Value hidden{};  // (batch, width)
  Value cell{};    // (batch, units), only for an LSTM.
};
struct RecurrentResult {
  Value sequence;  // (steps, batch, width)
  RecurrentState last;
};
// `sequence` is (steps, batch, features). With `lengths` (batch,), a sample ends at its length, and
// the steps after that give zeros.
RecurrentResult Recur(const RecurrentLayer& layer, Value sequence, const RecurrentState& first,
                      Value lengths = {});
// Reverses (steps, batch, ...) along the steps: each sample up to its length, if there are any.
Value ReverseSteps(Value sequence, Value lengths = {});

// ---- Random draws, one for each element of the operand and in its dtype. Builder has the rest.

Value RandomGamma(Value shape_parameter);  // Of scale 1.
Value RandomPoisson(Value rate);
// Int64 classes (rows, draws), in proportion to weights (rows, classes).
Value RandomCategorical(Value weights, Dim draws);

}  // namespace shapewright
