#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "core/report/excerpt.h"
#include "core/report/report.h"
#include "core/report/text.h"

namespace shapewright {
namespace {

// The marks in one source, and the place that heads them.
struct Excerpt {
  Location heading;
  std::vector<Mark> marks{};
};

// A cause names its node unless the reader can see the name already: one line of a helper function
// makes many nodes.
std::string LabelOf(const Cause& cause) {
  bool is_evident =
      cause.node.empty() || cause.message.find("`" + cause.node + "`") != std::string::npos;
  if (const auto& source = cause.location.source; source && !is_evident) {
    const std::string_view line =
        source->TextOf(source->LineSpan(source->PositionOf(cause.location.span.begin).line));
    const std::string_view code = line.substr(std::min(line.find_first_not_of(" \t"), line.size()));
    is_evident = code.starts_with(cause.node + " =") ||
                 line.find("'" + cause.node + "'") != std::string_view::npos ||
                 line.find('"' + cause.node + '"') != std::string_view::npos;
  }
  return is_evident ? cause.message : fmt::format("`{}`: {}", cause.node, cause.message);
}

// The source as the fix leaves it, with the new text marked.
Excerpt Apply(const Fix& fix) {
  const std::string& original = fix.source->text();
  std::string edited;
  std::vector<Mark> marks;
  size_t copied = 0;
  for (const TextEdit& edit : fix.edits) {
    edited.append(original, copied, edit.span.begin - copied);
    const auto begin = static_cast<uint32_t>(edited.size());
    edited += edit.text;
    const char underline = edit.span.begin == edit.span.end ? '+' : edit.text.empty() ? '-' : '~';
    marks.push_back({{begin, static_cast<uint32_t>(edited.size())}, underline, Style::kHelp});
    copied = edit.span.end;
  }
  edited.append(original, copied);
  return {{std::make_shared<const Source>(fix.source->name(), std::move(edited)), marks[0].span},
          marks};
}

class Renderer {
 public:
  Renderer(const Diagnostic& diagnostic, Colour colour)
      : diagnostic_(diagnostic), colour_(colour) {}

  std::string Render() {
    const bool is_error = diagnostic_.severity == Severity::kError;
    const Style style = is_error ? Style::kError : Style::kWarning;
    CollectMarks(style);
    std::string title = is_error ? "error" : "warning";
    if (!diagnostic_.code.empty()) title += "[" + diagnostic_.code + "]";
    text_ = Paint(title, style, colour_) +
            Paint(": " + Printable(diagnostic_.message), Style::kStrong, colour_) + "\n";
    for (const Excerpt& excerpt : excerpts_) {
      AddAside("-->", ToString(excerpt.heading), 0);
      AddExcerpt(excerpt);
    }
    for (const Cause& cause : diagnostic_.causes) {
      if (!cause.location.source) AddAside("=", LabelOf(cause), 1);
    }
    if (!diagnostic_.location.source && !diagnostic_.label.empty()) {
      AddAside("=", LabelOf({diagnostic_.node, diagnostic_.label}), 1);
    }
    for (const std::string& note : diagnostic_.notes) AddAside("= note:", note, 1);
    for (const Fix& fix : diagnostic_.fixes) AddFix(fix);
    return std::move(text_);
  }

 private:
  void CollectMarks(Style style) {
    if (diagnostic_.location.source) excerpts_.push_back({diagnostic_.location});
    for (const Cause& cause : diagnostic_.causes) {
      AddMark(cause.location, {.label = LabelOf(cause)});
    }
    AddMark(diagnostic_.location, {.underline = '^', .style = style, .label = diagnostic_.label});
    MarkCalls();
    for (const Fix& fix : diagnostic_.fixes) {
      if (fix.source && !fix.edits.empty()) WidenGutter({fix.source, fix.edits.back().span});
    }
  }

  // A recursion comes through one call many times, which is marked once.
  void MarkCalls() {
    std::vector<Location> marked = {diagnostic_.location};
    for (const Location& call : diagnostic_.calls) {
      const auto is_same = [&](const Location& known) {
        return known.source == call.source && known.span == call.span;
      };
      if (std::ranges::any_of(marked, is_same)) continue;
      AddMark(call, {.label = "reached through this call"});
      marked.push_back(call);
    }
  }

  void AddMark(const Location& location, Mark mark) {
    if (!location.source) return;
    auto excerpt = std::ranges::find(excerpts_, location.source,
                                     [](const Excerpt& known) { return known.heading.source; });
    if (excerpt == excerpts_.end()) excerpt = excerpts_.insert(excerpt, {location});
    mark.span = location.span;
    excerpt->marks.push_back(std::move(mark));
    WidenGutter(location);
  }

  void WidenGutter(const Location& location) {
    const int line = location.source->PositionOf(location.span.end).line;
    gutter_ = std::max(gutter_, std::to_string(line).size());
  }

  void AddAside(std::string_view lead, std::string_view message, size_t indent) {
    text_.append(gutter_ + indent, ' ');
    text_ += Paint(lead, Style::kGuide, colour_) + " " + Printable(message) + "\n";
  }

  void AddExcerpt(const Excerpt& excerpt) {
    text_ += RenderExcerpt(*excerpt.heading.source, excerpt.marks, gutter_, colour_);
  }

  void AddFix(const Fix& fix) {
    const std::string message =
        fix.message.empty() ? fmt::format("set {}={} on `{}`", fix.attribute, fix.value, fix.node)
                            : fix.message;
    text_ += Paint("help", Style::kHelp, colour_) + ": " + Printable(message) + "\n";
    if (!fix.source || fix.edits.empty()) return;
    const Excerpt edited = Apply(fix);
    if (fix.source != diagnostic_.location.source) AddAside("-->", ToString(edited.heading), 0);
    AddExcerpt(edited);
  }

  const Diagnostic& diagnostic_;
  Colour colour_;
  std::vector<Excerpt> excerpts_;
  size_t gutter_ = 1;
  std::string text_;
};

}  // namespace

std::string RenderDiagnostic(const Diagnostic& diagnostic, Colour colour) {
  return Renderer(diagnostic, colour).Render();
}

}  // namespace shapewright
