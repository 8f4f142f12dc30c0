#pragma once

#include <cstdint>
#include <functional>

#include "core/script/syntax/tree.h"

namespace shapewright::script {

// Gives every name in a parsed program its slot, by Python's rules of scope, and every closure its
// captures. Throws Error.
void ResolveNames(Program& program, const std::function<uint32_t(const Value&)>& global_slot);

}  // namespace shapewright::script
