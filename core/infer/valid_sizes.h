#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/dims/range.h"
#include "core/infer/inference.h"
#include "core/infer/solving_relations.h"

namespace shapewright {

// How far a search for the nearest size that works goes.
inline constexpr int64_t kMostSizesTried = 8192;

// Whether what the solver knows lets these resolved sizes have these values. Whatever also speaks
// of other symbols is given the benefit of the doubt.
bool Accepts(Knowledge& known, const Dims& sizes, const Ints& values);

struct ValidSizes {
  Ints valid{};
  std::optional<int64_t> below{};  // The nearest on each side, also outside the range.
  std::optional<int64_t> above{};
};

// The values in `range` of a named or open size at which the graph works, from one solution of it.
// `given` has no value for it. Throws Error where there is no such size.
ValidSizes FindValidSizes(const Graph& graph, Given given, const std::string& name, Range range,
                          int64_t near);

}  // namespace shapewright
