#pragma once

#include <string>
#include <vector>

#include "core/formats/file.h"
#include "core/graph/graph.h"
#include "core/graph/tensor.h"

namespace shapewright {

// What `mx.nd.save` writes. A placeholder is no tensor.
struct SavedArrays {
  std::vector<Tensor> arrays{};
  std::vector<std::string> names{};  // One for each, or none.
};
// Both throw Error.
SavedArrays ReadArrays(const File& file);
void WriteArrays(const SavedArrays& saved, ShapeMode mode, const ByteSink& sink);

// Reads MXNet's .params of any era, or an .npz. Names lose their `arg:` or `aux:`, unnamed arrays
// are `arr_0`, `arr_1`..., and sparse ones are made dense. Throws Error.
TensorMap ReadParams(const File& file);

// Writes those of `tensors` that are variables of `graph`, as a checkpoint that MXNet 1.9.1 loads.
void WriteParams(const Graph& graph, const TensorMap& tensors, const ByteSink& sink);

}  // namespace shapewright
