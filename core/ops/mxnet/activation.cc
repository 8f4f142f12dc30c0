#include <cstdint>
#include <numbers>
#include <optional>
#include <vector>

#include "core/ops/family.h"
#include "core/ops/lowering.h"
#include "core/ops/shared/axes.h"
#include "core/ops/shared/dropout.h"

namespace shapewright::mxnet {
namespace {

struct Activation {
  enum class Type : uint8_t { kRelu, kSigmoid, kTanh, kSoftRelu, kSoftSign };

  Type act_type = Type::kRelu;

  void Declare(auto& s) {
    s.Op("Activation", "Applies an activation function to each element.");
    s.Choice("act_type", act_type, {"relu", "sigmoid", "tanh", "softrelu", "softsign"},
             "The function; softrelu is log(1 + exp(x)).")
        .Required();
    s.Input("data");
  }

  static void Relate(Relations& r) { r.Equal(r.Output(), r.Input()); }

  Value Lower(Lowering& b) const {
    const Value x = b.Input();
    if (act_type == Type::kRelu) return Relu(x);
    if (act_type == Type::kSigmoid) return Apply(ScalarOp::kSigmoid, x);
    if (act_type == Type::kTanh) return Apply(ScalarOp::kTanh, x);
    if (act_type == Type::kSoftRelu) return Apply(ScalarOp::kSoftplus, x);
    return x / (1 + Apply(ScalarOp::kAbs, x));
  }
};

Value Elu(Value x, double alpha) {
  return Where(Apply(ScalarOp::kGreater, x, 0), x, alpha * Apply(ScalarOp::kExpm1, x));
}

struct LeakyRelu {
  enum class Type : uint8_t { kLeaky, kPrelu, kRrelu, kElu, kSelu, kGelu };

  Type act_type = Type::kLeaky;
  double slope = 0.25;
  double lower_bound = 0.125;
  double upper_bound = 0.334;

  void Declare(auto& s) {
    s.Op("LeakyReLU", "Applies an activation that lets some of a negative input through.");
    s.Choice("act_type", act_type, {"leaky", "prelu", "rrelu", "elu", "selu", "gelu"},
             "The function; prelu learns a slope per channel, and rrelu draws one in training.");
    s.Attr("slope", slope, "The slope of leaky, and the alpha of elu.");
    s.Attr("lower_bound", lower_bound, "The least slope of rrelu.");
    s.Attr("upper_bound", upper_bound, "The greatest slope of rrelu.");
    s.Input("data").Learned("gamma", Typical::kOffset).If(act_type == Type::kPrelu);
    if (act_type == Type::kRrelu) s.Outputs({"output", "mask"});
  }

  void Relate(Relations& r) const {
    r.Equal(r.Output(), r.Input());
    if (act_type == Type::kRrelu) r.Equal(r.Output(1), r.Input());
    if (act_type != Type::kPrelu) return;
    const std::optional<Dims> data = r.ShapeOf(r.Input());
    if (!data) return;
    NeedAxes(r, *data, 1);
    if (data->size() == 1) {
      r.OneOf(r.Input(1), {*data, {1}});
    } else {
      const Dim channels = (*data)[1];
      r.OneOf(r.Input(1), {{channels}, {1}, {1, channels}, data->slice(0, 2)});
    }
  }

  std::vector<Value> LowerRandomSlopes(Lowering& b, Value x) const {
    const Value slopes =
        b.training()
            ? b.RandomUniform(x.shape(), x.dtype()) * (upper_bound - lower_bound) + lower_bound
            : b.Full(x.shape(), (lower_bound + upper_bound) / 2, x.dtype());
    return {Leaky(x, slopes), slopes};
  }

  // The slopes end at the channel axis.
  static Value LinedUp(Value gamma, int rank) {
    Dims shape = gamma.shape();
    for (int axis = 2; axis < rank; ++axis) shape.push_back(1);
    return Reshape(gamma, shape);
  }

  std::vector<Value> Lower(Lowering& b) const {
    constexpr double kSeluAlpha = 1.6732632423543772;
    constexpr double kSeluScale = 1.0507009873554805;
    const Value x = b.Input();
    if (act_type == Type::kLeaky) return {Leaky(x, slope)};
    if (act_type == Type::kPrelu) return {Leaky(x, LinedUp(b.Input("gamma"), x.rank()))};
    if (act_type == Type::kRrelu) return LowerRandomSlopes(b, x);
    if (act_type == Type::kElu) return {Elu(x, slope)};
    if (act_type == Type::kSelu) return {kSeluScale * Elu(x, kSeluAlpha)};
    return {0.5 * x * (1 + Apply(ScalarOp::kErf, x * (1 / std::numbers::sqrt2)))};
  }
};

struct HardSigmoid {
  double alpha = 0.2;
  double beta = 0.5;

  void Declare(auto& s) {
    s.Op("hard_sigmoid", "Clips alpha * x + beta to lie between 0 and 1.");
    s.Attr("alpha", alpha, "The slope.");
    s.Attr("beta", beta, "The value at zero.");
    s.Input("data");
  }

  static void Relate(Relations& r) { r.Equal(r.Output(), r.Input()); }

  Value Lower(Lowering& b) const { return Clip(alpha * b.Input() + beta, 0, 1); }
};

struct Dropout {
  enum class Mode : uint8_t { kTraining, kAlways };

  double p = 0.5;
  Mode mode = Mode::kTraining;
  Ints axes;

  void Declare(auto& s) {
    s.Op("Dropout", "In training, zeroes elements at random and scales the rest by 1 / (1 - p).");
    s.Attr("p", p, "The chance that an element is zeroed.").AtLeast(0).AtMost(1);
    s.Choice("mode", mode, {"training", "always"}, "When elements are dropped.");
    s.Attr("axes", axes, "Axes along which one draw is shared.");
    s.Ignore({"cudnn_off"});
    s.Input("data").Outputs({"output"}, 1);
  }

  void Relate(Relations& r) const {
    r.Equal(r.Output(), r.Input());
    if (axes.empty()) return;
    if (const std::optional<Dims> data = r.ShapeOf(r.Input())) {
      for (const int64_t axis : axes) AxisOf(r, axis, *data);
    }
  }

  Value Lower(Lowering& b) const {
    const Value x = b.Input();
    if (p == 0 || (mode == Mode::kTraining && !b.training())) return x;
    Dims draws = x.shape();
    for (const int64_t axis : axes) draws[CheckedAxis(axis, x.rank())] = 1;
    return DropAtRandom(x, p, draws);
  }
};

}  // namespace

struct Activations : OperatorList<Activation, LeakyRelu, HardSigmoid, Dropout> {};

}  // namespace shapewright::mxnet

template struct shapewright::Family<shapewright::mxnet::Activations>;
