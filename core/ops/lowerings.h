#pragma once

#include <string_view>
#include <unordered_map>

namespace shapewright {

class Lowering;
class Rule;

// Builds the primitives of one node from its rule, and sets the node's outputs.
using LowerFunction = void (*)(const Rule& rule, Lowering& lowering);

// By registered name. An operator that cannot run is absent. Kept apart from the Registry so that
// a program which only infers does not link them.
using Lowerings = std::unordered_map<std::string_view, LowerFunction>;

}  // namespace shapewright
