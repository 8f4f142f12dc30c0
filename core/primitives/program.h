#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/dims/dim.h"
#include "core/dims/small_vector.h"
#include "core/graph/dtype.h"
#include "core/graph/graph.h"
#include "core/graph/shape_spec.h"
#include "core/primitives/primitive.h"

namespace shapewright {

// A position in a Program, which also stands for that instruction's result.
using InstructionId = uint32_t;
using InstructionIds = SmallVector<InstructionId, 4>;

// A lowering may split each axis of a graph's tensor in two.
inline constexpr size_t kMaxProgramRank = 2 * kMaxRank + 2;

struct Instruction {
  Primitive primitive;
  InstructionIds inputs{};
  Dims shape{};
  DType dtype = DType::kFloat32;
  NodeId node = 0;  // The graph's node that this does the work of.
};

// Instructions in an order in which each comes after its inputs.
struct Program {
  std::vector<Instruction> instructions;
  std::vector<InstructionId> outputs;
};

}  // namespace shapewright
