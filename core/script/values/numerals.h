#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// Numbers as Python reads and writes them.
namespace shapewright::script {

// As `int(text, base)`, where base 0 follows a prefix. Throws std::overflow_error past 64 bits.
std::optional<int64_t> ReadInt(std::string_view text, int base);
std::optional<double> ReadFloat(std::string_view text);

std::string FloatRepr(double real);
// As printf with `style` one of f, e and g. `keeps_point` is its `#` flag.
std::string FloatText(double real, char style, int precision, bool keeps_point = false);
std::string DigitsInBase(uint64_t magnitude, int base);

}  // namespace shapewright::script
