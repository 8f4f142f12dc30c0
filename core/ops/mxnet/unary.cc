#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "core/ops/family.h"
#include "core/ops/lowering.h"
#include "core/ops/mxnet/reals.h"
#include "core/ops/mxnet/variants.h"

namespace shapewright::mxnet {
namespace {

struct UnaryRow {
  Names names;
  const char* doc;
  Value (*lower)(Value);
};

template <ScalarOp kOp>
Value Of(Value x) {
  return Apply(kOp, x);
}

// Integers give 0 for 0, as their division does.
template <ScalarOp kRoot>
Value OverRoot(Value x) {
  const Value quotient = 1 / Apply(kRoot, AsReal(x));
  return IsFloat(x.dtype()) ? quotient : Where(x, quotient, 0);
}

Value Unchanged(Value x) { return x; }

template <int kNumber>
Value FilledLike(Value x) {
  return x.builder().Full(x.shape(), kNumber, x.dtype());
}

using enum ScalarOp;

constexpr auto kUnaries = std::to_array<UnaryRow>({
    {{"_copy", "identity"}, "The data, unchanged.", Unchanged},
    {{"BlockGrad", "stop_gradient"}, "The data, through which no gradient flows.", Unchanged},
    {{"zeros_like"}, "Zeros in the data's shape.", FilledLike<0>},
    {{"ones_like"}, "Ones in the data's shape.", FilledLike<1>},
    {{"negative"}, "The negation.", Of<kNegate>},
    {{"abs"}, "The absolute value.", Of<kAbs>},
    {{"sign"}, "-1, 0 or 1, by the sign.", Of<kSign>},
    {{"floor"}, "Rounds down.", Of<kFloor>},
    {{"ceil"}, "Rounds up.", Of<kCeil>},
    {{"trunc"}, "Rounds towards zero.", Of<kTrunc>},
    {{"fix"}, "Rounds towards zero.", Of<kTrunc>},
    {{"round"}, "Rounds to the nearest integer, and halves away from zero.", Of<kRoundHalfAway>},
    {{"rint"}, "Rounds to the nearest integer, and halves down.", Of<kRoundHalfDown>},
    {{"_contrib_round_ste"}, "round, with the gradient of the identity.", Of<kRoundHalfAway>},
    {{"_contrib_sign_ste"}, "sign, with the gradient of the identity.", Of<kSign>},
    {{"reciprocal"}, "1 / x.", [](Value x) { return 1 / x; }},
    {{"square"}, "x * x.", [](Value x) { return x * x; }},
    {{"sqrt"}, "The square root.", Sqrt},
    {{"rsqrt"}, "1 / sqrt(x).", OverRoot<kSqrt>},
    {{"cbrt"}, "The cube root.", Of<kCbrt>},
    {{"rcbrt"}, "1 / cbrt(x).", OverRoot<kCbrt>},
    {{"exp"}, "The exponential.", Exp},
    {{"expm1"}, "exp(x) - 1, precise near zero.", Of<kExpm1>},
    {{"log"}, "The natural logarithm.", Log},
    {{"log1p"}, "log(1 + x), precise near zero.", Of<kLog1p>},
    {{"log2"}, "The logarithm to base 2.", Of<kLog2>},
    {{"log10"}, "The logarithm to base 10.", Of<kLog10>},
    {{"sin"}, "The sine.", Of<kSin>},
    {{"cos"}, "The cosine.", Of<kCos>},
    {{"tan"}, "The tangent.", Of<kTan>},
    {{"arcsin"}, "The inverse sine.", Of<kAsin>},
    {{"arccos"}, "The inverse cosine.", Of<kAcos>},
    {{"arctan"}, "The inverse tangent.", Of<kAtan>},
    {{"sinh"}, "The hyperbolic sine.", Of<kSinh>},
    {{"cosh"}, "The hyperbolic cosine.", Of<kCosh>},
    {{"tanh"}, "The hyperbolic tangent.", Of<kTanh>},
    {{"arcsinh"}, "The inverse hyperbolic sine.", Of<kAsinh>},
    {{"arccosh"}, "The inverse hyperbolic cosine.", Of<kAcosh>},
    {{"arctanh"}, "The inverse hyperbolic tangent.", Of<kAtanh>},
    {{"degrees"}, "Radians as degrees.", Degrees},
    {{"radians"}, "Degrees as radians.", Radians},
    {{"erf"}, "The error function.", Of<kErf>},
    {{"erfinv"}, "The inverse error function.", Of<kErfInv>},
    {{"gamma"}, "The gamma function.", Of<kGamma>},
    {{"gammaln"}, "The logarithm of the gamma function's absolute value.", Of<kLogGamma>},
    {{"relu"}, "max(x, 0).", Relu},
    {{"sigmoid"}, "1 / (1 + exp(-x)).", Of<kSigmoid>},
    {{"softsign"}, "x / (1 + abs(x)).", [](Value x) { return x / (1 + Apply(kAbs, x)); }},
    {{"logical_not"}, "1 where x is 0, else 0.", [](Value x) { return Apply(kEqual, x, 0); }},
    {{"_contrib_div_sqrt_dim"},
     "Divides by the square root of the last dim.",
     [](Value x) { return x / Sqrt(x.builder().Size(x.dim(-1), x.dtype())); }},
});

struct Unary : RowOf<kUnaries> {
  static std::vector<Unary> Variants() { return OnePerRow<Unary>(); }

