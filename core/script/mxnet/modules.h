#pragma once

#include "core/script/interpreter/interpreter.h"

// These need a Session as the interpreter's host.
namespace shapewright::script {

// All that a script needs to build a network and ask for its shapes.
const Library& InferringLibrary();
void AddNumpyModules(Library& library);
// Left out of that, so that a program which only infers stays small.
ModuleDefinition RnnModule();
ModuleDefinition OperatorModule();
ModuleDefinition CustomClassesModule();

}  // namespace shapewright::script
