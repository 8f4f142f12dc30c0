#include "core/ops/family.h"
#include "core/ops/lowering.h"
#include "core/ops/mxnet/sliding.h"
#include "core/ops/shared/axes.h"
#include "core/primitives/scatter.h"

namespace shapewright::mxnet {
namespace {

// Columns are (batch, channels * taps, windows).
struct Patching {
  Sliding sliding;

  void DeclareWindow(auto& s) {
    sliding.DeclareWindow(s);
    sliding.CheckWindow(s);
    s.Input("data");
  }

  int spatial_axes() const { return CountAxes(sliding.kernel); }

  // Where the taps of all windows lie on a padded axis, as (taps, windows).
  Value TapPositions(Builder& b, int spatial_axis, Dim size) const {
    const SlidingAxis axis = sliding.Along(spatial_axis);
    const Dim travel = size + axis.pad_before + axis.pad_after - axis.Span();
    return ExpandDims(b.Iota(axis.kernel, DType::kInt64), 1) * axis.dilation +
           b.Iota(FloorDiv(travel, axis.stride) + 1, DType::kInt64) * axis.stride;
  }
};

struct ImageToColumns : Patching {
  void Declare(auto& s) {
    s.Op("im2col", "Lays out the elements of each window of a convolution as a column.");
    DeclareWindow(s);
  }

  void Relate(Relations& r) const {
    const Dims data = r.Ranked(r.Input(), sliding.rank());
    r.Equal(r.Output(),
            {data[0], data[1] * Product(sliding.kernel), Product(sliding.CountWindows(r, data))});
  }

  // Each spatial axis in turn becomes an axis of taps, which moves ahead, and one of windows.
  Value Lower(Lowering& b) const {
    Value x = b.Input();
    for (int i = 0; i < spatial_axes(); ++i) {
      const int axis = 2 + 2 * i;
      const Dim pad = sliding.Along(i).pad_before;
      const Value taps = TapPositions(b, i, x.dim(axis));
      x = Take(Pad(x, axis, pad, pad, PadMode::kConstant), taps, axis, IndexMode::kClip);
      x = MoveAxis(x, axis, 2 + i);
    }
    return x;
  }
};

struct ColumnsToImage : Patching {
  Dims output_size;

  void Declare(auto& s) {
    s.Op("col2im", "Adds each column to the window of an image that im2col would take it from.");
    s.Attr("output_size", output_size, "The image's size on each spatial axis.")
        .Required()
        .AtLeast(1);
    DeclareWindow(s);
    s.Check(output_size.size() == sliding.kernel.size(),
            "needs as many sizes in `output_size` as in `kernel`");
  }

  void Relate(Relations& r) const {
    const Dims columns = r.Ranked(r.Input(), 3);
    const Dim channels = r.Quotient(columns[1], Product(sliding.kernel),
                                    {"cannot share {0} rows among the {1} elements of a window"});
    const Dims image = Joined({columns[0], channels}, output_size);
    r.Equal(columns[2], Product(sliding.CountWindows(r, image)),
            {"gets {0} columns, but its `output_size` has {1} windows"});
    r.Equal(r.Output(), image);
  }

  // The steps of im2col, backwards.
  Value Lower(Lowering& b) const {
    Values taps;
    Dims shape = Joined(b.OutputShape().slice(0, 2), sliding.kernel);
    for (int i = 0; i < spatial_axes(); ++i) {
      taps.push_back(TapPositions(b, i, output_size[i]));
      shape.push_back(taps.back().dim(1));
    }
    Value x = Reshape(b.Input(), shape);
    for (int i = spatial_axes() - 1; i >= 0; --i) {
      const int axis = 2 + 2 * i;
      const Dim pad = sliding.Along(i).pad_before;
      x = MoveAxis(x, 2 + i, axis);
      shape = Without(x.shape(), axis);
      shape[axis] = Product(taps[i].shape());
      const Value parts = Reshape(x, shape);
      shape[axis] = output_size[i] + 2 * pad;
      x = PutAlong(b.Full(shape, 0, x.dtype()), AlongAxis(taps[i], axis, parts.rank()), parts, axis,
                   ScatterOp::kAdd);
      x = Slice(x, axis, pad, output_size[i]);
    }
    return x;
  }
};

}  // namespace

struct Patches : OperatorList<ImageToColumns, ColumnsToImage> {};

}  // namespace shapewright::mxnet

template struct shapewright::Family<shapewright::mxnet::Patches>;
