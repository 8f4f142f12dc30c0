#pragma once

#include <cstddef>
#include <cstdint>

namespace shapewright::cpu {

enum class LineOp : uint8_t { kSum, kMax, kMin, kSoftmax, kLogSoftmax, kNormalize };

constexpr bool Reduces(LineOp op) { return op <= LineOp::kMin; }

// `count` lines of `length` elements. With a stride of 1 the lines lie end to end. With a greater
// one they lie side by side: element i of line j is at i * stride + j. A reduction writes one
// element per line, and the others write lines that lie as the input's do.
struct Lines {
  LineOp op;
  const float* input;
  float* output;
  size_t count;
  size_t length;
  size_t stride;
  float epsilon;  // For kNormalize.
};
void ApplyToLines(const Lines& lines);

}  // namespace shapewright::cpu
