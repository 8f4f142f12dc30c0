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

constexpr size_t kWidestLabelledLine = 100;

// One underline, for all the marks that have its span.
struct Underline {
  Mark mark;
  std::vector<std::string> labels{};
};
using MarksByLine = std::map<int, std::vector<Underline>>;

std::string Shown(std::string_view source_text) {
  std::string spaced;
  for (const char byte : source_text)
    spaced.append(byte == '\t' ? 4 : 1, byte == '\t' ? ' ' : byte);
  return Printable(spaced);
}

void AddPiece(const Source& source, const Mark& mark, int line, bool is_labelled,
              MarksByLine& lines) {
  const Span whole = source.LineSpan(line);
  uint32_t begin = std::clamp(mark.span.begin, whole.begin, whole.end);
  if (mark.span.begin < whole.begin) {
    begin += static_cast<uint32_t>(
        std::min<size_t>(source.TextOf(whole).find_first_not_of(" \t"), whole.end - begin));
  }
  const Mark piece = {
      {begin, std::clamp(mark.span.end, begin, whole.end)}, mark.underline, mark.style};
  std::vector<Underline>& underlines = lines[line];
  auto same = std::ranges::find_if(underlines, [&](const Underline& known) {
    return known.mark.span == piece.span && known.mark.style == piece.style;
  });
  if (same == underlines.end()) same = underlines.insert(same, {piece});
  if (is_labelled && !mark.label.empty()) same->labels.push_back(Printable(mark.label));
}

// Cuts a mark at the line endings. One that only points the way keeps to its first line.
void AddPieces(const Source& source, const Mark& mark, MarksByLine& lines) {
  const int first = source.PositionOf(mark.span.begin).line;
  const uint32_t last_byte = std::max(mark.span.end, mark.span.begin + 1) - 1;
  const int last = mark.style == Style::kGuide ? first : source.PositionOf(last_byte).line;
  for (int line = first; line < std::min(last, first + kMostLinesOfMark - 1); ++line) {
    AddPiece(source, mark, line, false, lines);
  }
  AddPiece(source, mark, last, true, lines);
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

std::string LabelOf(const Cause& cause) {
  bool is_evident = cause.node.empty() || cause.message.contains("`" + cause.node + "`");
  if (const auto& source = cause.location.source; source && !is_evident) {
    const std::string_view line =
        source->TextOf(source->LineSpan(source->PositionOf(cause.location.span.begin).line));
    const std::string_view code = line.substr(std::min(line.find_first_not_of(" \t"), line.size()));
    is_evident = code.starts_with(cause.node + " =") || line.contains("'" + cause.node + "'") ||
                 line.contains('"' + cause.node + '"');
  }
  return is_evident ? cause.message : fmt::format("`{}`: {}", cause.node, cause.message);
}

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
    for (const auto& [mark, labels] : pieces) {
      const Span window = WindowOf(source, line, mark.span);
      const std::string lead = window.begin > line.begin ? "..." : "";
      if (window != shown) {
        add_line(std::to_string(number),
                 lead + Shown(source.TextOf(window)) + (window.end < line.end ? "..." : ""));
      }
      shown = window;
      const auto width_of = [&](Span span) { return DisplayWidth(Shown(source.TextOf(span))); };
      const size_t length = width_of({mark.span.begin, std::min(mark.span.end, window.end)});
      const std::string indent(lead.size() + width_of({window.begin, mark.span.begin}), ' ');
      const std::string underline(std::max<size_t>(length, 1), mark.underline);
      if (labels.size() == 1 &&
          indent.size() + length + DisplayWidth(labels[0]) < kWidestLabelledLine) {
        add_line("", indent + Paint(underline + " " + labels[0], mark.style, colour));
        continue;
      }
      add_line("", indent + Paint(underline, mark.style, colour));
      for (const std::string& label : labels)
        add_line("", indent + Paint(label, mark.style, colour));
    }
  }
  return text;
}

}  // namespace shapewright
