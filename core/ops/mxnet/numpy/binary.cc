#include <array>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "core/ops/family.h"
#include "core/ops/lowering.h"
#include "core/ops/mxnet/number.h"
#include "core/ops/mxnet/numpy/broadcast_inputs.h"
#include "core/ops/mxnet/reals.h"
#include "core/ops/mxnet/variants.h"
#include "core/ops/shared/broadcast.h"

namespace shapewright::mxnet {
namespace {

// Which dtypes an operator takes and gives.
enum class Typing : uint8_t {
  kArithmetic,  // Two tensors may differ.
  kQuotient,    // So may these, and integers give float32.
  kAlike,       // From here on, two tensors have one dtype.
  kTest,        // Gives bool.
  kFloats,
  kIntegers,  // Or bools.
};

struct BinaryRow {
  Names names;
  const char* doc;
  Value (*lower)(Value, Value);
  Typing typing = Typing::kArithmetic;
  bool scalar_first = false;
};

using enum ScalarOp;
using enum Typing;

template <ScalarOp kOp>
Value Of(Value a, Value b) {
  return Apply(kOp, a, b);
}

Value TimesPowerOfTwo(Value a, Value b) { return AsReal(a) * Apply(kPower, 2, AsReal(b)); }

Value LeastCommonMultiple(Value a, Value b) { return Apply(kAbs, a / Apply(kGcd, a, b) * b); }

constexpr auto kOfTensors = std::to_array<BinaryRow>({
    {{"_npi_add"}, "lhs + rhs with broadcasting.", Of<kAdd>},
    {{"_npi_subtract"}, "lhs - rhs with broadcasting.", Of<kSubtract>},
    {{"_npi_multiply"}, "lhs * rhs with broadcasting.", Of<kMultiply>},
    {{"_npi_true_divide"}, "lhs / rhs with broadcasting, as floats.", Of<kDivide>, kQuotient},
    {{"_npi_mod"}, "lhs % rhs with broadcasting.", Of<kMod>},
    {{"_npi_power"}, "lhs ** rhs with broadcasting.", Of<kPower>},
    {{"_npi_copysign"}, "lhs with the sign of rhs, with broadcasting.", Of<kCopySign>, kAlike},
    {{"_npi_ldexp"}, "lhs * 2 ** rhs with broadcasting.", TimesPowerOfTwo, kAlike},
    {{"_npi_arctan2"}, "The angle of the point (x2, x1), with broadcasting.", Of<kAtan2>, kFloats},
    {{"_npi_hypot"}, "hypot(x1, x2) with broadcasting.", Of<kHypot>, kFloats},
    {{"_npi_lcm"}, "The least common multiple, with broadcasting.", LeastCommonMultiple, kIntegers},
    {{"_npi_bitwise_and"}, "The bits set in both, with broadcasting.", Of<kBitAnd>, kIntegers},
    {{"_npi_bitwise_or"}, "The bits set in either, with broadcasting.", Of<kBitOr>, kIntegers},
    {{"_npi_bitwise_xor"}, "The bits that differ, with broadcasting.", Of<kBitXor>, kIntegers},
    {{"_npi_equal"}, "lhs == rhs with broadcasting.", Of<kEqual>, kTest},
    {{"_npi_not_equal"}, "lhs != rhs with broadcasting.", Of<kNotEqual>, kTest},
    {{"_npi_greater"}, "lhs > rhs with broadcasting.", Of<kGreater>, kTest},
    {{"_npi_greater_equal"}, "lhs >= rhs with broadcasting.", Of<kGreaterEqual>, kTest},
    {{"_npi_less"}, "lhs < rhs with broadcasting.", Of<kLess>, kTest},
    {{"_npi_less_equal"}, "lhs <= rhs with broadcasting.", Of<kLessEqual>, kTest},
});

constexpr auto kWithScalar = std::to_array<BinaryRow>({
    {{"_npi_add_scalar"}, "data + scalar.", Of<kAdd>},
    {{"_npi_subtract_scalar"}, "data - scalar.", Of<kSubtract>},
    {{"_npi_rsubtract_scalar"}, "scalar - data.", Of<kSubtract>, kArithmetic, true},
    {{"_npi_multiply_scalar"}, "data * scalar.", Of<kMultiply>},
    {{"_npi_true_divide_scalar"}, "data / scalar, as floats.", Of<kDivide>, kQuotient},
    {{"_npi_rtrue_divide_scalar"}, "scalar / data, as floats.", Of<kDivide>, kQuotient, true},
    {{"_npi_mod_scalar"}, "data % scalar.", Of<kMod>},
    {{"_npi_rmod_scalar"}, "scalar % data.", Of<kMod>, kArithmetic, true},
    {{"_npi_power_scalar"}, "data ** scalar.", Of<kPower>},
    {{"_npi_rpower_scalar"}, "scalar ** data.", Of<kPower>, kArithmetic, true},
    {{"_npi_copysign_scalar"}, "data with the sign of scalar.", Of<kCopySign>},
    {{"_npi_rcopysign_scalar"}, "scalar with the sign of data.", Of<kCopySign>, kArithmetic, true},
    {{"_npi_ldexp_scalar"}, "data * 2 ** scalar.", TimesPowerOfTwo},
    {{"_npi_rldexp_scalar"}, "scalar * 2 ** data.", TimesPowerOfTwo, kArithmetic, true},
    {{"_npi_arctan2_scalar"}, "The angle of the point (scalar, data).", Of<kAtan2>},
    {{"_npi_rarctan2_scalar"},
     "The angle of the point (data, scalar).",
     Of<kAtan2>,
     kArithmetic,
     true},
    {{"_npi_lcm_scalar"}, "The least common multiple with scalar.", LeastCommonMultiple, kIntegers},
    {{"_npi_bitwise_and_scalar"}, "The bits set in data and in scalar.", Of<kBitAnd>, kIntegers},
    {{"_npi_bitwise_or_scalar"}, "The bits set in data or in scalar.", Of<kBitOr>, kIntegers},
    {{"_npi_bitwise_xor_scalar"}, "The bits that differ from scalar's.", Of<kBitXor>, kIntegers},
    {{"_npi_equal_scalar"}, "data == scalar.", Of<kEqual>, kTest},
    {{"_npi_not_equal_scalar"}, "data != scalar.", Of<kNotEqual>, kTest},
    {{"_npi_greater_scalar"}, "data > scalar.", Of<kGreater>, kTest},
    {{"_npi_greater_equal_scalar"}, "data >= scalar.", Of<kGreaterEqual>, kTest},
    {{"_npi_less_scalar"}, "data < scalar.", Of<kLess>, kTest},
    {{"_npi_less_equal_scalar"}, "data <= scalar.", Of<kLessEqual>, kTest},
});

// States the output's dtype by the first input's. An input that is derived from itself is refused
// unless the derivation leaves its dtype as it is.
void RelateResultType(TypeRelations& t, Typing typing) {
  if (typing == kTest) return t.Is(t.Output(), DType::kBool);
  if (typing == kQuotient) return t.Derived(t.Output(), t.Input(), FloatOrFloat32);
  t.Same(t.Output(), t.Input());
  if (typing == kFloats) t.Derived(t.Input(), t.Input(), FloatOrFloat32);
  if (typing == kIntegers) {
    t.Default(t.Input(), DType::kInt32);
    t.Derived(t.Input(), t.Input(), [](DType d) { return IsFloat(d) ? DType::kInt32 : d; });
  }
}

bool IsUnsigned(DType dtype) { return NameOf(dtype).starts_with('u'); }

// Unlike in NumPy, any float wins over any integer.
DType Promoted(DType a, DType b) {
  if (a == b || b == DType::kBool) return a;
  if (a == DType::kBool) return b;
  if (IsFloat(a) != IsFloat(b)) return IsFloat(a) ? a : b;
  if (SizeOf(a) < SizeOf(b)) std::swap(a, b);
  if (SizeOf(a) > SizeOf(b) && (!IsUnsigned(a) || IsUnsigned(b))) return a;
  // Neither holds every value of the other.
  if (IsFloat(a)) return DType::kFloat32;
  return SizeOf(a) < 4 ? DType::kInt32 : DType::kInt64;
}

DType PromotedToFloat(DType a, DType b) { return FloatOrFloat32(Promoted(a, b)); }

struct OfTensors : RowOf<kOfTensors> {
  static std::vector<OfTensors> Variants() { return OnePerRow<OfTensors>(); }

