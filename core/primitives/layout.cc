#include <algorithm>
#include <numeric>
#include <utility>
#include <variant>

#include "core/primitives/functions.h"

namespace shapewright {
namespace {

Ints AxesOf(Value x) {
  Ints axes(x.rank(), 0);
  std::iota(axes.begin(), axes.end(), 0);
  return axes;
}

Dims WithDim(Value x, int axis, Dim dim) {
  Dims shape = x.shape();
  shape[axis] = dim;
  return shape;
}

bool LiesIn(Dim position, Dim size) {
  return !position.is_constant() || !size.is_constant() ||
         (0 <= position.value() && position.value() < size.value());
}

}  // namespace

Value Reshape(Value x, Dims shape) {
  const Dims from = x.shape();
  if (Dim* const rest = std::ranges::find(shape, kRest); rest != shape.end()) {
    *rest = 1;
    const Dim others = Product(shape);
    *rest = others == 0 ? Dim(0) : FloorDiv(Product(from), others);
  }
  if (shape == from) return x;
  CheckOperands(MayEqual(Product(shape), Product(from)), "a reshape that keeps the element count");
  return x.builder().Add(prim::Reshape{}, {x}, std::move(shape), x.dtype());
}

Value Ravel(Value x) { return Reshape(x, {kRest}); }

Value ExpandDims(Value x, int64_t axis) {
  Dims shape = x.shape();
  shape.insert(shape.begin() + CheckedAxis(axis, x.rank() + 1), 1);
  return Reshape(x, shape);
}

Value AlongAxis(Value vector, int64_t axis, int rank) {
  Dims shape(rank, 1);
  shape[CheckedAxis(axis, rank)] = kRest;
  return Reshape(vector, shape);
}

Value BroadcastTo(Value x, const Dims& shape) {
  if (x.shape() == shape) return x;
  CheckOperands(std::ranges::equal(BroadcastShapes(x.shape(), shape), shape, MayEqual),
                "a shape that its input broadcasts to");
  return x.builder().Add(prim::Broadcast{}, {x}, shape, x.dtype());
}

Value Transpose(Value x, const Ints& order) {
  prim::Transpose transpose;
  Dims shape;
  for (const int64_t axis : order) {
    transpose.order.push_back(CheckedAxis(axis, x.rank()));
    shape.push_back(x.dim(axis));
  }
  const Ints axes = AxesOf(x);
  if (transpose.order == axes) return x;
  CheckOperands(std::ranges::is_permutation(transpose.order, axes), "each axis once");
  return x.builder().Add(std::move(transpose), {x}, shape, x.dtype());
}

Value Transpose(Value x) { return SwapAxes(x, -2, -1); }

Value SwapAxes(Value x, int64_t a, int64_t b) {
  Ints order = AxesOf(x);
  std::swap(order[CheckedAxis(a, x.rank())], order[CheckedAxis(b, x.rank())]);
  return Transpose(x, order);
}

Value MoveAxis(Value x, int64_t from, int64_t to) {
  Ints order = AxesOf(x);
  order.erase(order.begin() + CheckedAxis(from, x.rank()));
  order.insert(order.begin() + CheckedAxis(to, x.rank()), from);
  return Transpose(x, order);
}

Value Slice(Value x, int64_t axis, Dim begin, Dim count, int64_t step) {
  const int at = CheckedAxis(axis, x.rank());
  const Dim size = x.dim(at);
  if (count == 0) begin = 0;
  if (count == 0 || count == 1) step = 1;
  if (begin == 0 && count == size && step == 1) return x;
  CheckOperands(!count.is_constant() || count.value() >= 0, "a slice of no negative length");
  CheckOperands(count == 0 || (LiesIn(begin, size) && LiesIn(begin + (count - 1) * step, size)),
                "a slice that lies within its input");
  // The head of a sort, as in a top-k, is found far more quickly than the whole.
  const Instruction& source = x.builder().instruction(x.id());
  const auto* sort = std::get_if<prim::ArgSort>(&source.primitive);
  if (sort != nullptr && sort->axis == at && begin == 0 && step == 1) {
    return x.builder().Add(*sort, {Value(x.builder(), source.inputs[0])}, WithDim(x, at, count),
                           x.dtype());
  }
  return x.builder().Add(prim::Slice{at, begin, step}, {x}, WithDim(x, at, count), x.dtype());
}

Value Reverse(Value x, int64_t axis) { return Slice(x, axis, x.dim(axis) - 1, x.dim(axis), -1); }

Value Concat(std::span<const Value> parts, int64_t axis) {
  CheckOperands(!parts.empty(), "something to join");
  const Value first = parts[0];
  const int at = CheckedAxis(axis, first.rank());
  Values filled;
  Dim size = 0;
  for (const Value part : parts) {
    CheckOperands(part.dtype() == first.dtype() && part.rank() == first.rank() &&
                      std::ranges::equal(WithDim(part, at, 0), WithDim(first, at, 0), MayEqual),
                  "parts that differ only on the joined axis");
    size += part.dim(at);
    if (part.dim(at) != 0) filled.push_back(part);
  }
  if (filled.size() <= 1) return filled.empty() ? first : filled[0];
  return first.builder().Add(prim::Concat{at}, filled, WithDim(first, at, size), first.dtype());
}

Value Pad(Value x, int64_t axis, Dim before, Dim after, PadMode mode, Scalar fill) {
  const int at = CheckedAxis(axis, x.rank());
  const Dim last = x.dim(at) - 1;
  const auto margin = [&](Dim width, Dim edge, Dim reflection_begin) {
    CheckOperands(!width.is_constant() || width.value() >= 0, "a padding that is not negative");
    const Dims shape = WithDim(x, at, width);
    if (mode == PadMode::kConstant) return x.builder().Full(shape, fill, x.dtype());
    if (mode == PadMode::kEdge) return BroadcastTo(Slice(x, at, edge, 1), shape);
    return Slice(x, at, reflection_begin, width, -1);
  };
  Values parts;
  if (before != 0) parts.push_back(margin(before, 0, before));
  parts.push_back(x);
  if (after != 0) parts.push_back(margin(after, last, last - 1));
  return Concat(parts, at);
}

Value TakeAlong(Value data, Value indices, int64_t axis, IndexMode mode) {
  CheckOperands(data.rank() == indices.rank(), "indices of the data's rank");
  const int at = CheckedAxis(axis, data.rank());
  const Dims shape = BroadcastShapes(WithDim(data, at, 1), indices.shape());
  return data.builder().Add(prim::Gather{at, mode}, {data, Cast(indices, DType::kInt64)}, shape,
                            data.dtype());
}

Value Take(Value data, Value indices, int64_t axis, IndexMode mode) {
  const int at = CheckedAxis(axis, data.rank());
  Dims shape = data.shape().slice(0, at);
  shape.append(indices.shape());
  shape.append(data.shape().slice(at + 1));
  return Reshape(TakeAlong(data, AlongAxis(indices, at, data.rank()), at, mode), shape);
}

Value Resize(Value x, int64_t axis, Dim size, ResizeMode mode) {
  const int at = CheckedAxis(axis, x.rank());
  if (size == x.dim(at)) return x;
  CheckOperands(x.dim(at) != 0, "something to resize");
  return x.builder().Add(prim::Resize{at, mode}, {x}, WithDim(x, at, size), x.dtype());
}

}  // namespace shapewright
