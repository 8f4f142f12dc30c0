#pragma once

#include <string>

#include "core/formats/file.h"
#include "core/graph/graph.h"

namespace shapewright {

// Reads MXNet's `-symbol.json` of any era, upgraded as MXNet 1.9.1 upgrades it. Throws Error.
Graph ReadSymbolJson(const File& file);

// What MXNet 1.9.1 loads. Named sizes in a variable's shape are open to MXNet, and are kept beside
// it for ReadSymbolJson. Throws Error for a named size in an operator's attribute.
std::string WriteSymbolJson(const Graph& graph);

}  // namespace shapewright
