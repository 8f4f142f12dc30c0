#pragma once

#include <string_view>

namespace shapewright {

inline constexpr char32_t kInvalidUtf8 = 0xFFFFFFFF;

// Removes the first code point of `text`, which is not empty. Where the bytes there are not UTF-8,
// removes one and gives kInvalidUtf8.
char32_t TakeCodePoint(std::string_view& text);

}  // namespace shapewright
