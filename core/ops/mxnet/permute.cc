#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "core/ops/family.h"
#include "core/ops/lowering.h"
#include "core/ops/shared/axes.h"
#include "core/ops/shared/transpose.h"

namespace shapewright::mxnet {
namespace {

struct Transposition {
  Ints axes;

  void Declare(auto& s) {
    s.Op("transpose", "Puts the axes in another order.");
    s.Attr("axes", axes, "For each axis of the output, the data's; reversed if empty.").AtLeast(0);
    s.Input("data");
  }

  std::optional<Ints> Listed() const { return axes.empty() ? std::nullopt : std::optional(axes); }
  void Relate(Relations& r) const { RelateTranspose(r, Listed()); }
  Value Lower(Lowering& b) const {
    return Transpose(b.Input(), OrderOrReversed(Listed(), b.Input().rank()));
  }
};

struct SwapAxis {
  int64_t dim1 = 0;
  int64_t dim2 = 0;

  void Declare(auto& s) {
    s.Op("SwapAxis", "Exchanges two axes.").Alias({"swapaxes"});
    s.Attr("dim1", dim1, "One axis.");
    s.Attr("dim2", dim2, "The other.");
    s.Input("data");
  }

  void Relate(Relations& r) const {
    std::optional<Dims> shape = ShapeRankedLike(r, r.Input(), r.Output());
    if (!shape) return;
    std::swap((*shape)[AxisOf(r, dim1, *shape)], (*shape)[AxisOf(r, dim2, *shape)]);
    r.Equal(r.Output(), *shape);
  }

  Value Lower(Lowering& b) const { return SwapAxes(b.Input(), dim1, dim2); }
};

struct Reversal {
  Ints axes;

  void Declare(auto& s) {
    s.Op("reverse", "Reverses the order of the elements along axes.").Alias({"flip"});
    s.Attr("axis", axes, "The axes to reverse.").Required();
    s.Input("data");
  }

  void Relate(Relations& r) const {
    if (const std::optional<Dims> data = KeepShape(r)) DistinctAxes(r, axes, *data);
  }

  Value Lower(Lowering& b) const {
    Value x = b.Input();
    for (const int64_t axis : axes) x = Reverse(x, axis);
    return x;
  }
};

struct BlockShuffle {
  bool to_space = false;
  Dim block = 1;

  static std::vector<BlockShuffle> Variants() { return {{true}, {false}}; }

  void Declare(auto& s) {
    if (to_space) {
      s.Op("depth_to_space", "Spreads channels over square blocks of pixels.");
    } else {
      s.Op("space_to_depth", "Gathers square blocks of pixels into channels.");
    }
    s.Attr("block_size", block, "The side of a block.").Required().AtLeast(1);
    s.Input("data");
  }

  void Relate(Relations& r) const {
    Dims shape = r.Ranked(r.Input(), 4);
    const Dim area = block * block;
    shape[1] = to_space ? r.Quotient(shape[1], area, {"cannot spread {0} channels over {1} pixels"})
                        : shape[1] * area;
    for (const int axis : {2, 3}) {
      shape[axis] = to_space ? shape[axis] * block
                             : r.Quotient(shape[axis], block,
                                          {"cannot cut {0} on axis {2} into blocks of {1}", axis});
    }
    r.Equal(r.Output(), shape);
  }

  Value Lower(Lowering& b) const {
    const Dims in = b.Input().shape();
    const Dims out = b.OutputShape();
    if (to_space) {
      return Transpose(Reshape(b.Input(), {in[0], block, block, out[1], in[2], in[3]}),
                       {0, 3, 4, 1, 5, 2});
    }
    return Transpose(Reshape(b.Input(), {in[0], in[1], out[2], block, out[3], block}),
                     {0, 3, 5, 1, 2, 4});
  }
};

}  // namespace

struct Permutations : OperatorList<Transposition, SwapAxis, Reversal, BlockShuffle> {};

}  // namespace shapewright::mxnet

template struct shapewright::Family<shapewright::mxnet::Permutations>;
