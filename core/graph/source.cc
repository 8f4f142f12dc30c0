#include "core/graph/source.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace shapewright {

Source::Source(std::string name, std::string text)
    : name_(std::move(name)), text_(std::move(text)) {
  line_starts_.push_back(text_.starts_with("\xEF\xBB\xBF") ? 3 : 0);
  for (uint32_t i = 0; i < text_.size(); ++i) {
    if (text_[i] == '\n' || (text_[i] == '\r' && text_[i + 1] != '\n')) {
      line_starts_.push_back(i + 1);
    }
  }
}

std::string_view Source::TextOf(Span span) const {
  return std::string_view(text_).substr(span.begin, span.end - span.begin);
}

Position Source::PositionOf(uint32_t offset) const {
  offset = std::clamp(offset, line_starts_.front(), static_cast<uint32_t>(text_.size()));
  const auto next_line = std::ranges::upper_bound(line_starts_, offset);
  const auto starts_code_point = [](char byte) { return (byte & 0xC0) != 0x80; };
  const auto column = std::ranges::count_if(TextOf({next_line[-1], offset}), starts_code_point);
  return {static_cast<int>(next_line - line_starts_.begin()), static_cast<int>(column) + 1};
}

Span Source::LineSpan(int line) const {
  const uint32_t begin = line_starts_.at(line - 1);
  const size_t end = std::min(text_.find_first_of("\r\n", begin), text_.size());
  return {begin, static_cast<uint32_t>(end)};
}

std::string ToString(const Location& location) {
  if (!location.source) return "";
  const Position position = location.source->PositionOf(location.span.begin);
  return fmt::format("{}:{}:{}", location.source->name(), position.line, position.column);
}

std::vector<Location> CallersOf(const CallSite* site) {
  std::vector<Location> callers;
  while (site != nullptr && (site = site->caller.get()) != nullptr)
    callers.push_back(site->location);
  return callers;
}

}  // namespace shapewright
