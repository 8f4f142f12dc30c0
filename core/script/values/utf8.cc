#include "core/script/values/utf8.h"

#include <algorithm>
#include <array>
#include <bit>

namespace shapewright::script {
namespace {

bool StartsCodePoint(char byte) { return (byte & 0xC0) != 0x80; }

// The least code point that takes 1, 2, 3 and 4 bytes.
constexpr std::array<char32_t, 4> kLeast = {0, 0x80, 0x800, 0x10000};

}  // namespace

char32_t NextCodePoint(std::string_view text, size_t& offset) {
  const auto first = static_cast<unsigned char>(text[offset++]);
  if (first < 0x80) return first;
  const size_t more = std::countl_one(first) - 1;
  if (more == 0 || more > 3 || offset + more > text.size()) return kInvalidCodePoint;
  char32_t code = first & (0x3F >> more);
  for (const char byte : text.substr(offset, more)) {
    if (StartsCodePoint(byte)) return kInvalidCodePoint;
    code = code << 6 | (byte & 0x3F);
  }
  if (code < kLeast[more] || !IsCodePoint(code)) return kInvalidCodePoint;
  offset += more;
  return code;
}

bool IsCodePoint(char32_t code) { return code < 0xD800 || (code > 0xDFFF && code <= 0x10FFFF); }

void AppendCodePoint(std::string& text, char32_t code) {
  int more = 3;
  while (code < kLeast[more]) --more;
  text += static_cast<char>((more == 0 ? 0 : 0xFF80 >> more) | code >> 6 * more);
  while (more-- > 0) text += static_cast<char>(0x80 | (code >> 6 * more & 0x3F));
}

size_t CountCodePoints(std::string_view text) {
  return std::ranges::count_if(text, StartsCodePoint);
}

size_t OffsetOfCodePoint(std::string_view text, size_t index) {
  for (size_t offset = 0; offset < text.size(); ++offset) {
    if (StartsCodePoint(text[offset]) && index-- == 0) return offset;
  }
  return text.size();
}

}  // namespace shapewright::script
