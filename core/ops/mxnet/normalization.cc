#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "core/ops/family.h"
#include "core/ops/lowering.h"
#include "core/ops/shared/axes.h"
#include "core/ops/shared/variance.h"

namespace shapewright::mxnet {
namespace {

// States that every input after the data is a vector of the size of the data's `axis`, and gives
// the data's shape once its rank is known.
std::optional<Dims> RelateVectorsAlong(Relations& r, int64_t axis) {
  std::optional<Dims> data = KeepShape(r);
  const Dims vector = data ? Dims{(*data)[AxisOf(r, axis, *data)]} : r.Ranked(r.Input(1), 1);
  for (int i = 1; i < r.input_count(); ++i) r.Equal(r.Input(i), vector);
  return data;
}

void DeclareScaledData(Declaration& s) {
  s.Input("data").Learned("gamma", Typical::kScale).Learned("beta", Typical::kOffset);
}

void DeclareStatistics(Declaration& s, bool shown, std::string_view spread) {
  if (shown) {
    s.Outputs({"output", "mean", spread});
  } else {
    s.Outputs({"output"}, 2);
  }
}

// The output, the mean and the standard deviation, with gamma and beta along `axis`.
std::vector<Value> LowerNormalized(Lowering& b, Value x, const Ints& axes, int64_t axis,
                                   double eps) {
  const Value output = Normalize(x, axes, eps) * AlongAxis(b.Input("gamma"), axis, x.rank()) +
                       AlongAxis(b.Input("beta"), axis, x.rank());
  if (b.output_count() == 1) return {output};
  return {output, Mean(x, axes), Sqrt(Variance(x, axes) + eps)};
}

struct BatchNorm {
  enum class Kind : uint8_t { kCurrent, kWithRelu, kLegacy, kSynchronized };

  Kind kind = Kind::kCurrent;
  double eps = 1e-3;
  double momentum = 0.9;
  bool fix_gamma = true;
  bool use_global_stats = false;
  bool output_mean_var = false;
  int64_t axis = 1;

  static std::vector<BatchNorm> Variants() {
    return {{}, {Kind::kWithRelu}, {Kind::kLegacy}, {Kind::kSynchronized}};
  }

  void Declare(auto& s) {
    constexpr std::array kNames = {"BatchNorm", "_contrib_BatchNormWithReLU", "BatchNorm_v1",
                                   "_contrib_SyncBatchNorm"};
    s.Op(kNames[static_cast<size_t>(kind)],
         kind == Kind::kWithRelu
             ? "BatchNorm, then relu."
             : "Normalises each channel by its mean and variance, then scales and shifts it.");
    s.Attr("eps", eps, "Added to the variance.");
    s.Attr("momentum", momentum, "Share of the moving statistics that a training step keeps.");
    s.Attr("fix_gamma", fix_gamma, "Take gamma as 1, whatever is stored.");
    s.Attr("use_global_stats", use_global_stats, "Use the moving statistics in training too.");
    s.Attr("output_mean_var", output_mean_var, "Also give the mean and 1 / sqrt(variance + eps).");
    if (kind == Kind::kCurrent || kind == Kind::kWithRelu) {
      s.Attr("axis", axis, "The axis of the channels.");
      s.Ignore({"cudnn_off", "min_calib_range", "max_calib_range"});
    }
    if (kind == Kind::kSynchronized) s.Ignore({"ndev", "key"});
    DeclareScaledData(s);
    s.State("moving_mean", Typical::kOffset).State("moving_var", Typical::kScale);
    DeclareStatistics(s, output_mean_var, "var");
  }

  void Relate(Relations& r) const {
    RelateVectorsAlong(r, axis);
    for (int i = 1; i < r.output_count(); ++i) r.Equal(r.Output(i), r.Input(1));
  }

  static void RelateTypes(TypeRelations& t) {
    t.Same(t.Output(), t.Input());
    t.Derived(t.Input(1), t.Input(), [](DType data) {
      return data == DType::kFloat64 ? DType::kFloat64 : DType::kFloat32;
    });
    for (int i = 2; i < t.input_count(); ++i) t.Same(t.Input(i), t.Input(1));
    for (int i = 1; i < t.output_count(); ++i) t.Same(t.Output(i), t.Input(1));
  }

  std::vector<Value> Lower(Lowering& b) const {
    Value mean = b.Input("moving_mean");
    Value variance = b.Input("moving_var");
    const Value x = Cast(b.Input("data"), mean.dtype());
    if (b.training() && !use_global_stats) {
      Ints others = AxesFrom(0, x.rank());
      others.erase(others.begin() + CheckedAxis(axis, x.rank()));
      mean = Ravel(Mean(x, others));
      variance = Ravel(Variance(x, others));
    }
    const Value inverse_deviation = 1 / Sqrt(variance + eps);
    const Value scale = fix_gamma ? inverse_deviation : inverse_deviation * b.Input("gamma");
    const Value shift = b.Input("beta") - mean * scale;
    const Value output = x * AlongAxis(scale, axis, x.rank()) + AlongAxis(shift, axis, x.rank());
    return {kind == Kind::kWithRelu ? Relu(output) : output, mean, inverse_deviation};
  }
};

struct LayerNorm {
  int64_t axis = -1;
  double eps = 1e-5;
  bool output_mean_var = false;

  void Declare(auto& s) {
    s.Op("LayerNorm", "Normalises along one axis, then scales and shifts along it.");
    s.Attr("axis", axis, "The axis to normalise.");
    s.Attr("eps", eps, "Added to the variance.");
    s.Attr("output_mean_var", output_mean_var, "Also give the mean and the standard deviation.");
    DeclareScaledData(s);
    DeclareStatistics(s, output_mean_var, "std");
  }

