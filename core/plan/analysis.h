#pragma once

#include <limits>
#include <optional>
#include <vector>

#include "core/primitives/program.h"
#include "core/primitives/scalar_op.h"

// Questions that passes ask of a program.
namespace shapewright {

inline constexpr InstructionId kNoInstruction = std::numeric_limits<InstructionId>::max();

// Per instruction, whether its result is the same on every forward.
std::vector<bool> FindConstants(const Program& program);

// Per instruction, the one that reads it; kNoInstruction for an output, or with several readers.
std::vector<InstructionId> FindSoleReaders(const Program& program);

// What the instruction broadcasts, or else the instruction itself.
InstructionId BeforeBroadcast(const Program& program, InstructionId id);

// The number that fills the result, if it is plainly one.
std::optional<Scalar> NumberOf(const Program& program, InstructionId id);

// The operation of a Map that applies just one to its inputs, in their order.
std::optional<ScalarOp> SoleOperation(const Instruction& instruction);

}  // namespace shapewright
