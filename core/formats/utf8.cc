#include "core/formats/utf8.h"

#include <bit>
#include <cstddef>

namespace shapewright {

char32_t TakeCodePoint(std::string_view& text) {
  const auto lead = static_cast<unsigned char>(text.front());
  text.remove_prefix(1);
  if (lead < 0x80) return lead;
  const auto trailing = static_cast<size_t>(std::countl_one(lead) - 1);
  if (trailing < 1 || trailing > 3 || trailing > text.size()) return kInvalidUtf8;
  char32_t code = lead & (0x3F >> trailing);
  for (const char byte : text.substr(0, trailing)) {
    if ((byte & 0xC0) != 0x80) return kInvalidUtf8;
    code = code << 6 | (byte & 0x3F);
  }
  constexpr char32_t kLeast[] = {0x80, 0x800, 0x10000};  // Anything less has a shorter form.
  const bool is_surrogate = code >= 0xD800 && code < 0xE000;
  if (code < kLeast[trailing - 1] || code > 0x10FFFF || is_surrogate) return kInvalidUtf8;
  text.remove_prefix(trailing);
  return code;
}

}  // namespace shapewright
