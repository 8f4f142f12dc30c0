#pragma once

#include <string>

#include "core/ops/lowerings.h"
#include "core/ops/registry.h"

// How the program gets by until its later parts are loaded.
namespace shapewright::wasm {

[[noreturn]] void AskForExtras(const std::string& what);

// What stands behind mxnet::Operators(). The extras set it. Were it not volatile, the optimiser
// would see its one value and link that into the core.
inline const Registry& (*volatile all_operators)() = nullptr;

// What stands behind mxnet::OperatorLowerings(). At first an uncommon one only asks for its part.
Lowerings& LoadedLowerings();

}  // namespace shapewright::wasm
