#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/ops/family.h"
#include "core/ops/lowering.h"
#include "core/ops/mxnet/declared_shape.h"
#include "core/ops/mxnet/input_list.h"
#include "core/ops/mxnet/number.h"
#include "core/ops/mxnet/scalar_operand.h"
#include "core/ops/mxnet/variants.h"
#include "core/ops/shared/axes.h"

namespace shapewright::mxnet {
namespace {

// Operators that matter to MXNet's gradients, devices or sparse storage, and do little here.

struct HelperRow {
  Names names;
  const char* doc;
  bool has_rhs;
  std::optional<ScalarOp> op{};  // Without one, the first input is passed on.
};

constexpr auto kHelpers = std::to_array<HelperRow>({
    {{"_copyto", "_npi_copyto"}, "A copy of the data.", false},
    {{"_CrossDeviceCopy"}, "The data, at a border between devices.", false},
    {{"_identity_with_attr_like_rhs"}, "lhs, which has the shape and dtype of rhs.", true},
    {{"_grad_add"}, "The sum of two gradients of one shape.", true, ScalarOp::kAdd},
    {{"_scatter_elemwise_div"}, "lhs / rhs on the stored elements.", true, ScalarOp::kDivide},
});

struct Helper : RowOf<kHelpers> {
  static std::vector<Helper> Variants() { return OnePerRow<Helper>(); }

  void Declare(auto& s) const {
    DeclareRow(s);
    Get<&Row::has_rhs>() ? s.Input("lhs").Input("rhs") : s.Input("data");
  }

  static void Relate(Relations& r) {
    for (int i = 0; i < r.input_count(); ++i) r.Equal(r.Output(), r.Input(i));
  }

  Value Lower(Lowering& b) const {
    const std::optional<ScalarOp> op = Get<&Row::op>();
    return op ? Apply(*op, b.Input(0), b.Input(1)) : b.Input();
  }
};

struct ShiftStored : ScalarOperand {
  bool subtracts = false;

  static std::vector<ShiftStored> Variants() { return {{}, {{}, true}}; }

  void Declare(auto& s) {
    if (subtracts) {
      s.Op("_scatter_minus_scalar", "data - scalar on the stored elements.");
    } else {
      s.Op("_scatter_plus_scalar", "data + scalar on the stored elements.");
    }
    DeclareOperand(s);
  }

  Value Lower(Lowering& b) const {
    const Value x = Cast(b.Input(), b.OutputType());
    return subtracts ? x - AsOperand(scalar) : x + AsOperand(scalar);
  }
};

struct UntypedZeros {
  std::optional<Dims> shape;
  int64_t code = -1;

  void Declare(auto& s) {
    s.Op("_zeros_without_dtype", "Zeros, in the dtype that their readers ask for.");
    s.Attr("shape", shape, "The output's shape; its readers settle what is 0 or left out.")
        .AtLeast(-1);
    s.Ignore({"ctx"});
    s.Attr("dtype", code, "The code of a dtype, or -1.").AtLeast(-1).AtMost(kDTypeCount - 1);
  }

  void Relate(Relations& r) const { RelateDeclaredShape(r, shape); }

  void RelateTypes(TypeRelations& t) const {
    if (const std::optional<DType> dtype = DTypeWithCode(code)) t.Is(t.Output(), *dtype);
  }

  static Value Lower(Lowering& b) { return b.Full(b.OutputShape(), 0, b.OutputType()); }
};

bool IsMixable(DType dtype) { return IsFloat(dtype) && dtype != DType::kFloat64; }

// What `own` becomes beside `other`. Only the 16- and 32-bit floats take part.
template <bool kNarrow>
DType Mixed(DType own, DType other) {
  const bool yields = IsMixable(own) && IsMixable(other) && (own == DType::kFloat32) == kNarrow;
  return yields && (other == DType::kFloat32) != kNarrow ? other : own;
}

struct CastTogether {
  int64_t num_outputs = 1;
  bool cast_narrow = false;

  void Declare(auto& s) {
    s.Op("amp_multicast",
         "Casts the 16- and 32-bit floats among its inputs to the widest of them.");
    s.Attr("num_outputs", num_outputs, "The number of inputs.").Required().AtMost(256);
    s.Attr("cast_narrow", cast_narrow, "Cast to the narrowest instead.");
    if (const int64_t count = DeclareInputList(s, "num_outputs", "data_0"); count > 1) {
      s.NumberedOutputs(count);
    }
  }

  static void Relate(Relations& r) {
    for (int i = 0; i < r.input_count(); ++i) r.Equal(r.Output(i), r.Input(i));
  }

  // A dtype derives from at most two others. So the first two inputs settle the common one, and a
  // later input that would change it is a conflict.
  void RelateTypes(TypeRelations& t) const {
    const auto mixed = cast_narrow ? Mixed<true> : Mixed<false>;
    const int count = t.input_count();
    t.Derived(t.Output(0), t.Input(0), t.Input(std::min(1, count - 1)), mixed);
    for (int i = 1; i < count; ++i) {
      t.Derived(t.Output(i), t.Input(i), t.Output(0), mixed);
    }
    for (int i = 0; i < count; ++i) {
      for (int j = 0; j < count; ++j) t.Derived(t.Output(i), t.Output(i), t.Output(j), mixed);
    }
  }

  static std::vector<Value> Lower(Lowering& b) { return b.Inputs(); }
};

struct SparsenessPenalty {
  double target = 0.1;
  double penalty = 0.001;
  double momentum = 0.9;

  void Declare(auto& s) {
    s.Op("IdentityAttachKLSparseReg", "The data, whose gradient would favour few active units.");
    s.Attr("sparseness_target", target, "The mean activation to aim at.").AtLeast(0).AtMost(1);
    s.Attr("penalty", penalty, "The weight of the penalty.");
    s.Attr("momentum", momentum, "Of the running mean.").AtLeast(0).AtMost(1);
    s.Input("data").State("moving_avg", Typical::kScale);
  }

  static void Relate(Relations& r) {
    const std::optional<Dims> shape = KeepShape(r);
    if (!shape) return;
    NeedAxes(r, *shape, 2);
    r.Equal(r.Input(1), {(*shape)[1]});
  }

  static Value Lower(Lowering& b) { return b.Input(); }
};

}  // namespace

struct Bookkeeping
    : OperatorList<Helper, ShiftStored, UntypedZeros, CastTogether, SparsenessPenalty> {};

}  // namespace shapewright::mxnet

template struct shapewright::Family<shapewright::mxnet::Bookkeeping>;
