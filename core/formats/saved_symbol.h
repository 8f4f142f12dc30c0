#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/dims/small_vector.h"
#include "core/formats/file.h"
#include "core/graph/graph.h"

// A symbol JSON as it stands in the file, before any operator is looked up.
namespace shapewright {

// Versions are major * 10000 + minor * 100 + patch.
inline constexpr int64_t kMxnetVersion = 10901;

// Beside a `__shape__` that MXNet can read, the shape with its named sizes.
inline constexpr std::string_view kNamedShapeAttribute = "__named_shape__";
// Marks a node whose nested graphs were passed over.
inline constexpr std::string_view kSubgraphsAttribute = "__unread_subgraphs__";

struct SavedEntry {
  uint32_t node = 0;
  uint32_t output = 0;
  uint32_t offset = 0;  // In the file.
};

struct SavedNode {
  std::string op{};  // "null" for a variable.
  std::string name{};
  Attributes attributes{};  // Each name once.
  SmallVector<SavedEntry, 3> inputs{};
  std::vector<SavedEntry> control_dependencies{};
  uint32_t offset = 0;

  bool is_variable() const { return op == "null"; }
};

struct SavedSymbol {
  std::vector<SavedNode> nodes;
  std::vector<SavedEntry> heads;
  int64_t version = 800;  // Files began to state it in 0.9.
  ShapeMode shape_mode = ShapeMode::kClassic;
};

// Checks the JSON and its layout, but not what the entries refer to. Throws Error.
SavedSymbol ParseSavedSymbol(const File& file);

// Copies the file, so it is for errors only.
Location LocationIn(const File& file, size_t offset);

}  // namespace shapewright
