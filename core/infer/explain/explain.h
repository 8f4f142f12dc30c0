#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/graph/diagnostic.h"
#include "core/graph/graph.h"
#include "core/infer/explain/remedies.h"
#include "core/infer/inference.h"

namespace shapewright {

// Runs the script again with a fix's edits made. Nullopt where it then fails.
using Rebuild = std::function<std::optional<Graph>(const Fix& fix)>;

// As Infer, and each conflict also has its causes, verified fixes and the nearest input sizes that
// work. It costs no more than Infer where there is no conflict. With `rebuild`, a fix keeps its
// text edits only if the edited script is rid of the conflict too.
Inference Diagnose(const Graph& graph, const Given& given, const Remedies& remedies,
                   const Rebuild& rebuild = nullptr);

struct DimStory {
  std::string size;
  std::vector<Cause> steps;  // From where the size starts to the tensor. Idle layers are left out.
};

// How each dim of the value came about. Nullopt where its rank is open.
std::optional<std::vector<DimStory>> Why(const Graph& graph, const Given& given,
                                         const Remedies& remedies, ValueId value);

// The source's text with the fix's edits made.
std::string ApplyEdits(const Fix& fix);

}  // namespace shapewright
