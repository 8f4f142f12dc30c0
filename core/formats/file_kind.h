#pragma once

#include <cstdint>
#include <string_view>

#include "core/formats/file.h"

namespace shapewright {

enum class FileKind : uint8_t { kJson, kScript, kParams, kZip, kNpy, kForeign };

// Judges by the first bytes. Any text that is nothing else counts as a script.
FileKind KindOf(std::string_view bytes);

// Throws an Error that says what the file is, and that `wanted` ("a .params file") was expected.
[[noreturn]] void ThrowWrongKind(const File& file, std::string_view wanted);

}  // namespace shapewright
