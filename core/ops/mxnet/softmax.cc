#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "core/ops/family.h"
#include "core/ops/lowering.h"
#include "core/ops/mxnet/scalars.h"
#include "core/ops/shared/axes.h"

namespace shapewright::mxnet {
namespace {

struct AxisSoftmax {
  enum class Kind : uint8_t { kSoftmax, kLogSoftmax, kSoftmin };

  Kind kind = Kind::kSoftmax;
  int64_t axis = -1;
  std::optional<double> temperature{};
  std::optional<DType> dtype{};
  std::optional<bool> use_length = false;

  static std::vector<AxisSoftmax> Variants() { return {{}, {Kind::kLogSoftmax}, {Kind::kSoftmin}}; }

  void Declare(auto& s) {
    if (kind == Kind::kSoftmax) s.Op("softmax", "Turns scores along an axis into probabilities.");
    if (kind == Kind::kLogSoftmax) s.Op("log_softmax", "The logarithm of softmax.");
    if (kind == Kind::kSoftmin) s.Op("softmin", "The softmax of the negated scores.");
    s.Attr("axis", axis, "The axis of the classes.");
    s.Attr("temperature", temperature, "Divides the scores.");
    s.Attr("dtype", dtype, "The output's dtype; the data's if None.");
    s.Attr("use_length", use_length, "Count only the first `length` scores, and give 0 past them.");
    s.Check(kind == Kind::kSoftmax || use_length != true, "has no `length` input to use");
    s.Input("data");
    if (kind == Kind::kSoftmax) s.Input("length").If(use_length == true);
  }

  void Relate(Relations& r) const {
    std::optional<Dims> data = KeepShape(r);
    if (use_length == true) data = ShapeBeforeDropping(r, r.Input(), r.Input(1), 1);
    if (!data) return;
    const int along = AxisOf(r, axis, AsMxnetShape(*data));
    if (use_length == true) r.Equal(r.Input(1), AsMxnetShape(Without(*data, along)));
  }

  void RelateTypes(TypeRelations& t) const {
    if (dtype) {
      t.Is(t.Output(), *dtype);
    } else {
      t.Same(t.Output(), t.Input());
    }
  }

  Value LowerWithLength(Lowering& b, Value scores) const {
    Dims lengths = scores.shape();
    lengths[CheckedAxis(axis, scores.rank())] = 1;
    const Value counted = Apply(
        ScalarOp::kLess, AlongAxis(b.Iota(scores.dim(axis), DType::kInt64), axis, scores.rank()),
        Reshape(Cast(b.Input("length"), DType::kInt64), lengths));
    const Value masked = Where(counted, scores, -std::numeric_limits<double>::infinity());
    return Where(counted, Softmax(masked, axis), 0);
  }

  Value Lower(Lowering& b) const {
    Value scores = Reshape(b.Input(), AsMxnetShape(b.Input().shape()));
    if (SizeOf(b.OutputType()) >= SizeOf(scores.dtype())) scores = Cast(scores, b.OutputType());
    if (temperature) scores = scores / *temperature;
    if (use_length == true) return LowerWithLength(b, scores);
    if (kind == Kind::kLogSoftmax) return LogSoftmax(scores, axis);
    return Softmax(kind == Kind::kSoftmin ? -scores : scores, axis);
  }
};

struct SoftmaxActivation {
  enum class Mode : uint8_t { kInstance, kChannel };

  Mode mode = Mode::kInstance;

  void Declare(auto& s) {
    s.Op("SoftmaxActivation", "Turns scores into probabilities.");
    s.Choice("mode", mode, {"instance", "channel"}, "Normalise the last axis, or axis 1.");
    s.Input("data");
  }

  void Relate(Relations& r) const {
    const std::optional<Dims> data = KeepShape(r);
    if (data) NeedAxes(r, *data, mode == Mode::kChannel ? 3 : 1);
  }

  Value Lower(Lowering& b) const { return Softmax(b.Input(), mode == Mode::kChannel ? 1 : -1); }
};

struct SoftmaxOutput {
  enum class Normalization : uint8_t { kNull, kBatch, kValid };

  double grad_scale = 1;
  double ignore_label = -1;
  bool multi_output = false;
  bool use_ignore = false;
  bool preserve_shape = false;
  Normalization normalization = Normalization::kNull;
  bool out_grad = false;
  double smooth_alpha = 0;

  void Declare(auto& s) {
    s.Op("SoftmaxOutput", "A softmax over all axes but the first, trained by cross-entropy.")
        .Alias({"Softmax"});
    s.Attr("grad_scale", grad_scale, "Multiplies the gradient.");
    s.Attr("ignore_label", ignore_label, "The label that use_ignore leaves out.");
    s.Attr("multi_output", multi_output, "Normalise axis 1 alone, at each position.");
    s.Attr("use_ignore", use_ignore, "Give no gradient where the label is ignore_label.");
    s.Attr("preserve_shape", preserve_shape, "Normalise the last axis alone.");
    s.Choice("normalization", normalization, {"null", "batch", "valid"},
             "Divide the gradient by nothing, by the batch, or by the labels that count.");
    s.Attr("out_grad", out_grad, "Multiply the gradient by the incoming one.");
    s.Attr("smooth_alpha", smooth_alpha, "Share of the label spread over the other classes.")
        .AtLeast(0)
        .AtMost(1);
    s.Input("data").Label("label");
  }

  // A label holds a class for each position, or has the data's shape and holds probabilities.
  void Relate(Relations& r) const {
    const std::optional<Dims> known = KeepShape(r);
    if (!known) return;
    const Dims& data = *known;
    const Port label = r.Input(1);
    NeedAxes(r, data, multi_output ? 2 : 1);
    if (!multi_output) {
      r.OneOf(label, {AsMxnetShape(Without(data, data.size() - 1)), data});
      return;
    }
    Dims one_channel = data;
    one_channel[1] = 1;
    const Dims positions = Without(data, 1);
    if (data.size() == 2) {
      r.OneOf(label, {one_channel, positions, data});
    } else if (data.size() == 3) {
      r.OneOf(label, {positions, one_channel, data});
    } else {
      r.OneOf(label, {{data[0], Product(data.slice(2))}, positions, one_channel, data});
    }
  }

  Value Lower(Lowering& b) const {
    const Value x = b.Input();
    if (multi_output) return Softmax(x, 1);
    return Softmax(preserve_shape ? x : Reshape(x, {x.dim(0), Product(x.shape().slice(1))}), -1);
  }
};

}  // namespace

struct Softmaxes : OperatorList<AxisSoftmax, SoftmaxActivation, SoftmaxOutput> {};

}  // namespace shapewright::mxnet

template struct shapewright::Family<shapewright::mxnet::Softmaxes>;
