#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "core/ops/family.h"
#include "core/ops/lowering.h"
#include "core/ops/mxnet/reals.h"
#include "core/ops/mxnet/variants.h"

namespace shapewright::mxnet {
namespace {

using enum ScalarOp;

constexpr double kInfinity = std::numeric_limits<double>::infinity();

struct MapRow {
  Names names;
  const char* doc;
  Value (*lower)(Value);
  const char* input = "x";
};

template <ScalarOp kOp>
Value Of(Value x) {
  return Apply(kOp, x);
}

Value FlipBits(Value x) {
  CheckOperands(!IsFloat(x.dtype()), "integer or bool data");
  return x.dtype() == DType::kBool ? Apply(kEqual, x, 0) : -x - 1;
}

// Unlike NumPy's, these keep an integer dtype, and truncate their results.
constexpr auto kMaps = std::to_array<MapRow>({
    {{"_np_copy"}, "The data, unchanged.", [](Value x) { return x; }, "a"},
    {{"_npx_relu"}, "max(x, 0).", Relu, "data"},
    {{"_npx_sigmoid"}, "1 / (1 + exp(-x)).", Of<kSigmoid>, "data"},
    {{"_npi_absolute", "_npi_abs"}, "The absolute value.", Of<kAbs>},
    {{"_npi_negative"}, "The negation.", Of<kNegate>},
    {{"_npi_reciprocal"}, "1 / x.", [](Value x) { return 1 / x; }},
    {{"_npi_sign"}, "-1, 0 or 1, by the sign.", Of<kSign>},
    {{"_npi_rint"}, "Rounds to the nearest integer, and halves down.", Of<kRoundHalfDown>},
    {{"_npi_ceil"}, "Rounds up.", Of<kCeil>},
    {{"_npi_floor"}, "Rounds down.", Of<kFloor>},
    {{"_npi_trunc"}, "Rounds towards zero.", Of<kTrunc>},
    {{"_npi_fix"}, "Rounds towards zero.", Of<kTrunc>},
    {{"_npi_square"}, "x * x.", [](Value x) { return x * x; }},
    {{"_npi_sqrt"}, "The square root.", Sqrt},
    {{"_npi_cbrt"}, "The cube root.", Of<kCbrt>},
    {{"_npi_exp"}, "The exponential.", Exp},
    {{"_npi_expm1"}, "exp(x) - 1, precise near zero.", Of<kExpm1>},
    {{"_npi_log"}, "The natural logarithm.", Log},
    {{"_npi_log1p"}, "log(1 + x), precise near zero.", Of<kLog1p>},
    {{"_npi_log2"}, "The logarithm to base 2.", Of<kLog2>},
    {{"_npi_log10"}, "The logarithm to base 10.", Of<kLog10>},
    {{"_npi_sin"}, "The sine.", Of<kSin>},
    {{"_npi_cos"}, "The cosine.", Of<kCos>},
    {{"_npi_tan"}, "The tangent.", Of<kTan>},
    {{"_npi_arcsin"}, "The inverse sine.", Of<kAsin>},
    {{"_npi_arccos"}, "The inverse cosine.", Of<kAcos>},
    {{"_npi_arctan"}, "The inverse tangent.", Of<kAtan>},
    {{"_npi_sinh"}, "The hyperbolic sine.", Of<kSinh>},
    {{"_npi_cosh"}, "The hyperbolic cosine.", Of<kCosh>},
    {{"_npi_tanh"}, "The hyperbolic tangent.", Of<kTanh>},
    {{"_npi_arcsinh"}, "The inverse hyperbolic sine.", Of<kAsinh>},
    {{"_npi_arccosh"}, "The inverse hyperbolic cosine.", Of<kAcosh>},
    {{"_npi_arctanh"}, "The inverse hyperbolic tangent.", Of<kAtanh>},
    {{"_npi_degrees"}, "Radians as degrees.", Degrees},
    {{"_npi_radians"}, "Degrees as radians.", Radians},
    {{"_npi_bitwise_not"}, "Flips each bit of an integer or a bool.", FlipBits},
});

template <ScalarOp kOp>
Value SizeAgainstInfinity(Value x) {
  return Apply(kOp, Apply(kAbs, AsReal(x)), kInfinity);
}

template <int kSide>
Value IsInfinityOn(Value x) {
  return Apply(kEqual, AsReal(x), kSide * kInfinity);
}

constexpr auto kTests = std::to_array<MapRow>({
    {{"_npi_logical_not"}, "Whether x is 0.", [](Value x) { return Apply(kEqual, x, 0); }},
    {{"_npi_isnan"}, "Whether x is NaN.", IsNan},
    {{"_npi_isinf"}, "Whether x is either infinity.", SizeAgainstInfinity<kEqual>},
    {{"_npi_isfinite"}, "Whether x is neither infinite nor NaN.", SizeAgainstInfinity<kLess>},
    {{"_npi_isposinf"}, "Whether x is plus infinity.", IsInfinityOn<1>},
    {{"_npi_isneginf"}, "Whether x is minus infinity.", IsInfinityOn<-1>},
});

struct ShapeKeeping {
  static void Relate(Relations& r) { r.Equal(r.Output(), r.Input()); }
};

template <const auto& kTable, class Self>
struct Unary : RowOf<kTable>, ShapeKeeping {
  static std::vector<Self> Variants() { return Unary::template OnePerRow<Self>(); }

