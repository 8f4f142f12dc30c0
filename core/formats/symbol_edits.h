#pragma once

#include <span>

#include "core/formats/file.h"
#include "core/formats/symbol_json.h"
#include "core/graph/diagnostic.h"
#include "core/infer/inference.h"

namespace shapewright {

// Gives the errors' fixes the edits that make them in `file`, from which `symbol` was read. A fix
// of a shape that is in `given`, and not in the file, gets none.
void AddSymbolEdits(const File& file, const SymbolFile& symbol, const Given& given,
                    std::span<Diagnostic> errors);

}  // namespace shapewright
