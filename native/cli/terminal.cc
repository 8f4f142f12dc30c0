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

// Removes the first line, and gives it printable but for its tabs.
std::string TakeLine(std::string_view& text) {
  std::string_view rest = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(rest.size() + 1, text.size()));
  if (rest.ends_with('\r')) rest.remove_suffix(1);
  std::string line;
  for (size_t tab = 0; (tab = rest.find('\t')) != std::string_view::npos;
       rest.remove_prefix(tab + 1)) {
    line += Printable(rest.substr(0, tab)) + '\t';
  }
  return line + Printable(rest);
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
  while (!printed.empty()) text += TakeLine(printed) + "\n";
  is_aside ? Show(text) : Print(text);
}

void PrintDiff(std::string_view diff) {
  if (isatty(STDOUT_FILENO) == 0) return Print(diff);
  std::string text;
  while (!diff.empty()) {
    const Style style = diff[0] == '+'   ? Style::kHelp
                        : diff[0] == '-' ? Style::kError
                                         : Style::kPlain;
    text += Paint(TakeLine(diff), style, OutputColour()) + "\n";
  }
  Print(text);
}

void ShowNote(std::string_view message) { ShowLine("note", Style::kGuide, message); }

void ShowDiagnostics(std::span<const Diagnostic> diagnostics) {
  Show(RenderDiagnostics(diagnostics, ColourOf(STDERR_FILENO)));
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
