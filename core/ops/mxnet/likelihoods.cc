#include <array>
#include <cmath>
#include <cstdint>
#include <vector>

#include "core/ops/family.h"
#include "core/ops/lowering.h"
#include "core/primitives/boxes.h"
#include "core/primitives/matrices.h"

// The likelihoods of whole sequences.
namespace shapewright::mxnet {
namespace {

Value Exact(Value x) { return Cast(x, DType::kFloat64); }

struct CtcLoss {
  enum class Blank : uint8_t { kFirst, kLast };

  bool use_data_lengths = false;
  bool use_label_lengths = false;
  Blank blank_label = Blank::kFirst;

  void Declare(auto& s) {
    s.Op("CTCLoss", "The connectionist temporal classification loss of each sample.")
        .Alias({"ctc_loss", "_contrib_CTCLoss", "_contrib_ctc_loss"});
    s.Attr("use_data_lengths", use_data_lengths, "Take each sample's steps from data_lengths.");
    s.Attr("use_label_lengths", use_label_lengths, "Take its label count from label_lengths.");
    s.Choice("blank_label", blank_label, {"first", "last"}, "Which class is the blank.");
    s.Input("data").Input("label");
    s.Input("data_lengths").If(use_data_lengths).Input("label_lengths").If(use_label_lengths);
    s.NumberedOutputs(1, 1);
  }

  static void Relate(Relations& r) {
    const Dims data = r.Ranked(r.Input(), 3);
    const Dims label = r.Ranked(r.Input(1), 2);
    r.Equal(data[1], label[0], {"gets {0} samples on axis 1 of its data, but labels for {1}"});
    r.AtLeast(data[0], label[1], {"has {0} steps, too few for {1} labels"});
    for (int i = 2; i < r.input_count(); ++i) r.Equal(r.Input(i), {data[1]});
    r.Equal(r.Output(), {data[1]});
  }

  static void RelateTypes(TypeRelations& t) { t.Same(t.Output(), t.Input()); }

  Value LabelCounts(Lowering& b, Value labels) const {
    if (use_label_lengths) return Exact(b.Input("label_lengths"));
    const Value is_padding = Apply(ScalarOp::kEqual, labels, blank_label == Blank::kFirst ? 0 : -1);
    const Value is_label = Apply(ScalarOp::kEqual, CumulativeSum(is_padding, 1), 0);
    return Ravel(Reduce(ReduceOp::kSum, is_label, {1}));
  }

  Value Lower(Lowering& b) const {
    const Value data = Exact(b.Input("data"));
    const Value labels = Exact(b.Input("label"));
    const Value steps =
        use_data_lengths ? Exact(b.Input("data_lengths")) : b.Size(data.dim(0), data.dtype());
    const Value blank = b.Size(blank_label == Blank::kFirst ? 0 : data.dim(2) - 1, data.dtype());
    const Value tasks =
        Concat(std::array{Columns({steps, blank, LabelCounts(b, labels)}), labels}, 1);
    const Values inputs = {SwapAxes(LogSoftmax(data, 2), 0, 1), ExpandDims(tasks, 1)};
    const Value loss = RunRoutine(RoutineOp::kCtcLoss, inputs, {Dims()})[0];
    // As in MXNet, labels that do not fit in the steps cost nothing.
    return Where(Apply(ScalarOp::kEqual, loss, INFINITY), 0, loss);
  }
};

struct HawkesLikelihood {
  static void Declare(auto& s) {
    s.Op("_contrib_hawkesll",
         "The log-likelihood of events under a marked Hawkes process, and its last state.");
    s.Input("lda").Input("alpha").Input("beta").Input("state").Input("lags");
    s.Input("marks", Typical::kIndex).Input("valid_length", Typical::kIndex).Input("max_time");
    s.Outputs({"output", "out_state"});
  }

  static void Relate(Relations& r) {
    const Dims rates = r.Ranked(r.Input("lda"), 2);
    for (const Port port : {r.Input("alpha"), r.Input("beta")}) r.Equal(port, {rates[1]});
    for (const Port port : {r.Input("state"), r.Output(1)}) r.Equal(port, rates);
    r.Equal(r.Input("marks"), r.Input("lags"));
    r.Equal(r.Input("lags"), {rates[0], r.Ranked(r.Input("lags"), 2)[1]});
    for (const Port port : {r.Input("valid_length"), r.Input("max_time"), r.Output(0)})
      r.Equal(port, {rates[0]});
  }

  static void RelateTypes(TypeRelations& t) {
    const Port marks = t.Input("marks");
    t.Is(marks, DType::kInt32);
    for (int slot = 1; slot < t.input_count() + t.output_count(); ++slot) {
      if (slot != marks.slot) t.Same(t.At(slot), t.Input());
    }
  }

  static std::vector<Value> Lower(Lowering& b) {
    const auto input = [&](const char* name) { return Exact(b.Input(name)); };
    const Value marks = Columns({input("lda"), input("alpha"), input("beta"), input("state")});
    const Value limits = ExpandDims(Columns({input("valid_length"), input("max_time")}), 1);
    const Value events = Concat(std::array{limits, Columns({input("lags"), input("marks")})}, 1);
    return RunRoutine(RoutineOp::kHawkes, {marks, events}, {Dims(), {marks.dim(1)}});
  }
};

}  // namespace

struct Likelihoods : OperatorList<CtcLoss, HawkesLikelihood> {};

}  // namespace shapewright::mxnet

template struct shapewright::Family<shapewright::mxnet::Likelihoods>;
