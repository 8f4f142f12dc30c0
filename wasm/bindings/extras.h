#pragma once

#include <string>

#include "core/ops/registry.h"

// How the core gets by until the extras are loaded.
namespace shapewright::wasm {

[[noreturn]] void AskForExtras(const std::string& what);

// What stands behind mxnet::Operators(). The extras set it.
inline const Registry& (*all_operators)() = nullptr;

}  // namespace shapewright::wasm
