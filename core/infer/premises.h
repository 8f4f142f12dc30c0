#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "core/graph/graph.h"
#include "core/infer/inference.h"

namespace shapewright {

enum class Witness : uint8_t { kDeclaration, kParams, kCaller };  // The later overrides.

struct ShapePremise {
  ValueId value;
  Witness witness;
  const ShapeSpec* spec;  // Null for saved weights, which have `sizes`.
  std::span<const int64_t> sizes;
};

struct TypePremise {
  ValueId value;
  DType dtype;
};

// What the variables, the saved weights and the caller say, by value and in order of it. It points
// into the graph and the Given.
struct Premises {
  std::vector<ShapePremise> shapes;
  std::vector<TypePremise> dtypes;
  std::span<const std::pair<std::string, int64_t>> sizes;
};

// Throws Error for a name that the graph lacks.
Premises GatherPremises(const Graph& graph, const Given& given);

}  // namespace shapewright
