#pragma once

#include <optional>

#include "core/dims/dim.h"
#include "core/script/values/value.h"

// Dims as a script sees them: an int, or an expression over named sizes that acts as one.
namespace shapewright::script {

// The dim must be of the session's pool.
Value ValueOf(Heap& heap, Dim dim);
std::optional<Dim> DimOf(const Value& value);

}  // namespace shapewright::script
