#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "core/graph/graph.h"
#include "core/graph/tensor.h"

namespace shapewright {

enum class TensorKind : uint8_t { kInput, kLabel, kParameter, kAuxiliary, kInternal, kOutput };

std::string_view NameOf(TensorKind kind);
inline bool IsWeight(TensorKind kind) {
  return kind == TensorKind::kParameter || kind == TensorKind::kAuxiliary;
}

// By value. A parameter is a variable that FindLearnedValues finds, or one of `weights`.
std::vector<TensorKind> ClassifyTensors(const Graph& graph, const TensorMap& weights);

}  // namespace shapewright
