#include "core/report/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "core/formats/utf8.h"

namespace shapewright {
namespace {

struct CodePoints {
  char32_t first;
  char32_t last;
};

// Controls, line separators, and the marks that reorder what follows them.
constexpr CodePoints kObeyed[] = {{0, 0x1F}, {0x7F, 0x9F}, {0x2028, 0x202E}, {0x2066, 0x2069}};

// The common blocks of Unicode's combining marks and of its wide characters.
constexpr CodePoints kZeroWidth[] = {{0x300, 0x36F},   {0x1AB0, 0x1AFF}, {0x1DC0, 0x1DFF},
                                     {0x200B, 0x200F}, {0x20D0, 0x20FF}, {0x3099, 0x309A},
                                     {0xFE00, 0xFE0F}, {0xFE20, 0xFE2F}, {0xFEFF, 0xFEFF}};
constexpr CodePoints kDoubleWidth[] = {{0x1100, 0x115F},   {0x2E80, 0xA4CF},   {0xAC00, 0xD7A3},
                                       {0xF900, 0xFAFF},   {0xFE30, 0xFE6F},   {0xFF00, 0xFF60},
                                       {0xFFE0, 0xFFE6},   {0x1F300, 0x1F64F}, {0x1F680, 0x1F6FF},
                                       {0x1F900, 0x1FAFF}, {0x20000, 0x3FFFD}};

bool IsIn(std::span<const CodePoints> ranges, char32_t code) {
  return std::ranges::any_of(
      ranges, [&](CodePoints range) { return range.first <= code && code <= range.last; });
}

}  // namespace

std::string Printable(std::string_view text) {
  std::string printable;
  printable.reserve(text.size());
  while (!text.empty()) {
    const std::string_view before = text;
    const char32_t code = TakeCodePoint(text);
    if (code != kInvalidUtf8 && !IsIn(kObeyed, code)) {
      printable += before.substr(0, before.size() - text.size());
    } else if (code == '\n') {
      printable += "\\n";
    } else if (code == kInvalidUtf8 || code < 0x80) {
      printable += fmt::format("\\x{:02x}", static_cast<unsigned char>(before.front()));
    } else {
      printable += fmt::format("\\u{:04x}", static_cast<uint32_t>(code));
    }
  }
  return printable;
}

size_t DisplayWidth(std::string_view text) {
  size_t width = 0;
  while (!text.empty()) {
    const char32_t code = TakeCodePoint(text);
    width += code < 0x80 ? 1 : IsIn(kZeroWidth, code) ? 0 : IsIn(kDoubleWidth, code) ? 2 : 1;
  }
  return width;
}

std::string Paint(std::string_view text, Style style, Colour colour) {
  if (colour == Colour::kNone || style == Style::kPlain || text.empty()) return std::string(text);
  constexpr const char* kCodes[] = {"0", "1", "2", "1;31", "1;33", "1;34", "1;32"};
  return fmt::format("\x1b[{}m{}\x1b[0m", kCodes[static_cast<int>(style)], text);
}

std::string DescribeShape(std::span<const Dim> shape, const std::function<bool(Dim)>& is_shown) {
  std::string text = "(";
  for (const Dim dim : shape) {
    text.append(text.size() == 1 ? "" : ", ").append(is_shown(dim) ? ToString(dim) : "?");
  }
  return Printable(text) + (shape.size() == 1 ? ",)" : ")");
}

std::string DescribeValue(const Inference& inference, ValueId value,
                          const std::set<std::string_view>& named) {
  const auto shape = inference.ShapeOf(value);
  const auto is_shown = [&](Dim dim) {
    return inference.IsSettled(dim) || (!named.empty() && named.contains(ToString(dim)));
  };
  std::string text = shape ? DescribeShape(*shape, is_shown) : "?";
  const DType dtype = inference.TypeOf(value).value_or(DType::kFloat32);
  if (dtype != DType::kFloat32) text.append(" ").append(NameOf(dtype));
  return text;
}

std::set<std::string_view> WordsOf(std::string_view formula) {
  std::set<std::string_view> words;
  for (size_t at = 0; at < formula.size();) {
    const size_t end = std::min(formula.find_first_of(" (),-", at), formula.size());
    words.insert(formula.substr(at, end - at));
    at = end + 1;
  }
  return words;
}

}  // namespace shapewright
