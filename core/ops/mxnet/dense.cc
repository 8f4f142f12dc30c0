#include "core/ops/family.h"

namespace shapewright::mxnet {
namespace {

struct FullyConnected {
  Dim num_hidden;
  bool no_bias = false;
  bool flatten = true;

  void Declare(auto& s) {
    s.Op("FullyConnected", "Maps each row of features to num_hidden weighted sums.");
    s.Attr("num_hidden", num_hidden, "Outputs per row.").Required().AtLeast(1);
    s.Attr("no_bias", no_bias, "Leave out the bias input.");
    s.Attr("flatten", flatten, "Read every axis after the first as features.");
    s.Input("data").Learned("weight").Learned("bias", Typical::kOffset).If(!no_bias);
  }

  void Relate(Relations& r) const {
    if (!no_bias) r.OneOf(r.Input("bias"), {{num_hidden}, {num_hidden, 1}});
    if (flatten) {
      r.Rank(r.Output(), 2);
    } else {
      r.SameRank(r.Output(), r.Input("data"));
    }
    const std::optional<Dims> data = r.ShapeOf(r.Input("data"));
    if (!data) {
      r.Equal(r.Input("weight"), {num_hidden, r.Unknown()});
      if (flatten) r.Equal(r.Output(), {r.Unknown(), num_hidden});
      return;
    }
    const size_t row_axes =
        r.Axis(flatten ? 0 : -1, static_cast<int>(data->size())) + (flatten ? 1 : 0);
    r.Equal(r.Input("weight"), {num_hidden, Product(data->slice(row_axes))});
    Dims output = data->slice(0, row_axes);
    output.push_back(num_hidden);
    r.Equal(r.Output(), output);
  }

  static Dim MultiplyAdds(const NodeShapes& shapes) {
    return Product(shapes.outputs[0]) * shapes.inputs[1][1];
  }
};

}  // namespace

struct Dense : OperatorList<FullyConnected> {};

}  // namespace shapewright::mxnet

template struct shapewright::Family<shapewright::mxnet::Dense>;
