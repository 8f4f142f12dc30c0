#pragma once

#include <cstdint>
#include <string_view>

#include "core/dims/dim.h"
#include "core/dims/small_vector.h"
#include "core/graph/dtype.h"
#include "core/graph/tensor.h"
#include "core/primitives/primitive.h"
#include "core/primitives/program.h"

namespace shapewright {

class Builder;

// A result in a program under construction. core/primitives/functions.h makes more from it.
class Value {
 public:
  Value() = default;  // No value.
  Value(Builder& builder, InstructionId id) : builder_(&builder), id_(id) {}

  explicit operator bool() const { return builder_ != nullptr; }
  Builder& builder() const { return *builder_; }
  InstructionId id() const { return id_; }

  Dims shape() const;
  DType dtype() const;
  int rank() const;
  // Here and wherever a function takes an axis, a negative one counts from the end.
  Dim dim(int64_t axis) const;

 private:
  Builder* builder_ = nullptr;
  InstructionId id_ = 0;
};

using Values = SmallVector<Value, 4>;

// Appends instructions to a program. Its methods make the values that have no inputs.
class Builder {
 public:
  explicit Builder(Program& program) : program_(program) {}

  Value Variable(uint32_t id, Dims shape, DType dtype);
  Value Literal(Tensor tensor);
  Value Full(const Dims& shape, Scalar number, DType dtype);
  Value Constant(Scalar number, DType dtype);  // Of rank 0.
  Value Size(Dim dim, DType dtype);            // Of rank 0.
  Value Sizes(const Dims& dims);               // An int64 vector.
  Value Iota(Dim count, DType dtype);          // 0, 1, ..., count - 1

  // Each draws afresh on every forward.
  Value RandomUniform(const Dims& shape, DType dtype);  // In [0, 1).
  Value RandomNormal(const Dims& shape, DType dtype);
  Value RandomInteger(const Dims& shape, int64_t low, int64_t high,
                      DType dtype);  // In [low, high).

  // Unchecked: the functions that call this work out the shape and the dtype.
  Value Add(Primitive primitive, const Values& inputs, Dims shape, DType dtype);
  uint32_t NextRandomStream() { return random_streams_++; }
  const Instruction& instruction(InstructionId id) const { return program_.instructions[id]; }

  NodeId node = 0;  // Recorded in the instructions that are added.

 private:
  Program& program_;
  uint32_t random_streams_ = 0;
};

// The checks that the builder's functions share. Each throws an Error, which points at a fault in
// a lowering, since inference has already checked what the user gave.
void CheckOperands(bool condition, std::string_view what_is_needed);
// Whether the dims can be equal. Symbolic ones get the benefit of the doubt.
bool MayEqual(Dim a, Dim b);
// From 0 to rank - 1.
int CheckedAxis(int64_t axis, int rank);
// By NumPy's rule.
Dims BroadcastShapes(const Dims& a, const Dims& b);

}  // namespace shapewright
