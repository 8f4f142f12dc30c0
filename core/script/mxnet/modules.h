#pragma once

#include "core/script/interpreter/interpreter.h"

namespace shapewright::script {

// These need a Session as the interpreter's host.
void AddMxnetModules(Library& library);
void AddNumpyModules(Library& library);

}  // namespace shapewright::script
