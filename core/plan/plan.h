#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/graph/graph.h"
#include "core/graph/tensor.h"
#include "core/plan/step.h"
#include "core/primitives/program.h"

namespace shapewright {

// A block of memory that operands are views of.
struct Buffer {
  enum class Kind : uint8_t {
    kArena,
    kInput,
    kOutput,
    // The constant kinds.
    kWeight,
    kLiteral,
    kFolded,  // Written by constant steps.
  };

  Kind kind = Kind::kArena;
  size_t bytes = 0;
  int64_t arena_offset = 0;  // In bytes.
  ValueId variable = 0;      // Of an input or a weight.
  Tensor literal{};

  bool is_constant() const { return kind >= Kind::kWeight; }
};

// How to run a program at one set of shapes, on any back end.
struct Plan {
  // Whether a forward takes random numbers.
  bool Draws() const;

  std::vector<Buffer> buffers;
  // What does not change between forwards. All the writers of a buffer come before its readers.
  std::vector<Step> constant_steps;
  std::vector<Step> steps;
  std::vector<Operand> outputs;  // Each fills a buffer of its own, in row-major order.
  int64_t arena_bytes = 0;
};

// The program's dims must be constants. Throws Error for a size that cannot be addressed.
Plan MakePlan(Program program, bool optimize = true);

}  // namespace shapewright
