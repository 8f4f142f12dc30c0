#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "core/graph/source.h"

namespace shapewright {

enum class Severity : uint8_t { kError, kWarning };

// One step on the way from a conflict back to where its sizes came from.
struct Cause {
  std::string node{};
  std::string message{};  // "49 = (100 - 3) // 2 + 1"
  Location location{};
};

// Replaces `span` of the source with `text`.
struct TextEdit {
  Span span{};
  std::string text{};
};

// A change of one attribute that gets inference past a conflict.
struct Fix {
  std::string node{};
  uint32_t node_id = 0;     // Its position in the graph, since names may repeat.
  std::string attribute{};  // Or "op" for the operator, or "shape" for a variable's.
  std::string value{};      // As Python would write it.
  std::string message{};    // "set pad=(3, 0) on `b`"
  std::shared_ptr<const Source> source{};
  std::vector<TextEdit> edits{};  // In source order; empty where there is no text to edit.
};

struct Diagnostic {
  Severity severity = Severity::kError;
  std::string code{};     // Stable and kebab-case: "dim-mismatch".
  std::string message{};  // One line, with no full stop. It names the node, where there is one.
  std::string node{};
  Location location{};
  std::string label{};            // What to write under the location: "(8, 50) against (8, 49)".
  std::vector<Location> calls{};  // Those that led to the location, innermost first.
  std::vector<Cause> causes{};
  std::vector<std::string> notes{};
  std::vector<Fix> fixes{};
};

// What the library throws for bad input. `what()` is one line: the place, then the message.
class Error : public std::runtime_error {
 public:
  explicit Error(Diagnostic diagnostic);
  Error(std::string code, std::string message, Location location = {});

  const Diagnostic& diagnostic() const { return *diagnostic_; }

 private:
  std::shared_ptr<const Diagnostic> diagnostic_;  // Shared, so that copying cannot throw.
};

// The input was well formed, but its shapes or types do not fit together.
class Conflict : public Error {
 public:
  using Error::Error;
};

// "; did you mean `conv1`?" for the nearest of `known` that looks like a typo of `name`, or "".
std::string DidYouMean(std::string_view name, std::span<const std::string_view> known);
std::string DidYouMean(std::string_view name, std::span<const std::string> known);

}  // namespace shapewright
