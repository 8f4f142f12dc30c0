#pragma once

#include <gtest/gtest.h>

#include <ostream>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/symbol/symbol.h"

// Tables of cases, each about one call of one operator.
namespace shapewright {

// The pieces of `text` between the separators that lie outside brackets. None is empty.
std::vector<std::string> SplitOutsideBrackets(std::string_view text, char separator);

// "Pooling(kernel=(2,2), pool_type=avg)" as a node `n` over variables `i0`, `i1`...
Symbol CallOperator(std::string_view call, size_t input_count);

// The elements of float32, int32 or int64 tensors, one tensor after another.
std::vector<double> ElementsOf(std::span<const Tensor> tensors);

// Shapes are written "input input -> output", with `?` for an open dim or rank. Any conditions on
// the named sizes follow " if ", and a refusal is written "error[code]".
struct ShapeCase {
  const char* name;
  const char* call;
  const char* given;
  const char* inferred;
};
inline void PrintTo(const ShapeCase& row, std::ostream* out) { *out << row.call << row.given; }

std::string InferText(std::string_view call, std::string_view given);

class OperatorShapes : public testing::TestWithParam<ShapeCase> {};

inline constexpr auto kCaseName = [](const auto& info) { return std::string(info.param.name); };

}  // namespace shapewright
