#pragma once

#include <optional>

#include "core/graph/graph.h"
#include "core/infer/inference.h"
#include "core/report/report.h"

namespace shapewright {

// A dense layer's weights settle only an image's area, while people want to hear its side. Nullopt
// where no requirement ties an image's height to its width, or where no square image works.
std::optional<SquareSizes> FindSquareSizes(const Graph& graph, const Given& given,
                                           const Inference& inference);

}  // namespace shapewright
