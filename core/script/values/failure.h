#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "core/graph/diagnostic.h"
#include "core/script/values/value.h"

namespace shapewright::script {

// What is thrown when a script goes wrong. Interpreter::Caught adds the place.
struct Failure {
  std::string type{};     // The Python exception. Empty where a script may not catch the failure.
  std::string message{};  // Python's `str(exception)`.
  std::string code = "script-error";
  Value exception{};  // Made only when a script looks at it.
  std::optional<Diagnostic> diagnostic{};
  bool is_conflict = false;
};

using Blanks = std::initializer_list<std::string_view>;

// Puts `blanks` in place of each "{}". It compiles to far less than a formatting library's call.
std::string Fill(std::string_view pattern, Blanks blanks);

[[noreturn]] void Raise(const char* type, const char* pattern, Blanks blanks = {});
[[noreturn]] void RaiseTypeError(const char* pattern, Blanks blanks = {});
[[noreturn]] void RaiseValueError(const char* pattern, Blanks blanks = {});
[[noreturn]] void StopAtLimit(const char* pattern, Blanks blanks = {});
// The pattern names a construct that is Python, but outside the subset.
[[noreturn]] void StopUnsupported(const char* pattern, Blanks blanks = {});
std::string UnsupportedMessage(std::string_view construct);

}  // namespace shapewright::script
