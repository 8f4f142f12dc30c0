#include <vector>

#include "core/ops/family.h"
#include "core/ops/lowering.h"

namespace shapewright::mxnet {
namespace {

// The two products of multi-head attention, over projections of shape (steps, batch, heads * parts
// * width) in which each head's parts lie side by side: its query, key and value in self-attention,
// and its key and value in attention to an encoder.
struct InterleavedAttention {
  bool self = false;
  bool scores = false;  // Queries by keys; else attention weights by values.
  Dim heads = 1;

  static std::vector<InterleavedAttention> Variants() {
    return {{true, true}, {true, false}, {false, true}, {false, false}};
  }

  void Declare(auto& s) {
    if (scores) {
      s.Op(
          self ? "_contrib_interleaved_matmul_selfatt_qk" : "_contrib_interleaved_matmul_encdec_qk",
          "Each head's scaled products of queries and keys.");
    } else {
      s.Op(self ? "_contrib_interleaved_matmul_selfatt_valatt"
                : "_contrib_interleaved_matmul_encdec_valatt",
           "Each head's sums of values, weighted by attention.");
    }
    s.Attr("heads", heads, "The number of heads.").Required().AtLeast(1);
    if (scores && !self) s.Input("queries");
    s.Input(self ? "queries_keys_values" : "keys_values");
    if (!scores) s.Input("attention");
  }

  int Parts() const { return self ? 3 : 2; }
  int PackedInput() const { return scores && !self ? 1 : 0; }

  void Relate(Relations& r) const {
    const Dims packed = r.Ranked(r.Input(PackedInput()), 3);
    const Dim keys = packed[0];
    const Dim batch = packed[1];
    const Dim features = heads * r.Quotient(packed[2], heads * Parts(),
                                            {"cannot cut {0} features into {1} projections"});
    const Port by_query = scores ? r.Input(0) : r.Input(1);
    const Dim queries = self ? keys : r.Ranked(by_query, 3)[scores ? 0 : 1];
    r.Equal(scores ? r.Output() : r.Input(1), {batch * heads, queries, keys});
    if (!scores || !self) r.Equal(scores ? r.Input(0) : r.Output(), {queries, batch, features});
  }

  Dim MultiplyAdds(const NodeShapes& shapes) const {
    const Dim width = FloorDiv(shapes.inputs[PackedInput()][2], heads * Parts());
    return Product(scores ? shapes.outputs[0] : shapes.inputs[1]) * width;
  }

  // One part of every head, as (batch * heads, steps, width).
  Value Part(Value x, int index, int parts) const {
    const Dim width = FloorDiv(x.dim(2), heads * parts);
    const Value by_head = Reshape(x, {x.dim(0), x.dim(1) * heads, parts * width});
    return SwapAxes(Slice(by_head, 2, index * width, width), 0, 1);
  }

  Value Lower(Lowering& b) const {
    const Value packed = b.Input(PackedInput());
    if (!scores) return SwapAxes(MatMul(b.Input(1), Part(packed, Parts() - 1, Parts())), 0, 1);
    const Value queries = Part(b.Input(0), 0, self ? 3 : 1);
    const Value products = MatMul(queries, Transpose(Part(packed, Parts() - 2, Parts())));
    return products / Sqrt(b.Size(queries.dim(2), queries.dtype()));
  }
};

}  // namespace

struct Attentions : OperatorList<InterleavedAttention> {};

}  // namespace shapewright::mxnet

template struct shapewright::Family<shapewright::mxnet::Attentions>;
