#include <cstdint>
#include <optional>
#include <vector>

#include "core/graph/diagnostic.h"
#include "core/ops/family.h"
#include "core/ops/lowering.h"
#include "core/ops/shared/dropout.h"

namespace shapewright::mxnet {
namespace {

// Hands out consecutive pieces of the flat parameter vector.
class ParameterReader {
 public:
  ParameterReader(Value parameters, Dim start) : parameters_(parameters), next_(start) {}

  Value Next(const Dims& shape) {
    const Dim count = Product(shape);
    const Value piece = Reshape(Slice(parameters_, 0, next_, count), shape);
    next_ += count;
    return piece;
  }

 private:
  Value parameters_;
  Dim next_;
};

struct Rnn {
  Dim units;
  int64_t num_layers = 1;
  bool bidirectional = false;
  Cell mode = Cell::kLstm;
  double p = 0;
  bool state_outputs = false;
  std::optional<Dim> projection_size;
  std::optional<double> clip_min;
  std::optional<double> clip_max;
  bool use_sequence_length = false;

  void Declare(auto& s) {
    s.Op("RNN", "Stacked recurrent layers over data of shape (steps, batch, features).");
    s.Attr("state_size", units, "Units of each layer.").Required().AtLeast(1);
    s.Attr("num_layers", num_layers, "Stacked layers.").Required().AtLeast(1).AtMost(1024);
    s.Attr("bidirectional", bidirectional, "Also run each layer backwards, and join the two.");
    s.Choice("mode", mode, {"rnn_relu", "rnn_tanh", "lstm", "gru"}, "The cell.").Required();
    s.Attr("p", p, "The dropout between layers in training.").AtLeast(0).AtMost(1);
    s.Attr("state_outputs", state_outputs, "Also give the states after the last step.");
    s.Attr("projection_size", projection_size, "The width that an LSTM projects its state to.")
        .AtLeast(1);
    s.Attr("lstm_state_clip_min", clip_min, "The least value of an LSTM's cell state.");
    s.Attr("lstm_state_clip_max", clip_max, "Its greatest value.");
    s.Ignore({"lstm_state_clip_nan"});
    s.Attr("use_sequence_length", use_sequence_length, "Take each sample's length from an input.");
    s.Check(!projection_size || IsLstm(), "takes a `projection_size` only with mode='lstm'");
    s.Input("data").Learned("parameters").Input("state").Input("state_cell").If(IsLstm());
    s.Input("sequence_length", Typical::kIndex).If(use_sequence_length);
    if (state_outputs && IsLstm()) s.Outputs({"output", "state_output", "statecell_output"});
    if (state_outputs && !IsLstm()) s.Outputs({"output", "state_output"});
  }

  bool IsLstm() const { return mode == Cell::kLstm; }
  int64_t Directions() const { return bidirectional ? 2 : 1; }
  int64_t Cells() const { return num_layers * Directions(); }
  Dim Width() const { return projection_size.value_or(units); }
  Dim GateUnits() const { return units * GateCount(mode); }

  // All weights come before all biases.
  Dim WeightCount(Dim features) const {
    const Dim inputs = Directions() * (features + (num_layers - 1) * Directions() * Width());
    const Dim projections = projection_size ? Cells() * Width() * units : 0;
    return GateUnits() * (inputs + Cells() * Width()) + projections;
  }

  void Relate(Relations& r) const {
    const Dims data = r.Ranked(r.Input(), 3);
    const Dim batch = data[1];
    r.Equal(r.Input(1), {WeightCount(data[2]) + 2 * Cells() * GateUnits()});
    r.Equal(r.Input(2), {Cells(), batch, Width()});
    if (IsLstm()) r.Equal(r.Input(3), {Cells(), batch, units});
    if (use_sequence_length) r.Equal(r.Input(r.input_count() - 1), {batch});
    r.Equal(r.Output(), {data[0], batch, Directions() * Width()});
    for (int i = 1; i < r.output_count(); ++i) r.Equal(r.Output(i), r.Input(i + 1));
  }

  void RelateTypes(TypeRelations& t) const {
    const int tensors = t.input_count() - (use_sequence_length ? 1 : 0);
    for (int i = 1; i < tensors; ++i) t.Same(t.Input(i), t.Input());
    for (int i = 0; i < t.output_count(); ++i) t.Same(t.Output(i), t.Input());
    if (use_sequence_length) t.DefaultLike(t.Input(tensors), t.Input());
  }

  Dim MultiplyAdds(const NodeShapes& shapes) const {
    const Dims& data = shapes.inputs[0];
    return data[0] * data[1] * WeightCount(data[2]);
  }

  RecurrentLayer ReadLayer(ParameterReader& weights, ParameterReader& biases, Dim features) const {
    RecurrentLayer layer = {.cell = mode};
    layer.input_weight = weights.Next({GateUnits(), features});
    layer.recurrent_weight = weights.Next({GateUnits(), Width()});
    if (projection_size) layer.projection = weights.Next({Width(), units});
    layer.input_bias = biases.Next({GateUnits()});
    layer.recurrent_bias = biases.Next({GateUnits()});
    return layer;
  }

  RecurrentState FirstState(Lowering& b, Dim cell) const {
    const auto row = [&](Value states) {
      return Reshape(Slice(states, 0, cell, 1), states.shape().slice(1));
    };
    return {row(b.Input("state")), IsLstm() ? row(b.Input("state_cell")) : Value()};
  }

  std::vector<Value> Lower(Lowering& b) const {
    if (clip_min || clip_max) throw Error("cannot-run", "does not run with a clipped cell state");
    const Value lengths = use_sequence_length ? b.Input("sequence_length") : Value();
    Value x = b.Input("data");
    ParameterReader weights(b.Input("parameters"), 0);
    ParameterReader biases(b.Input("parameters"), WeightCount(x.dim(2)));
    std::vector<Value> hidden_states;
    std::vector<Value> cell_states;
    for (int64_t depth = 0; depth < num_layers; ++depth) {
      if (depth > 0 && p > 0 && b.training()) x = DropAtRandom(x, p, x.shape());
      std::vector<Value> sequences;
      for (int64_t direction = 0; direction < Directions(); ++direction) {
        RecurrentLayer layer = ReadLayer(weights, biases, x.dim(2));
        layer.backward = direction == 1;
        const RecurrentResult result =
            Recur(layer, x, FirstState(b, depth * Directions() + direction), lengths);
        sequences.push_back(result.sequence);
        hidden_states.push_back(result.last.hidden);
        if (IsLstm()) cell_states.push_back(result.last.cell);
      }
      x = Concat(sequences, 2);
    }
    if (!IsLstm()) return {x, Concat(hidden_states, 0)};
    return {x, Concat(hidden_states, 0), Concat(cell_states, 0)};
  }
};

}  // namespace

struct Recurrences : OperatorList<Rnn> {};

}  // namespace shapewright::mxnet

template struct shapewright::Family<shapewright::mxnet::Recurrences>;