  Typing typing() const { return Get<&Row::typing>(); }

  void Declare(auto& s) const {
    DeclareRow(s);
    typing() == kFloats ? s.Input("x1").Input("x2") : s.Input("lhs").Input("rhs");
  }

  static void Relate(Relations& r) { RelateBroadcast(r, r.Input(0), r.Input(1), r.Output()); }

  void RelateTypes(TypeRelations& t) const {
    if (typing() < kAlike) {
      return t.Derived(t.Output(), t.Input(0), t.Input(1),
                       typing() == kQuotient ? PromotedToFloat : Promoted);
    }
    t.Same(t.Input(0), t.Input(1));
    RelateResultType(t, typing());
  }

  Value Lower(Lowering& b) const {
    const DType dtype = typing() == kTest ? b.Input().dtype() : b.OutputType();
    return Get<&Row::lower>()(Cast(b.Input(0), dtype), Cast(b.Input(1), dtype));
  }
};

DType BesideInteger(DType data) { return data == DType::kBool ? DType::kInt64 : data; }

struct WithScalar : RowOf<kWithScalar> {
  Number scalar = {1};
  bool is_int = true;

  static std::vector<WithScalar> Variants() { return OnePerRow<WithScalar>(); }

  Typing typing() const { return Get<&Row::typing>(); }

