#include <array>
#include <optional>
#include <vector>

#include "core/ops/family.h"
#include "core/ops/lowering.h"
#include "core/ops/mxnet/number.h"
#include "core/ops/mxnet/scalar_operand.h"
#include "core/ops/mxnet/variants.h"
#include "core/ops/shared/axes.h"
#include "core/ops/shared/broadcast.h"

namespace shapewright::mxnet {
namespace {

struct BinaryRow {
  Names names;
  const char* doc;
  ScalarOp op;
  bool scalar_first = false;
};

using enum ScalarOp;

constexpr auto kElementwise = std::to_array<BinaryRow>({
    {{"elemwise_add", "_plus", "_add", "_Plus"}, "lhs + rhs for equal shapes.", kAdd},
    {{"elemwise_sub", "_minus", "_sub", "_Minus"}, "lhs - rhs for equal shapes.", kSubtract},
    {{"elemwise_mul", "_mul", "_Mul"}, "lhs * rhs for equal shapes.", kMultiply},
    {{"elemwise_div", "_div", "_Div"}, "lhs / rhs for equal shapes.", kDivide},
    {{"_mod", "_Mod"}, "lhs % rhs for equal shapes.", kMod},
    {{"_power", "_Power"}, "lhs ** rhs for equal shapes.", kPower},
    {{"_maximum", "_Maximum"}, "max(lhs, rhs) for equal shapes.", kMaximum},
    {{"_minimum", "_Minimum"}, "min(lhs, rhs) for equal shapes.", kMinimum},
    {{"_hypot", "_Hypot"}, "hypot(lhs, rhs) for equal shapes.", kHypot},
    {{"_equal", "_Equal"}, "lhs == rhs for equal shapes, as 0 or 1.", kEqual},
    {{"_not_equal", "_Not_Equal"}, "lhs != rhs for equal shapes, as 0 or 1.", kNotEqual},
    {{"_greater", "_Greater"}, "lhs > rhs for equal shapes, as 0 or 1.", kGreater},
    {{"_greater_equal", "_Greater_Equal"},
     "lhs >= rhs for equal shapes, as 0 or 1.",
     kGreaterEqual},
    {{"_lesser", "_Lesser"}, "lhs < rhs for equal shapes, as 0 or 1.", kLess},
    {{"_lesser_equal", "_Lesser_Equal"}, "lhs <= rhs for equal shapes, as 0 or 1.", kLessEqual},
    {{"_logical_and", "_Logical_And"}, "lhs and rhs for equal shapes, as 0 or 1.", kAnd},
    {{"_logical_or", "_Logical_Or"}, "lhs or rhs for equal shapes, as 0 or 1.", kOr},
    {{"_logical_xor", "_Logical_Xor"}, "lhs xor rhs for equal shapes, as 0 or 1.", kXor},
});

constexpr auto kBroadcasting = std::to_array<BinaryRow>({
    {{"broadcast_add", "broadcast_plus"}, "lhs + rhs with broadcasting.", kAdd},
    {{"broadcast_sub", "broadcast_minus"}, "lhs - rhs with broadcasting.", kSubtract},
    {{"broadcast_mul"}, "lhs * rhs with broadcasting.", kMultiply},
    {{"broadcast_div"}, "lhs / rhs with broadcasting.", kDivide},
    {{"broadcast_mod"}, "lhs % rhs with broadcasting.", kMod},
    {{"broadcast_power"}, "lhs ** rhs with broadcasting.", kPower},
    {{"broadcast_maximum"}, "max(lhs, rhs) with broadcasting.", kMaximum},
    {{"broadcast_minimum"}, "min(lhs, rhs) with broadcasting.", kMinimum},
    {{"broadcast_hypot"}, "hypot(lhs, rhs) with broadcasting.", kHypot},
    {{"broadcast_equal"}, "lhs == rhs with broadcasting, as 0 or 1.", kEqual},
    {{"broadcast_not_equal"}, "lhs != rhs with broadcasting, as 0 or 1.", kNotEqual},
    {{"broadcast_greater"}, "lhs > rhs with broadcasting, as 0 or 1.", kGreater},
    {{"broadcast_greater_equal"}, "lhs >= rhs with broadcasting, as 0 or 1.", kGreaterEqual},
    {{"broadcast_lesser"}, "lhs < rhs with broadcasting, as 0 or 1.", kLess},
    {{"broadcast_lesser_equal"}, "lhs <= rhs with broadcasting, as 0 or 1.", kLessEqual},
    {{"broadcast_logical_and"}, "lhs and rhs with broadcasting, as 0 or 1.", kAnd},
    {{"broadcast_logical_or"}, "lhs or rhs with broadcasting, as 0 or 1.", kOr},
    {{"broadcast_logical_xor"}, "lhs xor rhs with broadcasting, as 0 or 1.", kXor},
});

constexpr auto kWithScalar = std::to_array<BinaryRow>({
    {{"_plus_scalar", "_PlusScalar"}, "data + scalar.", kAdd},
    {{"_minus_scalar", "_MinusScalar"}, "data - scalar.", kSubtract},
    {{"_rminus_scalar", "_RMinusScalar"}, "scalar - data.", kSubtract, true},
    {{"_mul_scalar", "_MulScalar"}, "data * scalar.", kMultiply},
    {{"_div_scalar", "_DivScalar"}, "data / scalar.", kDivide},
    {{"_rdiv_scalar", "_RDivScalar"}, "scalar / data.", kDivide, true},
    {{"_mod_scalar", "_ModScalar"}, "data % scalar.", kMod},
    {{"_rmod_scalar", "_RModScalar"}, "scalar % data.", kMod, true},
    {{"_power_scalar", "_PowerScalar"}, "data ** scalar.", kPower},
    {{"_rpower_scalar", "_RPowerScalar"}, "scalar ** data.", kPower, true},
    {{"_maximum_scalar", "_MaximumScalar"}, "max(data, scalar).", kMaximum},
    {{"_minimum_scalar", "_MinimumScalar"}, "min(data, scalar).", kMinimum},
    {{"_hypot_scalar", "_HypotScalar"}, "hypot(data, scalar).", kHypot},
    {{"_equal_scalar", "_EqualScalar"}, "data == scalar, as 0 or 1.", kEqual},
    {{"_not_equal_scalar", "_NotEqualScalar"}, "data != scalar, as 0 or 1.", kNotEqual},
    {{"_greater_scalar", "_GreaterScalar"}, "data > scalar, as 0 or 1.", kGreater},
    {{"_greater_equal_scalar", "_GreaterEqualScalar"}, "data >= scalar, as 0 or 1.", kGreaterEqual},
    {{"_lesser_scalar", "_LesserScalar"}, "data < scalar, as 0 or 1.", kLess},
    {{"_lesser_equal_scalar", "_LesserEqualScalar"}, "data <= scalar, as 0 or 1.", kLessEqual},
    {{"_logical_and_scalar", "_LogicalAndScalar"}, "data and scalar, as 0 or 1.", kAnd},
    {{"_logical_or_scalar", "_LogicalOrScalar"}, "data or scalar, as 0 or 1.", kOr},
    {{"_logical_xor_scalar", "_LogicalXorScalar"}, "data xor scalar, as 0 or 1.", kXor},
});

// States that two inputs have one shape, naming the axis on which they differ.
void RelateEqualInputs(Relations& r, Port a, Port b) {
  const std::optional<Dims> left = r.ShapeOf(a);
  const std::optional<Dims> right = r.ShapeOf(b);
  if (!left || !right || left->size() != right->size()) {
    r.Equal(a, b);
    return;
  }
  for (int axis = 0; axis < CountAxes(*left); ++axis) {
    if ((*left)[axis] == (*right)[axis]) continue;
    r.Equal((*left)[axis], (*right)[axis], EqualOnAxis(axis));
  }
}

template <const auto& kTable, class Self>
struct Binary : RowOf<kTable> {
  static std::vector<Self> Variants() { return Binary::template OnePerRow<Self>(); }

