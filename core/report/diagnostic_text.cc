#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "core/infer/explain/explain.h"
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

// The source as the fix leaves it, with the new text marked.
Excerpt Apply(const Fix& fix) {
  std::vector<Mark> marks;
  uint32_t shift = 0;  // It wraps around where the text shrinks.
  for (const auto& [span, text] : fix.edits) {
    const auto length = static_cast<uint32_t>(text.size());
    const char underline = span.begin == span.end ? '+' : text.empty() ? '-' : '~';
    // Text that starts a line of its own is marked from there.
    const auto lead = static_cast<uint32_t>(text.starts_with(",\n") || text.starts_with(",\r")
                                                ? text.find_first_not_of(", \t\r\n")
                                                : 0);
    marks.push_back(
        {{span.begin + shift + lead, span.begin + shift + length}, underline, Style::kHelp});
    shift += length - (span.end - span.begin);
  }
  return {{std::make_shared<const Source>(fix.source->name(), ApplyEdits(fix)), marks[0].span},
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
      const auto is_same = [&](const Location& known) { return IsSamePlace(known, call); };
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

// A loop that builds a faulty block four times has one fault.
bool IsRepeat(const Diagnostic& first, const Diagnostic& next) {
  if (!first.location.source || !IsSamePlace(first.location, next.location) ||
      first.code != next.code || first.fixes.empty() || next.fixes.empty()) {
    return false;
  }
  const auto is_same = [](const TextEdit& a, const TextEdit& b) {
    return a.span == b.span && a.text == b.text;
  };
  return !first.fixes[0].edits.empty() &&
         std::ranges::equal(first.fixes[0].edits, next.fixes[0].edits, is_same);
}

}  // namespace

std::string RenderDiagnostics(std::span<const Diagnostic> diagnostics, Colour colour) {
  constexpr int kMostShown = 10;
  std::string text;
  bool needs_gap = false;
  for (int shown = 0; shown < kMostShown && !diagnostics.empty(); ++shown) {
    Diagnostic first = diagnostics.front();
    std::string repeats;
    for (diagnostics = diagnostics.subspan(1);
         !diagnostics.empty() && IsRepeat(first, diagnostics.front());
         diagnostics = diagnostics.subspan(1)) {
      repeats += fmt::format("{}`{}`", repeats.empty() ? "" : ", ", diagnostics.front().node);
    }
    if (!repeats.empty()) first.notes.push_back("the same line fails again for " + repeats);
    const std::string rendered = RenderDiagnostic(first, colour);
    text += (needs_gap ? "\n" : "") + rendered;
    needs_gap = std::ranges::count(rendered, '\n') > 1;
  }
  if (!diagnostics.empty())
    text += fmt::format("and {} more, which the JSON report lists\n", diagnostics.size());
  return text;
}

std::string RenderDiagnostic(const Diagnostic& diagnostic, Colour colour) {
  return Renderer(diagnostic, colour).Render();
}

}  // namespace shapewright