  void Declare(auto& s) const {
    DeclareRow(s);
    s.Input("data");
  }

  static void Relate(Relations& r) { r.Equal(r.Output(), r.Input()); }
  Value Lower(Lowering& b) const { return Get<&Row::lower>()(b.Input()); }
};

struct Clipping {
  double a_min = 0;
  double a_max = 0;

  void Declare(auto& s) {
    s.Op("clip", "Brings each element between two bounds.");
    s.Attr("a_min", a_min, "The lower bound.").Required();
    s.Attr("a_max", a_max, "The upper bound.").Required();
    s.Input("data");
  }

  static void Relate(Relations& r) { r.Equal(r.Output(), r.Input()); }

  Value Lower(Lowering& b) const {
    if (a_min <= a_max) return Clip(b.Input(), a_min, a_max);
    return Where(Apply(kGreater, b.Input(), a_max), a_max, a_min);
  }
};

struct StorageConversion {
  enum class Storage : uint8_t { kDense, kRowSparse, kCsr };

  Storage storage = Storage::kDense;

  void Declare(auto& s) {
    s.Op("cast_storage", "The data, unchanged: every tensor is stored densely.");
    s.Choice("stype", storage, {"default", "row_sparse", "csr"}, "How MXNet would store it.")
        .Required();
    s.Input("data");
  }

  static void Relate(Relations& r) { r.Equal(r.Output(), r.Input()); }
  static Value Lower(Lowering& b) { return b.Input(); }
};

// Mixed precision converts only the floats of 16 and 32 bits.
template <DType kTarget>
DType InMixedPrecision(DType data) {
  return IsFloat(data) && data != DType::kFloat64 ? kTarget : data;
}

constexpr auto kMixedPrecisionByTarget = []<size_t... kCodes>(std::index_sequence<kCodes...>) {
  return std::array{&InMixedPrecision<static_cast<DType>(kCodes)>...};
}(std::make_index_sequence<kDTypeCount>());

struct Conversion {
  bool mixed_precision = false;
  DType dtype = DType::kFloat32;

  static std::vector<Conversion> Variants() { return {{}, {true}}; }

  void Declare(auto& s) {
    s.Op(mixed_precision ? "amp_cast" : "Cast", "Converts each element to another dtype.");
    if (!mixed_precision) s.Alias({"cast"});
    s.Attr("dtype", dtype, "The output's dtype.").Required();
    s.Input("data");
  }

  static void Relate(Relations& r) { r.Equal(r.Output(), r.Input()); }

  void RelateTypes(TypeRelations& t) const {
    if (!mixed_precision) return t.Is(t.Output(), dtype);
    t.Default(t.Input(), DType::kFloat32);
    t.Derived(t.Output(), t.Input(), kMixedPrecisionByTarget[static_cast<size_t>(dtype)]);
  }

  static Value Lower(Lowering& b) { return Cast(b.Input(), b.OutputType()); }
};

}  // namespace

struct UnaryMaps : OperatorList<Unary, Clipping, StorageConversion, Conversion> {};

}  // namespace shapewright::mxnet

template struct shapewright::Family<shapewright::mxnet::UnaryMaps>;