  void Declare(auto& s) {
    DeclareRow(s);
    s.Attr("scalar", scalar, "The number.");
    s.Attr("is_int", is_int, "Whether the number counts as an integer beside integer data.");
    s.Input("data");
  }

  static void Relate(Relations& r) { r.Equal(r.Output(), r.Input()); }

  void RelateTypes(TypeRelations& t) const {
    if (typing() != kArithmetic) return RelateResultType(t, typing());
    t.Derived(t.Output(), t.Input(), is_int ? BesideInteger : FloatOrFloat64);
  }

  // A scalar need not fit the narrow integers that it is compared with.
  DType ComparedAs(DType data) const {
    return IsFloat(data) || !is_int ? FloatOrFloat64(data) : WidenedType(data);
  }

  Value Lower(Lowering& b) const {
    const DType dtype = typing() == kTest ? ComparedAs(b.Input().dtype()) : b.OutputType();
    const Value x = Cast(b.Input(), dtype);
    const Value number = AsOperand(scalar).ToValue(b, dtype);
    const auto lower = Get<&Row::lower>();
    return Get<&Row::scalar_first>() ? lower(number, x) : lower(x, number);
  }
};

struct SelectionRow {
  Names names;
  const char* doc;
  bool x_is_scalar = false;
  bool y_is_scalar = false;
};

constexpr auto kSelections = std::to_array<SelectionRow>({
    {{"_npi_where"}, "x where the condition is not 0, else y, with broadcasting."},
    {{"_npi_where_lscalar"}, "The scalar where the condition is not 0, else x.", true},
    {{"_npi_where_rscalar"}, "y where the condition is not 0, else the scalar.", false, true},
    {{"_npi_where_scalar2"}, "The number x where the condition is not 0, else y.", true, true},
});

struct Selection : RowOf<kSelections> {
  Number x;
  Number y;

  static std::vector<Selection> Variants() { return OnePerRow<Selection>(); }

  bool XIsScalar() const { return Get<&Row::x_is_scalar>(); }
  bool YIsScalar() const { return Get<&Row::y_is_scalar>(); }

  void Declare(auto& s) {
    DeclareRow(s);
    const bool both = XIsScalar() && YIsScalar();
    if (XIsScalar()) s.Attr(both ? "x" : "scalar", x, "The number where the condition holds.");
    if (YIsScalar()) s.Attr(both ? "y" : "scalar", y, "The number where it does not.");
    s.Input("condition");
    // MXNet names a lone tensor after the side that the scalar is on.
    if (!YIsScalar()) s.Input("x");
    if (!XIsScalar()) s.Input("y");
  }

  static void Relate(Relations& r) {
    if (r.input_count() == 1) return r.Equal(r.Output(), r.Input());
    if (r.input_count() == 2) return RelateBroadcast(r, r.Input(0), r.Input(1), r.Output());
    if (const std::optional<Dims> shape = BroadcastInputs(r)) r.Equal(r.Output(), *shape);
  }

  static void RelateTypes(TypeRelations& t) {
    if (t.input_count() == 1) t.Is(t.Output(), DType::kFloat32);
    for (int i = 1; i < t.input_count(); ++i) t.Same(t.Output(), t.Input(i));
  }

  Value Lower(Lowering& b) const {
    const auto number = [&](const Number& n) { return AsOperand(n).ToValue(b, b.OutputType()); };
    const Value chosen = XIsScalar() ? number(x) : b.Input(1);
    const Value otherwise = YIsScalar() ? number(y) : b.Input(b.input_count() - 1);
    return Where(b.Input(0), chosen, otherwise);
  }
};

struct Polynomial {
  static void Declare(auto& s) {
    s.Op("_npi_polyval", "A polynomial at each x. Its coefficients p start at the highest power.");
    s.Input("p").Input("x");
  }

  static void Relate(Relations& r) {
    r.Rank(r.Input(0), 1);
    r.Equal(r.Output(), r.Input(1));
  }

  static Value Lower(Lowering& b) {
    // A single power can overflow where Horner's steps would not.
    const DType dtype = IsFloat(b.OutputType()) ? DType::kFloat64 : DType::kInt64;
    const Value p = Cast(b.Input(0), dtype);
    const Value x = ExpandDims(Ravel(Cast(b.Input(1), dtype)), 1);
    const Value exponents = b.Size(p.dim(0) - 1, dtype) - b.Iota(p.dim(0), dtype);
    return Reduce(ReduceOp::kSum, p * Apply(kPower, x, exponents), {1});
  }
};

}  // namespace

struct NumpyBinaryMaps : OperatorList<OfTensors, WithScalar, Selection, Polynomial> {};

}  // namespace shapewright::mxnet

template struct shapewright::Family<shapewright::mxnet::NumpyBinaryMaps>;
