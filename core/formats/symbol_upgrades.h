#pragma once

#include <cstdint>
#include <string_view>

#include "core/formats/saved_symbol.h"
#include "core/graph/operation.h"

// What MXNet 1.9.1 does to the files of earlier versions as it loads them.
namespace shapewright {

// Rewrites the attributes whose spelling or meaning has changed.
void UpgradeAttributes(SavedNode& node, int64_t version);

// Adds the variables that old files leave out, and moves to each input variable the attributes
// that are meant for it. `operation` is that of the node at `index`. Says whether that node's own
// attributes changed.
bool UpgradeInputs(SavedSymbol& symbol, uint32_t index, const Operation& operation);

// Whether MXNet lets this attribute pass although no operator declares it.
bool IsLegacyHint(std::string_view attribute, int64_t version);

}  // namespace shapewright
