#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace shapewright::script {

inline constexpr char32_t kInvalidCodePoint = 0xFFFFFFFF;

// Reads the code point at `offset` and moves past it, or past one byte if it is invalid.
char32_t NextCodePoint(std::string_view text, size_t& offset);
bool IsCodePoint(char32_t code);
void AppendCodePoint(std::string& text, char32_t code);
size_t CountCodePoints(std::string_view text);
// The offset of the code point at `index`, or the size where there are fewer.
size_t OffsetOfCodePoint(std::string_view text, size_t index);

constexpr bool IsDigit(char c) { return c >= '0' && c <= '9'; }
constexpr bool IsLower(char c) { return c >= 'a' && c <= 'z'; }
constexpr bool IsUpper(char c) { return c >= 'A' && c <= 'Z'; }
constexpr bool IsLetter(char c) { return IsLower(c) || IsUpper(c); }
constexpr bool IsSpace(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
constexpr char ToLower(char c) { return IsUpper(c) ? static_cast<char>(c - 'A' + 'a') : c; }
constexpr char ToUpper(char c) { return IsLower(c) ? static_cast<char>(c - 'a' + 'A') : c; }

}  // namespace shapewright::script
