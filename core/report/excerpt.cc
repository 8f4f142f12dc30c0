#include "core/report/excerpt.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>

namespace shapewright {
namespace {

constexpr int kMostLinesOfMark = 4;
constexpr uint32_t kLongestLine = 200;  // In bytes. A minified file is all one line.
constexpr uint32_t kContextBefore = 60;

using MarksByLine = std::map<int, std::vector<Mark>>;

std::string Shown(std::string_view source_text) {
  std::string spaced;
  for (const char byte : source_text)
    spaced.append(byte == '\t' ? 4 : 1, byte == '\t' ? ' ' : byte);
  return Printable(spaced);
}

// Cuts a mark at the line endings. The label goes with the last piece.
void AddPieces(const Source& source, const Mark& mark, MarksByLine& lines) {
  const int first = source.PositionOf(mark.span.begin).line;
  const int last = source.PositionOf(std::max(mark.span.end, mark.span.begin + 1) - 1).line;
  const auto add = [&](int line) {
    const Span whole = source.LineSpan(line);
    const size_t indent = source.TextOf(whole).find_first_not_of(" \t");
    uint32_t begin = mark.span.begin;
    if (line != first) {
      begin = indent == std::string_view::npos ? whole.end
                                               : whole.begin + static_cast<uint32_t>(indent);
    }
    begin = std::clamp(begin, whole.begin, whole.end);
    lines[line].push_back({{begin, std::clamp(mark.span.end, begin, whole.end)},
                           mark.underline,
                           mark.style,
                           line == last ? mark.label : ""});
  };
  for (int line = first; line < std::min(last, first + kMostLinesOfMark - 1); ++line) add(line);
  add(last);
}

// The part of a line that is shown for a mark on it.
Span WindowOf(const Source& source, Span line, Span mark) {
  if (line.end - line.begin <= kLongestLine) return line;
  const auto at_code_point = [&](uint32_t offset) {
    while (offset < line.end && (source.text()[offset] & 0xC0) == 0x80) ++offset;
    return offset;
  };
  const uint32_t begin = mark.begin - std::min(mark.begin - line.begin, kContextBefore);
  return {std::min(at_code_point(begin), mark.begin),
          std::max(at_code_point(std::min(line.end, begin + kLongestLine / 2)), mark.begin)};
}

}  // namespace

std::string RenderExcerpt(const Source& source, const std::vector<Mark>& marks, size_t gutter,
                          Colour colour) {
  MarksByLine lines;
  for (const Mark& mark : marks) AddPieces(source, mark, lines);
  std::string text;
  const auto add_line = [&](const std::string& number, const std::string& body) {
    text += Paint(fmt::format("{:>{}} |", number, gutter), Style::kGuide, colour);
    text += body.empty() ? "\n" : " " + body + "\n";
  };
  int previous = 0;
  for (const auto& [number, pieces] : lines) {
    if (previous != 0 && number > previous + 1) text += Paint("...", Style::kGuide, colour) + "\n";
    previous = number;
    const Span line = source.LineSpan(number);
    std::optional<Span> shown;
    for (const Mark& mark : pieces) {
      const Span window = WindowOf(source, line, mark.span);
      const std::string lead = window.begin > line.begin ? "..." : "";
      if (window != shown) {
        add_line(std::to_string(number),
                 lead + Shown(source.TextOf(window)) + (window.end < line.end ? "..." : ""));
      }
      shown = window;
      const auto width_of = [&](Span span) { return DisplayWidth(Shown(source.TextOf(span))); };
      const size_t length = width_of({mark.span.begin, std::min(mark.span.end, window.end)});
      std::string underline(std::max<size_t>(length, 1), mark.underline);
      if (!mark.label.empty()) underline += " " + Printable(mark.label);
      add_line("", std::string(lead.size() + width_of({window.begin, mark.span.begin}), ' ') +
                       Paint(underline, mark.style, colour));
    }
  }
  return text;
}

}  // namespace shapewright
