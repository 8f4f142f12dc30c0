#include "core/plan/views.h"

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <utility>

namespace shapewright {
namespace {

std::optional<Operand> WithStrides(const Operand& view, const Ints& strides) {
  for (size_t axis = 0; axis < strides.size(); ++axis) {
    if (view.shape[axis] > 1 && view.strides[axis] != strides[axis] && view.size() != 0) {
      return std::nullopt;
    }
  }
  Operand restrided = view;
  restrided.strides = strides;
  return restrided;
}

// Keeps only `axes`, in that order, and merges those that are marked into the one before.
void JoinAxes(Operand& view, const Ints& axes, const SmallVector<bool, 8>& joins_previous) {
  Ints shape;
  Ints strides;
  for (size_t i = 0; i < axes.size(); ++i) {
    if (joins_previous[i]) {
      shape.back() *= view.shape[axes[i]];
      strides.back() = view.strides[axes[i]];
    } else {
      shape.push_back(view.shape[axes[i]]);
      strides.push_back(view.strides[axes[i]]);
    }
  }
  view.shape = axes.empty() ? Ints{1} : shape;
  view.strides = axes.empty() ? Ints{1} : strides;
}

}  // namespace

Ints RowMajorOrder(size_t rank) {
  Ints order(rank, 0);
  std::iota(order.begin(), order.end(), 0);
  return order;
}

Ints OrderEndingIn(size_t axis, size_t rank) {
  Ints order = RowMajorOrder(rank);
  std::rotate(order.begin() + axis, order.begin() + axis + 1, order.end());
  return order;
}

bool Repeats(const Operand& view) {
  for (size_t axis = 0; axis < view.shape.size(); ++axis) {
    if (view.shape[axis] > 1 && view.strides[axis] == 0) return true;
  }
  return false;
}

Ints OrderOf(const Operand& view) {
  Ints order = RowMajorOrder(view.shape.size());
  if (Repeats(view)) return order;
  // An axis with a dim of 1 keeps its place; the others are sorted among the remaining places.
  for (size_t i = 0; i < order.size(); ++i) {
    if (view.shape[order[i]] == 1) continue;
    for (size_t j = i + 1; j < order.size(); ++j) {
      if (view.shape[order[j]] != 1 &&
          std::abs(view.strides[order[j]]) > std::abs(view.strides[order[i]])) {
        std::swap(order[i], order[j]);
      }
    }
  }
  return order;
}

Ints DenseStrides(const Ints& shape, const Ints& order) {
  // The dims of an empty tensor may multiply past 64 bits.
  const bool is_empty = std::ranges::find(shape, 0) != shape.end();
  Ints strides(shape.size(), 0);
  int64_t stride = 1;
  for (size_t i = order.size(); i-- > 0;) {
    strides[order[i]] = stride;
    if (!is_empty) stride *= shape[order[i]];
  }
  return strides;
}

std::optional<Operand> AsDense(const Operand& view, const Ints& order) {
  return WithStrides(view, DenseStrides(view.shape, order));
}

std::optional<Operand> AsRuns(const Operand& view, size_t axis) {
  Ints padded = view.shape;
  for (size_t other = 0; other < padded.size(); ++other) {
    if (other != axis && view.shape[other] > 1) padded[axis] = view.strides[other];
  }
  padded[axis] = std::max(padded[axis], view.shape[axis]);
  return WithStrides(view, DenseStrides(padded, OrderEndingIn(axis, padded.size())));
}

std::optional<Operand> Reshaped(const Operand& view, const Ints& shape) {
  Operand reshaped = view;
  reshaped.shape = shape;
  reshaped.strides = Ints(shape.size(), 1);
  if (view.size() == 0) return reshaped;
  // From the innermost axis out, each new axis takes its dim from a run of evenly spaced elements,
  // which grows by one old axis at a time for as long as the spacing continues.
  size_t old_axis = view.shape.size();
  int64_t left = 1;
  int64_t stride = 1;
  for (size_t axis = shape.size(); axis-- > 0;) {
    while (left % shape[axis] != 0) {
      --old_axis;
      if (view.shape[old_axis] == 1) continue;
      if (left == 1) stride = view.strides[old_axis];
      if (view.strides[old_axis] != stride * left) return std::nullopt;
      left *= view.shape[old_axis];
    }
    reshaped.strides[axis] = stride;
    stride *= shape[axis];
    left /= shape[axis];
  }
  return reshaped;
}

Operand Transposed(const Operand& view, const Ints& order) {
  Operand transposed = view;
  for (size_t axis = 0; axis < order.size(); ++axis) {
    transposed.shape[axis] = view.shape[order[axis]];
    transposed.strides[axis] = view.strides[order[axis]];
  }
  return transposed;
}

Operand Broadcasted(const Operand& view, const Ints& shape) {
  Operand wider = view;
  wider.shape = shape;
  wider.strides = Ints(shape.size(), 0);
  const size_t new_axes = shape.size() - view.shape.size();
  for (size_t axis = 0; axis < view.shape.size(); ++axis) {
    if (view.shape[axis] == shape[new_axes + axis]) {
      wider.strides[new_axes + axis] = view.strides[axis];
    }
  }
  return wider;
}

Operand Sliced(const Operand& view, int axis, int64_t begin, int64_t count, int64_t step) {
  Operand slice = view;
  slice.shape[axis] = count;
  slice.strides[axis] *= step;
  if (slice.size() != 0) slice.offset += begin * view.strides[axis];
  return slice;
}

Operand AroundAxis(const Operand& view, const Ints& order, int axis) {
  Operand around = view;
  around.shape = {1, view.shape[axis], 1};
  size_t side = 0;
  for (const int64_t other : order) {
    if (other == axis) {
      side = 2;
    } else {
      around.shape[side] *= view.shape[other];
    }
  }
  around.strides = DenseStrides(around.shape, RowMajorOrder(3));
  return around;
}

void MergeAxes(Step& step) {
  Ints axes;
  SmallVector<bool, 8> joins_previous;
  for (const int64_t axis : OrderOf(step.output)) {
    if (step.output.shape[axis] == 1) continue;
    const auto continues = [&](const Operand& view) {
      return view.strides[axes.back()] == view.strides[axis] * view.shape[axis];
    };
    joins_previous.push_back(!axes.empty() && continues(step.output) &&
                             std::ranges::all_of(step.inputs, continues));
    axes.push_back(axis);
  }
  for (Operand& input : step.inputs) JoinAxes(input, axes, joins_previous);
  JoinAxes(step.output, axes, joins_previous);
}

}  // namespace shapewright
