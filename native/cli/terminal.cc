#include "native/cli/terminal.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>

#include "core/report/text.h"

namespace shapewright::cli {
namespace {

std::string_view Environment(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : "";
}

Colour ColourOf(int descriptor) {
  const bool wanted = Environment("NO_COLOR").empty() && Environment("TERM") != "dumb";
  return wanted && isatty(descriptor) != 0 ? Colour::kAnsi : Colour::kNone;
}

void Show(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

void ShowLine(std::string_view title, Style style, std::string_view message) {
  Show(Paint(title, style, ColourOf(STDERR_FILENO)) + ": " + Printable(message) + "\n");
}

}  // namespace

Colour OutputColour() { return ColourOf(STDOUT_FILENO); }

void Print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw Error("cannot-write", fmt::format("cannot write the output: {}", std::strerror(errno)));
  }
}

void PrintScriptOutput(std::string_view printed, bool is_aside) {
  std::string text;
  while (!printed.empty()) {
    const size_t run = std::min(printed.find_first_of("\n\t"), printed.size());
    text.append(Printable(printed.substr(0, run))).append(printed.substr(run, 1));
    printed.remove_prefix(std::min(run + 1, printed.size()));
  }
  if (!text.empty() && text.back() != '\n') text += '\n';
  is_aside ? Show(text) : Print(text);
}

void ShowNote(std::string_view message) { ShowLine("note", Style::kGuide, message); }

void ShowDiagnostics(std::span<const Diagnostic> diagnostics) {
  constexpr size_t kMostShown = 10;
  for (size_t i = 0; i < std::min(diagnostics.size(), kMostShown); ++i) {
    const std::string text = RenderDiagnostic(diagnostics[i], ColourOf(STDERR_FILENO));
    const bool needs_gap = i + 1 < diagnostics.size() && std::ranges::count(text, '\n') > 1;
    Show(needs_gap ? text + "\n" : text);
  }
  if (diagnostics.size() > kMostShown) {
    ShowNote(fmt::format("{} more like these; `infer --json` lists them all",
                         diagnostics.size() - kMostShown));
  }
}

void ShowBadInput(const Diagnostic& diagnostic) {
  const std::string place = ToString(diagnostic.location);
  ShowLine("error", Style::kError, place + (place.empty() ? "" : ": ") + diagnostic.message);
}

void ShowScriptFault(const Diagnostic& diagnostic) {
  ShowBadInput(diagnostic);
  if (!diagnostic.location.source) return;
  const std::string rendered = RenderDiagnostic(diagnostic, ColourOf(STDERR_FILENO));
  // Its first two lines give the message and the place again.
  Show(rendered.substr(rendered.find('\n', rendered.find('\n') + 1) + 1));
}

}  // namespace shapewright::cli