  void Relate(Relations& r) const {
    for (int i = 1; i < r.output_count(); ++i) r.SameRank(r.Output(i), r.Input());
    std::optional<Dims> shape = RelateVectorsAlong(r, axis);
    if (!shape) return;
    (*shape)[AxisOf(r, axis, *shape)] = 1;
    for (int i = 1; i < r.output_count(); ++i) r.Equal(r.Output(i), *shape);
  }

  std::vector<Value> Lower(Lowering& b) const {
    return LowerNormalized(b, b.Input(), {axis}, axis, eps);
  }
};

struct InstanceNorm {
  double eps = 1e-3;

  void Declare(auto& s) {
    s.Op("InstanceNorm", "Normalises each channel of each sample, then scales and shifts it.");
    s.Attr("eps", eps, "Added to the variance.");
    DeclareScaledData(s);
    s.Outputs({"output"}, 2);
  }

  static void Relate(Relations& r) {
    if (const std::optional<Dims> data = RelateVectorsAlong(r, 1)) NeedAxes(r, *data, 3);
  }

  std::vector<Value> Lower(Lowering& b) const {
    return LowerNormalized(b, b.Input(), AxesFrom(2, b.Input().rank()), 1, eps);
  }
};

struct GroupNorm {
  Dim num_groups = 1;
  double eps = 1e-5;
  bool output_mean_var = false;

  void Declare(auto& s) {
    s.Op("GroupNorm", "Normalises each group of channels of a sample, then scales and shifts it.");
    s.Attr("num_groups", num_groups, "Groups of channels, each with one gamma and one beta.")
        .AtLeast(1);
    s.Attr("eps", eps, "Added to the variance.");
    s.Attr("output_mean_var", output_mean_var, "Also give the mean and the standard deviation.");
    DeclareScaledData(s);
    DeclareStatistics(s, output_mean_var, "std");
  }

  void Relate(Relations& r) const {
    r.Equal(r.Input(1), {num_groups});
    r.Equal(r.Input(2), {num_groups});
    const std::optional<Dims> data = KeepShape(r);
    if (data) {
      NeedAxes(r, *data, 3);
      r.Quotient((*data)[1], num_groups, {"cannot split {0} channels into {1} groups"});
    }
    for (int i = 1; i < r.output_count(); ++i) {
      r.Equal(r.Output(i), {data ? data->front() : r.Unknown(), num_groups});
    }
  }

  std::vector<Value> Lower(Lowering& b) const {
    return LowerNormalized(b, Reshape(b.Input(), {b.Input().dim(0), num_groups, kRest}), {2}, 1,
                           eps);
  }
};

struct L2Normalization {
  enum class Mode : uint8_t { kInstance, kChannel, kSpatial };

  double eps = 1e-10;
  Mode mode = Mode::kInstance;

  void Declare(auto& s) {
    s.Op("L2Normalization", "Divides by the root of a sum of squares.");
    s.Attr("eps", eps, "Added to the sum.");
    s.Choice("mode", mode, {"instance", "channel", "spatial"},
             "Sum over all axes but the first, over axis 1, or over the axes after it.");
    s.Input("data").Outputs({"output"}, 1);
  }

  void Relate(Relations& r) const {
    const std::optional<Dims> data = KeepShape(r);
    if (data) NeedAxes(r, *data, mode == Mode::kInstance ? 1 : 3);
  }

  Value Lower(Lowering& b) const {
    const Value x = b.Input();
    const Ints axes =
        mode == Mode::kChannel ? Ints{1} : AxesFrom(mode == Mode::kSpatial ? 2 : 1, x.rank());
    return x / Sqrt(Reduce(ReduceOp::kSum, x * x, axes) + eps);
  }
};

struct LocalResponseNorm {
  double alpha = 1e-4;
  double beta = 0.75;
  double knorm = 2;
  int64_t nsize = 1;

  void Declare(auto& s) {
    s.Op("LRN", "Divides by (knorm + alpha * the mean square of nearby channels) ** beta.");
    s.Attr("alpha", alpha, "Weight of the mean square.");
    s.Attr("beta", beta, "The exponent.");
    s.Attr("knorm", knorm, "Added to the weighted mean square.");
    s.Attr("nsize", nsize, "Channels in the window; odd.").Required().AtLeast(1).AtMost(1025);
    s.Check(nsize % 2 == 1, "needs an odd `nsize`");
    s.Input("data").Outputs({"output"}, 1);
  }

  static void Relate(Relations& r) {
    if (const std::optional<Dims> data = KeepShape(r)) NeedAxes(r, *data, 2);
  }

  Value Lower(Lowering& b) const {
    const Value x = b.Input();
    const Value squares = Pad(x * x, 1, nsize / 2, nsize / 2, PadMode::kConstant);
    Value sum = Slice(squares, 1, 0, x.dim(1));
    for (int64_t i = 1; i < nsize; ++i) sum = sum + Slice(squares, 1, i, x.dim(1));
    const Value base = sum * (alpha / static_cast<double>(nsize)) + knorm;
    // Nearly every network has the default beta, for which two roots are far cheaper than a power.
    if (beta == 0.75) return x / Sqrt(base * Sqrt(base));
    return x * Apply(ScalarOp::kPower, base, -beta);
  }
};

}  // namespace

struct Normalizations : OperatorList<BatchNorm, LayerNorm, InstanceNorm, GroupNorm, L2Normalization,
                                     LocalResponseNorm> {};

}  // namespace shapewright::mxnet

template struct shapewright::Family<shapewright::mxnet::Normalizations>;
