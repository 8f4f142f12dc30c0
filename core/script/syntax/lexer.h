#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/graph/source.h"

namespace shapewright::script {

enum class TokenKind : uint8_t {
  kName,
  kKeyword,
  kNumber,
  kString,
  kOperator,
  kNewline,
  kIndent,
  kDedent,
  kEnd,
};

struct Token {
  TokenKind kind;
  Span span;
  std::string_view text;
};

// Whether the text is a pasted console session, with `>>>` prompts.
bool HasPrompts(std::string_view text);
// Turns a session's prompts and output into spaces, so that every offset stays as it was.
std::string BlankOutPrompts(std::string text);

// The tokens of `range` of `text`, which has the offsets of `source`. In an expression, lines and
// indents mean nothing. Throws Error.
std::vector<Token> Tokenize(const std::shared_ptr<const Source>& source, std::string_view text,
                            Span range, bool is_expression);

}  // namespace shapewright::script
