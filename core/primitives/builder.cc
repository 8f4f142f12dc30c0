#include "core/primitives/builder.h"

#include <algorithm>
#include <string>
#include <utility>

#include "core/graph/diagnostic.h"
#include "core/primitives/functions.h"

namespace shapewright {
namespace {

// Narrow floats could round a draw from [0, 1) up to 1, so they are drawn on their own grid.
int PrecisionOfNarrowFloat(DType dtype) { return dtype == DType::kFloat16 ? 11 : 8; }

Value Draw(Builder& builder, Distribution distribution, const Dims& shape, DType dtype) {
  return builder.Add(prim::Random{distribution, builder.NextRandomStream()}, {}, shape, dtype);
}

}  // namespace

Dims Value::shape() const { return builder_->instruction(id_).shape; }
DType Value::dtype() const { return builder_->instruction(id_).dtype; }
int Value::rank() const { return static_cast<int>(builder_->instruction(id_).shape.size()); }
Dim Value::dim(int64_t axis) const {
  return builder_->instruction(id_).shape[CheckedAxis(axis, rank())];
}

Value Builder::Add(Primitive primitive, const Values& inputs, Dims shape, DType dtype) {
  CheckOperands(shape.size() <= kMaxProgramRank, "fewer axes");
  InstructionIds ids;
  for (const Value input : inputs) ids.push_back(input.id());
  program_.instructions.push_back(
      {std::move(primitive), std::move(ids), std::move(shape), dtype, node});
  return {*this, static_cast<InstructionId>(program_.instructions.size() - 1)};
}

Value Builder::Variable(uint32_t id, Dims shape, DType dtype) {
  return Add(prim::Variable{id}, {}, std::move(shape), dtype);
}

Value Builder::Literal(Tensor tensor) {
  Dims shape = ToDims(tensor.shape());
  const DType dtype = tensor.dtype();
  return Add(prim::Literal{std::move(tensor)}, {}, std::move(shape), dtype);
}

Value Builder::Full(const Dims& shape, Scalar number, DType dtype) {
  return BroadcastTo(Constant(number, dtype), shape);
}

Value Builder::Constant(Scalar number, DType dtype) {
  if (dtype == DType::kBool) number = number.real != 0;
  return Add(prim::Map{{{.kind = MapTerm::Kind::kNumber, .number = number}}}, {}, {}, dtype);
}

Value Builder::Size(Dim dim, DType dtype) {
  if (dim.is_constant()) return Constant(dim.value(), dtype);
  return Cast(Reshape(Sizes({dim}), {}), dtype);
}

Value Builder::Sizes(const Dims& dims) {
  return Add(prim::Sizes{dims}, {}, {static_cast<int64_t>(dims.size())}, DType::kInt64);
}

Value Builder::Iota(Dim count, DType dtype) {
  return Cast(Add(prim::Iota{}, {}, {count}, DType::kInt64), dtype);
}

Value Builder::RandomUniform(const Dims& shape, DType dtype) {
  CheckOperands(IsFloat(dtype), "a float dtype for a uniform draw");
  if (SizeOf(dtype) >= sizeof(float)) return Draw(*this, Distribution::kUniform, shape, dtype);
  const int64_t steps = int64_t{1} << PrecisionOfNarrowFloat(dtype);
  return RandomInteger(shape, 0, steps, dtype) / steps;
}

Value Builder::RandomNormal(const Dims& shape, DType dtype) {
  CheckOperands(IsFloat(dtype), "a float dtype for a normal draw");
  return Draw(*this, Distribution::kNormal, shape, dtype);
}

Value Builder::RandomInteger(const Dims& shape, int64_t low, int64_t high, DType dtype) {
  CheckOperands(low < high, "a low bound below the high one");
  const uint64_t count = static_cast<uint64_t>(high) - static_cast<uint64_t>(low);
  const Value bits = Draw(*this, Distribution::kBits, shape, DType::kUint64);
  return Cast(Cast(Apply(ScalarOp::kMod, bits, count), DType::kInt64) + low, dtype);
}

void CheckOperands(bool condition, std::string_view what_is_needed) {
  if (!condition) throw Error("cannot-run", "needs " + std::string(what_is_needed));
}

bool MayEqual(Dim a, Dim b) { return a == b || !a.is_constant() || !b.is_constant(); }

int CheckedAxis(int64_t axis, int rank) {
  CheckOperands(-rank <= axis && axis < rank, "an axis within the rank");
  return static_cast<int>(axis < 0 ? axis + rank : axis);
}

Dims BroadcastShapes(const Dims& a, const Dims& b) {
  Dims shape = a.size() < b.size() ? b : a;
  const Dims& shorter = a.size() < b.size() ? a : b;
  for (size_t i = 0; i < shorter.size(); ++i) {
    Dim& dim = shape[shape.size() - shorter.size() + i];
    const Dim other = shorter[i];
    if (other == 1 || other == dim) continue;
    CheckOperands(dim == 1 || MayEqual(dim, other), "shapes that broadcast");
    if (dim == 1 || other.is_constant()) {
      dim = other;
    } else if (!dim.is_constant()) {
      dim = Max(dim, other);
    }
  }
  return shape;
}

}  // namespace shapewright
