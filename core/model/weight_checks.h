#pragma once

#include <optional>
#include <string_view>

#include "core/graph/diagnostic.h"
#include "core/graph/graph.h"
#include "core/graph/tensor.h"
#include "core/infer/inference.h"

// Whether a file of weights belongs to a graph. `file_name` is for the messages.
namespace shapewright {

// Some checkpoints hold the last batch too. What the caller gives a shape for is an input.
TensorMap WithoutInputs(TensorMap weights, const Given& given);

// Throws Error where the file has none of the graph's weights, and gives a warning where it lacks
// some. A weight whose shape is in `given` is an input, and so is not missing.
std::optional<Diagnostic> CheckWeightNames(const Graph& graph, const Given& given,
                                           std::string_view file_name);

// For use after a conflict. Throws Error where the weights alone are to blame: they fit the graph
// at no input shape.
void CheckWeightShapes(const Graph& graph, const Given& given, std::string_view file_name);

}  // namespace shapewright