  void Declare(auto& s) const {
    this->DeclareRow(s);
    s.Input(this->template Get<&MapRow::input>());
  }

  Value Lower(Lowering& b) const { return this->template Get<&MapRow::lower>()(b.Input()); }
};

struct Map : Unary<kMaps, Map> {};

struct Test : Unary<kTests, Test> {
  static void RelateTypes(TypeRelations& t) { t.Is(t.Output(), DType::kBool); }
};

struct Around : ShapeKeeping {
  int64_t decimals = 0;

  void Declare(auto& s) {
    s.Op("_npi_around", "Rounds to a number of decimal places, and halves to even.");
    s.Attr("decimals", decimals, "Places after the point; before it if negative.");
    s.Input("x");
  }

  Value Lower(Lowering& b) const {
    if (decimals >= 0 && !IsFloat(b.OutputType())) return b.Input();
    const Value x = AsReal(b.Input());
    // A power of ten is exact, and its reciprocal is not.
    const double scale = std::pow(10.0, std::abs(static_cast<double>(decimals)));
    return decimals < 0 ? Apply(kRoundHalfEven, x / scale) * scale
                        : Apply(kRoundHalfEven, x * scale) / scale;
  }
};

double GreatestFinite(DType dtype) {
  if (dtype == DType::kFloat16) return 0x1.ffcp15;
  if (dtype == DType::kBfloat16) return 0x1.fep127;
  if (dtype == DType::kFloat32) return std::numeric_limits<float>::max();
  return std::numeric_limits<double>::max();
}

struct NanToNumber : ShapeKeeping {
  double nan = 0;
  std::optional<double> posinf;
  std::optional<double> neginf;

  void Declare(auto& s) {
    s.Op("_npi_nan_to_num", "Puts numbers in place of NaN and the infinities.");
    s.Ignore({"copy"});
    s.Attr("nan", nan, "What NaN becomes.");
    s.Attr("posinf", posinf, "What plus infinity becomes; the dtype's greatest number if None.");
    s.Attr("neginf", neginf, "What minus infinity becomes; the dtype's least number if None.");
    s.Input("data");
  }

  Value Lower(Lowering& b) const {
    const Value x = b.Input();
    if (!IsFloat(x.dtype())) return x;
    const double greatest = GreatestFinite(x.dtype());
    Value result = Where(IsNan(x), nan, x);
    result = Where(Apply(kEqual, x, kInfinity), posinf.value_or(greatest), result);
    return Where(Apply(kEqual, x, -kInfinity), neginf.value_or(-greatest), result);
  }
};

}  // namespace

struct NumpyUnaryMaps : OperatorList<Map, Test, Around, NanToNumber> {};

}  // namespace shapewright::mxnet

template struct shapewright::Family<shapewright::mxnet::NumpyUnaryMaps>;
