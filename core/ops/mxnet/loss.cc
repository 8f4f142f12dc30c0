#include <cmath>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/ops/family.h"
#include "core/ops/lowering.h"
#include "core/ops/mxnet/reals.h"
#include "core/ops/shared/axes.h"
#include "core/ops/shared/count.h"

namespace shapewright::mxnet {
namespace {

struct RegressionOutput {
  enum class Kind : uint8_t { kLinear, kAbsolute, kLogistic };

  Kind kind = Kind::kLinear;
  double grad_scale = 1;

  static std::vector<RegressionOutput> Variants() {
    return {{}, {Kind::kAbsolute}, {Kind::kLogistic}};
  }

  void Declare(auto& s) {
    if (kind == Kind::kLinear) {
      s.Op("LinearRegressionOutput", "The data, trained by squared error.");
    } else if (kind == Kind::kAbsolute) {
      s.Op("MAERegressionOutput", "The data, trained by absolute error.");
    } else {
      s.Op("LogisticRegressionOutput", "The data's sigmoid, trained by cross-entropy.");
    }
    s.Attr("grad_scale", grad_scale, "Multiplies the gradient.");
    s.Input("data").Label("label");
  }

  static void Relate(Relations& r) {
    const std::optional<Dims> data = KeepShape(r);
    if (!data) return;
    NeedAxes(r, *data, 1);
    const std::optional<Dims> label = r.ShapeOf(r.Input(1));
    if (!label) {
      const bool is_column = data->size() == 2 && r.IsEqual((*data)[1], 1) == true;
      r.Default(r.Input(1), is_column ? data->slice(0, 1) : *data);
      return;
    }
    NeedAxes(r, *label, 1, "a label");
    r.Equal(data->front(), label->front(), {"gets {0} samples, but labels for {1}", 0});
    EqualCounts(r, data->slice(1), label->slice(1),
                {"needs a label for each value, but gets {1} for each sample of {0}"});
  }

  Value Lower(Lowering& b) const {
    return kind == Kind::kLogistic ? Apply(ScalarOp::kSigmoid, b.Input()) : b.Input();
  }
};

struct SvmOutput {
  double margin = 1;
  double regularization_coefficient = 1;
  bool use_linear = false;

  void Declare(auto& s) {
    s.Op("SVMOutput", "The data, trained by a hinge loss.");
    s.Attr("margin", margin, "Scores beyond it cost nothing.");
    s.Attr("regularization_coefficient", regularization_coefficient, "Multiplies the gradient.");
    s.Attr("use_linear", use_linear, "Use the hinge itself rather than its square.");
    s.Input("data").Label("label");
  }

  static void Relate(Relations& r) {
    r.Equal(r.Output(), r.Input());
    const std::optional<Dims> data = ShapeRankedLike(r, r.Input(), r.Input(1), 1);
    if (!data) return;
    NeedAxes(r, *data, 2);
    r.Equal(r.Input(1), Without(*data, data->size() - 1));
  }

  static Value Lower(Lowering& b) { return b.Input(); }
};

struct MakeLoss {
  enum class Normalization : uint8_t { kNull, kBatch, kValid };

  double grad_scale = 1;
  double valid_thresh = 0;
  Normalization normalization = Normalization::kNull;

  void Declare(auto& s) {
    s.Op("MakeLoss", "The data, marked as a loss whose gradient is grad_scale.");
    s.Attr("grad_scale", grad_scale, "The gradient of each element.");
    s.Attr("valid_thresh", valid_thresh, "Elements above it count as valid.");
    s.Choice("normalization", normalization, {"null", "batch", "valid"},
             "Divide the gradient by nothing, by the batch, or by the valid elements.");
    s.Input("data");
  }

  static void Relate(Relations& r) { r.Equal(r.Output(), r.Input()); }
  static Value Lower(Lowering& b) { return b.Input(); }
};

struct LossMarker {
  static void Declare(auto& s) {
    s.Op("make_loss", "The data, marked as a loss whose gradient is 1.");
    s.Input("data").Outputs({"loss"});
  }

  static void Relate(Relations& r) { r.Equal(r.Output(), r.Input()); }
  static Value Lower(Lowering& b) { return b.Input(); }
};

struct GradientMultiplier {
  double scalar = 1;

  void Declare(auto& s) {
    s.Op("_contrib_gradientmultiplier", "The data, whose gradient is multiplied.");
    s.Attr("scalar", scalar, "The factor.");
    s.Ignore({"is_int"});
    s.Input("data");
  }

  static void Relate(Relations& r) { r.Equal(r.Output(), r.Input()); }
  static Value Lower(Lowering& b) { return b.Input(); }
};

struct SmoothL1 {
  double sigma = 1;

  void Declare(auto& s) {
    s.Op("smooth_l1", "A parabola near zero that goes on as the absolute value.");
    s.Attr("scalar", sigma, "The parabola ends at 1 / scalar ** 2.");
    s.Input("data");
  }

  static void Relate(Relations& r) { r.Equal(r.Output(), r.Input()); }

  Value Lower(Lowering& b) const {
    // Like every scalar operand, it takes the data's dtype.
    const double scalar = IsFloat(b.OutputType()) ? sigma : std::trunc(sigma);
    const double knee = 1 / (scalar * scalar);
    const Value size = Apply(ScalarOp::kAbs, AsReal(b.Input()));
    return Where(Apply(ScalarOp::kGreater, size, knee), size - 0.5 * knee,
                 size * size * (0.5 * scalar * scalar));
  }
};

struct SoftmaxCrossEntropy {
  static void Declare(auto& s) {
    s.Op("softmax_cross_entropy", "Sums -log softmax(row)[label] over the rows.");
    s.Input("data").Input("label", Typical::kIndex);
  }

  static void Relate(Relations& r) {
    r.Equal(r.Input(1), r.Ranked(r.Input(), 2).slice(0, 1));
    r.Equal(r.Output(), Dims{1});
  }

  static Value Lower(Lowering& b) {
    const Value chosen =
        TakeAlong(LogSoftmax(b.Input(), 1), ExpandDims(b.Input(1), 1), 1, IndexMode::kClip);
    // MXNet lets no probability count as less than 1e-8.
    return -Reduce(ReduceOp::kSum, Maximum(chosen, std::log(1e-8)), {0});
  }
};

}  // namespace

struct Losses : OperatorList<RegressionOutput, SvmOutput, MakeLoss, LossMarker, GradientMultiplier,
                             SmoothL1, SoftmaxCrossEntropy> {};

}  // namespace shapewright::mxnet

template struct shapewright::Family<shapewright::mxnet::Losses>;
