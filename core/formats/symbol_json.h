#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/formats/file.h"
#include "core/graph/graph.h"

namespace shapewright {

// Reads MXNet's `-symbol.json` of any era, upgraded as MXNet 1.9.1 upgrades it. Throws Error.
Graph ReadSymbolJson(const File& file);

struct SymbolFile {
  Graph graph;
  std::vector<uint32_t> node_offsets;  // Where each of the graph's nodes starts in the text.
};
SymbolFile ReadSymbolFile(const File& file);

// What MXNet 1.9.1 loads. Named sizes in a variable's shape are open to MXNet, and are kept beside
// it for ReadSymbolJson. Throws Error for a named size in an operator's attribute.
std::string WriteSymbolJson(const Graph& graph);
// The attributes in which it writes a variable's shape.
Attributes ShapeAttributes(const ShapeSpec& shape, ShapeMode mode);

}  // namespace shapewright
