#include <cstdint>
#include <limits>
#include <numbers>

#include "core/ops/family.h"
#include "core/ops/lowering.h"
#include "core/ops/mxnet/region_grid.h"
#include "core/ops/shared/axes.h"
#include "core/primitives/boxes.h"

namespace shapewright::mxnet {
namespace {

using enum ScalarOp;

// A region is (image, centre x, centre y, width, height, degrees).
struct RotatedRoiAlign : RegionGrid {
  int64_t sampling_ratio = -1;

  void Declare(auto& s) {
    s.Op("_contrib_RROIAlign", "The interpolated mean of each cell of a grid over turned regions.");
    DeclareGrid(s);
    s.Attr("sampling_ratio", sampling_ratio,
           "Samples along a cell's side; by its size if not positive.")
        .AtMost(1024);
  }

  void Relate(Relations& r) const {
    const auto [regions, channels] = RelateRegions(r, 6);
    r.Equal(r.Output(), Joined({regions, channels}, pooled_size));
  }

  // The samples along one side, which broadcast to (regions, rows, columns, down, across).
  struct Side {
    Value offsets;  // From the region's centre.
    Value weights;
  };

  // A program's shapes cannot follow the regions' sizes. So there is room for the samples of a side
  // as long as `longest`, of which the spare ones weigh nothing, and a longer side gives NaN.
  Side Sample(Value length, int axis, Dim longest) const {
    Builder& b = length.builder();
    const DType dtype = length.dtype();
    const Dim cells = pooled_size[axis];
    const Dim room = sampling_ratio > 0 ? Dim(sampling_ratio) : CeilDiv(longest, cells);
    const Value side = length / cells;
    const Value count = sampling_ratio > 0 ? b.Size(room, dtype) : Apply(kCeil, side);
    const Value sample = AlongAxis(b.Iota(room, dtype), 3 + axis, 5);
    const Value start = AlongAxis(b.Iota(cells, dtype), 1 + axis, 5) * side - length / 2;
    return {start + (sample + 0.5) * side / count,
            Where(Apply(kLessEqual, count, room), Apply(kLess, sample, count) / count,
                  std::numeric_limits<double>::quiet_NaN())};
  }

  Value Lower(Lowering& b) const {
    const Value images = MoveAxis(b.Input(), 1, -1);
    const Value rois =
        Reshape(Cast(b.Input(1), WidenedType(images.dtype())), {kRest, 1, 1, 1, 1, 6});
    const auto scaled = [&](int column) { return Column(rois, column) * spatial_scale; };
    const Dim longest = images.dim(1) + images.dim(2);
    const Side down = Sample(Maximum(scaled(4), 1), 0, longest);
    const Side across = Sample(Maximum(scaled(3), 1), 1, longest);
    const Value angle = Column(rois, 5) * (std::numbers::pi / 180);
    const Value cos = Apply(kCos, angle);
    const Value sin = Apply(kSin, angle);
    const Value samples = Interpolate(images, Apply(kTrunc, Column(rois, 0)),
                                      down.offsets * cos - across.offsets * sin + scaled(2),
                                      across.offsets * cos + down.offsets * sin + scaled(1));
    const Value weights = ExpandDims(down.weights * across.weights, -1);
    return MoveAxis(Reduce(ReduceOp::kSum, samples * weights, {3, 4}), -1, 1);
  }
};

}  // namespace

struct RotatedRegions : OperatorList<RotatedRoiAlign> {};

}  // namespace shapewright::mxnet

template struct shapewright::Family<shapewright::mxnet::RotatedRegions>;
