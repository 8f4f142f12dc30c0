#pragma once

#include "core/script/interpreter/interpreter.h"
#include "core/script/interpreter/objects.h"

// Python's built-ins and the parts of its standard library that model definitions use.
namespace shapewright::script {

Library StandardLibrary();

// Its parts.
void AddHousekeepingModules(Library& library);
Natives BuiltinFunctions();
Natives BuiltinConstructors();
Natives TextMethods();
Natives ListMethods();
Natives TupleMethods();
Natives DictMethods();
Natives SetMethods();
Natives MathFunctions();
Value NewRange(Interpreter& in, Arguments& arguments);
// `str.format`, whose first argument is the pattern.
Value FormatWithBraces(Interpreter& in, Arguments& arguments);

}  // namespace shapewright::script
