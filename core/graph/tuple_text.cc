#include "core/graph/tuple_text.h"

#include <charconv>

namespace shapewright {
namespace {

int NestingStep(char c) { return (c == '(' || c == '[' ? 1 : 0) - (c == ')' || c == ']' ? 1 : 0); }

// Whether the first bracket closes at the very end, unlike that of "(H + 1) // 2".
bool IsEnclosed(std::string_view text) {
  int depth = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    depth += NestingStep(text[i]);
    if (depth <= 0) return depth == 0 && i > 0 && i + 1 == text.size();
  }
  return false;
}

std::string_view Unquote(std::string_view text) {
  const bool is_quoted =
      text.size() >= 2 && text.front() == text.back() && (text[0] == '\'' || text[0] == '"');
  return is_quoted ? Trim(text.substr(1, text.size() - 2)) : text;
}

}  // namespace

std::string_view Trim(std::string_view text) {
  const auto is_space = [](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); };
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

TupleItems SplitTuple(std::string_view text) {
  text = Trim(text);
  if (IsEnclosed(text)) text = text.substr(1, text.size() - 2);
  TupleItems items;
  int depth = 0;
  size_t start = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    depth += NestingStep(text[i]);
    if (text[i] != ',' || depth != 0) continue;
    items.push_back(Unquote(Trim(text.substr(start, i - start))));
    start = i + 1;
  }
  if (const std::string_view last = Trim(text.substr(start)); !last.empty()) {
    items.push_back(Unquote(last));
  }
  return items;
}

std::optional<int64_t> ParseInteger(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  if (text.ends_with('L')) text.remove_suffix(1);
  int64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

}  // namespace shapewright
