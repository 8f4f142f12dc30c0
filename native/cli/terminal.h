#pragma once

#include <span>
#include <string_view>

#include "core/graph/diagnostic.h"
#include "core/report/report.h"

// Results go to standard output, and all else to standard error.
namespace shapewright::cli {

Colour OutputColour();

// Throws Error where the output cannot be written.
void Print(std::string_view text);

// What a script printed. It goes to standard error where standard output is for a program.
void PrintScriptOutput(std::string_view printed, bool is_aside);

// As it is for a program, and coloured and disarmed for a terminal.
void PrintDiff(std::string_view diff);

// One line, such as "note: ...".
void ShowNote(std::string_view message);
// The first few in full, and a count of the rest.
void ShowDiagnostics(std::span<const Diagnostic> diagnostics);
// One line with the place and the cause.
void ShowBadInput(const Diagnostic& diagnostic);
// The same, and then the script's source.
void ShowScriptFault(const Diagnostic& diagnostic);

}  // namespace shapewright::cli
