#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "core/dims/small_vector.h"

// Tuples and numbers as Python 2 and 3 write them, and as people type them.
namespace shapewright {

using TupleItems = SmallVector<std::string_view, 8>;

std::string_view Trim(std::string_view text);

// The trimmed and unquoted items of "(3, 3)", "[3,3]", "(2,)", "()", "3, 3" or "3". Commas inside
// inner parentheses do not split.
TupleItems SplitTuple(std::string_view text);

// Reads "8", "+8" and "8L".
std::optional<int64_t> ParseInteger(std::string_view text);

}  // namespace shapewright
