#include "core/script/values/numerals.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "core/dims/checked.h"
#include "core/script/values/utf8.h"

namespace shapewright::script {
namespace {

constexpr std::string_view kDigits = "0123456789abcdefghijklmnopqrstuvwxyz";

// In lower case, without surrounding space or the underscores between digits.
std::string Normalised(std::string_view text) {
  while (!text.empty() && IsSpace(text.front())) text.remove_prefix(1);
  while (!text.empty() && IsSpace(text.back())) text.remove_suffix(1);
  const auto is_digit = [&](size_t i) {
    return i < text.size() && (IsDigit(text[i]) || IsLetter(text[i]));
  };
  std::string plain;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '_' || !is_digit(i - 1) || !is_digit(i + 1)) plain += ToLower(text[i]);
  }
  return plain;
}

}  // namespace

std::optional<int64_t> ReadInt(std::string_view text, int base) {
  const std::string plain = Normalised(text);
  text = plain;
  const bool is_negative = text.starts_with('-');
  if (is_negative || text.starts_with('+')) text.remove_prefix(1);
  const int prefixed = text.starts_with("0x")   ? 16
                       : text.starts_with("0o") ? 8
                       : text.starts_with("0b") ? 2
                                                : 0;
  if (prefixed != 0 && (base == 0 || base == prefixed)) {
    base = prefixed;
    text.remove_prefix(2);
  } else if (base == 0) {
    if (text.starts_with('0') && text.find_first_not_of('0') != std::string_view::npos) return {};
    base = 10;
  }
  if (text.empty()) return {};
  int64_t integer = 0;
  for (const char c : text) {
    const size_t digit = kDigits.substr(0, base).find(c);
    if (digit == std::string_view::npos) return {};
    integer = CheckedAdd(CheckedMul(integer, base), (is_negative ? -1 : 1) * int64_t(digit));
  }
  return integer;
}

std::optional<double> ReadFloat(std::string_view text) {
  const std::string plain = Normalised(text);
  // strtod also takes hexadecimal and `nan(...)`.
  if (plain.empty() || plain.find_first_of("x(") != std::string::npos) return {};
  char* end = nullptr;
  const double real = std::strtod(plain.c_str(), &end);
  if (end != plain.data() + plain.size()) return {};
  return real;
}

std::string FloatRepr(double real) {
  if (std::isnan(real)) return "nan";
  std::string text = fmt::format("{}", real);
  if (text.find_first_of(".en") == std::string::npos) text += ".0";
  return text;
}

std::string FloatText(double real, char style, int precision, bool keeps_point) {
  if (!std::isfinite(real)) return FloatRepr(real);
  const std::string pattern = std::string(keeps_point ? "{:#.{}" : "{:.{}") + style + '}';
  return fmt::format(fmt::runtime(pattern), real, precision);
}

std::string DigitsInBase(uint64_t magnitude, int base) {
  std::string digits;
  for (; magnitude != 0 || digits.empty(); magnitude /= base) digits += kDigits[magnitude % base];
  std::ranges::reverse(digits);
  return digits;
}

}  // namespace shapewright::script