  void Declare(auto& s) const {
    this->DeclareRow(s);
    s.Input("lhs").Input("rhs");
  }

  Value Lower(Lowering& b) const {
    return Apply(this->template Get<&BinaryRow::op>(), b.Input(0), b.Input(1));
  }
};

struct Elementwise : Binary<kElementwise, Elementwise> {
  static void Relate(Relations& r) {
    RelateEqualInputs(r, r.Input(0), r.Input(1));
    r.Equal(r.Output(), r.Input());
  }
};

struct Broadcasting : Binary<kBroadcasting, Broadcasting> {
  static void Relate(Relations& r) { RelateBroadcast(r, r.Input(0), r.Input(1), r.Output()); }
};

struct WithScalar : RowOf<kWithScalar>, ScalarOperand {
  static std::vector<WithScalar> Variants() { return OnePerRow<WithScalar>(); }

  void Declare(auto& s) {
    DeclareRow(s);
    DeclareOperand(s);
  }

  Value Lower(Lowering& b) const {
    const Value x = Cast(b.Input(), b.OutputType());
    const ScalarOp op = Get<&Row::op>();
    const ValueOrNumber number = AsOperand(scalar);
    return Get<&Row::scalar_first>() ? Apply(op, number, x) : Apply(op, x, number);
  }
};

struct SumOfAll {
  static void Declare(auto& s) {
    s.Op("add_n", "The sum of any number of inputs of one shape.").Alias({"ElementWiseSum"});
    s.VariadicInputs();
  }

  static void Relate(Relations& r) {
    for (int i = 1; i < r.input_count(); ++i) RelateEqualInputs(r, r.Input(0), r.Input(i));
    r.Equal(r.Output(), r.Input());
  }

  static Value Lower(Lowering& b) {
    Value sum = b.Input();
    for (int i = 1; i < b.input_count(); ++i) sum = sum + b.Input(i);
    return sum;
  }
};

struct Selection {
  static void Declare(auto& s) {
    s.Op("where", "x where the condition is not 0, else y. A vector condition chooses rows.");
    s.Input("condition").Input("x").Input("y");
  }

  static void Relate(Relations& r) {
    RelateEqualInputs(r, r.Input(1), r.Input(2));
    r.Equal(r.Output(), r.Input(1));
    const std::optional<int> condition_rank = r.RankOf(r.Input(0));
    const std::optional<Dims> x = r.ShapeOf(r.Input(1));
    if (condition_rank > 1 || (x && x->size() <= 1)) {
      r.Equal(r.Input(0), r.Input(1));
    } else if (condition_rank && x) {
      r.Equal(r.Input(0), x->slice(0, 1));
    }
  }

  static void RelateTypes(TypeRelations& t) {
    t.Same(t.Input(1), t.Input(2));
    t.Same(t.Output(), t.Input(1));
  }

  static Value Lower(Lowering& b) {
    const Value condition = b.Input(0);
    const Value x = b.Input(1);
    return Where(condition.rank() == x.rank() ? condition : AlongAxis(condition, 0, x.rank()), x,
                 b.Input(2));
  }
};

}  // namespace

struct BinaryMaps : OperatorList<Elementwise, Broadcasting, WithScalar, SumOfAll, Selection> {};

}  // namespace shapewright::mxnet

template struct shapewright::Family<shapewright::mxnet::BinaryMaps>;
