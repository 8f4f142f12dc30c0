#include <algorithm>
#include <stdexcept>

#include "core/script/syntax/parser.h"
#include "core/script/values/numerals.h"
#include "core/script/values/utf8.h"

namespace shapewright::script {

Syntax* Parser::Number() {
  const Token token = Take();
  std::string_view text = token.text;
  if (ToLower(text.back()) == 'j') FailUnsupported(token.span, "complex numbers");
  if (text.ends_with('L')) text.remove_suffix(1);  // Python 2's long.
  if (text.find_first_of(".eE") != std::string_view::npos) {
    if (const auto real = ReadFloat(text)) {
      return MakeConstant(Value::Float(*real), token.span.begin);
    }
  }
  try {
    if (const auto integer = ReadInt(text, 0)) {
      return MakeConstant(Value::Int(*integer), token.span.begin);
    }
  } catch (const std::overflow_error&) {
    FailUnsupported(token.span, "integers past 64 bits");
  }
  Fail(token.span, "`{}` is not a number", {token.text});
}

Syntax* Parser::Strings() {
  Syntax* const joined = Make(Form::kJoinedText, Here());
  while (At(TokenKind::kString)) {
    const Token token = Take();
    const std::string_view prefix = token.text.substr(0, token.text.find_first_of("'\""));
    const auto has = [&](const char* letters) { return prefix.find_first_of(letters) < 2; };
    if (has("bB")) FailUnsupported(token.span, "bytes");
    const std::string_view quoted = token.text.substr(prefix.size());
    const uint32_t quote = quoted.size() >= 6 && quoted[1] == quoted[0] ? 3 : 1;
    const auto begin = static_cast<uint32_t>(token.span.begin + prefix.size() + quote);
    ReadText({begin, token.span.end - quote}, has("rR"), has("fF"), *joined);
  }
  if (joined->parts.empty()) return MakeConstant(Intern(""), joined->span.begin);
  if (joined->parts.size() > 1 || joined->parts[0]->form != Form::kConstant) return Close(joined);
  joined->parts[0]->span.begin = joined->span.begin;
  return Close(joined->parts[0]);
}

void Parser::AddText(std::string_view text, Syntax& joined) {
  if (!text.empty()) joined.parts.push_back(MakeConstant(Intern(text), joined.span.begin));
}

void Parser::ReadText(Span range, bool is_raw, bool has_fields, Syntax& joined) {
  std::string text;
  for (uint32_t at = range.begin; at < range.end;) {
    const char c = text_[at];
    const char next = at + 1 < range.end ? text_[at + 1] : '\0';
    if (c == '\\' && !is_raw) {
      at = ReadEscape({at, range.end}, text);
    } else if (c == '\r') {
      text += '\n';
      at += next == '\n' ? 2 : 1;
    } else if (!has_fields || (c != '{' && c != '}')) {
      text += text_[at++];
    } else if (next == c) {
      text += c;
      at += 2;
    } else {
      if (c == '}') Fail({at, at + 1}, "a single `}` in an f-string must be doubled");
      AddText(text, joined);
      text.clear();
      at = ReadField({at + 1, range.end}, is_raw, joined);
    }
  }
  AddText(text, joined);
}

// Gives the offset after the escape that starts the range.
uint32_t Parser::ReadEscape(Span range, std::string& text) const {
  constexpr std::string_view kLetters = "\\'\"abfnrtv";
  constexpr std::string_view kMeanings = "\\'\"\a\b\f\n\r\t\v";
  const uint32_t at = range.begin + 1;
  const std::string_view rest = text_.substr(at, range.end - at);
  const char letter = rest.empty() ? '\0' : rest[0];
  if (letter == '\n' || letter == '\r') return at + (rest.starts_with("\r\n") ? 2 : 1);
  if (const size_t known = kLetters.find(letter); known != std::string_view::npos) {
    text += kMeanings[known];
    return at + 1;
  }
  if (letter == 'N') FailUnsupported({range.begin, at + 1}, "`\\N` escapes");
  if (const size_t octals =
          std::min({rest.find_first_not_of("01234567"), rest.size(), size_t{3}})) {
    AppendCodePoint(text, static_cast<char32_t>(ReadInt(rest.substr(0, octals), 8).value_or(0)));
    return at + static_cast<uint32_t>(octals);
  }
  const uint32_t digits = letter == 'x' ? 2 : letter == 'u' ? 4 : letter == 'U' ? 8 : 0;
  if (digits == 0) {
    text += '\\';
    return at;
  }
  const auto code = static_cast<char32_t>(ReadInt(rest.substr(1, digits), 16).value_or(-1));
  if (rest.size() <= digits || !IsCodePoint(code)) {
    Fail({range.begin, at + 1}, "this escape does not give a character");
  }
  AppendCodePoint(text, code);
  return at + 1 + digits;
}

// The first of `stops` outside brackets and quotes.
uint32_t Parser::FindFieldPartEnd(Span range, std::string_view stops) const {
  const bool is_format = stops == "}";
  int depth = 0;
  char quote = 0;
  for (uint32_t at = range.begin; at < range.end; ++at) {
    const char c = text_[at];
    if (quote != 0) {
      if (c == quote) quote = 0;
    } else if (!is_format && (c == '\'' || c == '"')) {
      quote = c;
    } else if (depth == 0 && stops.contains(c) && (c != '!' || text_[at + 1] != '=')) {
      return at;
    } else if (c == '{' || (!is_format && (c == '(' || c == '['))) {
      ++depth;
    } else if (c == '}' || (!is_format && (c == ')' || c == ']'))) {
      --depth;
    }
  }
  Fail({range.begin - 1, range.begin}, "this field of an f-string was never closed");
}

// Reads `value=!r:format}` and gives the offset after it.
uint32_t Parser::ReadField(Span range, bool is_raw, Syntax& joined) {
  const Nesting nesting(*this);
  uint32_t at = FindFieldPartEnd(range, "}:!");
  const std::string_view written = text_.substr(range.begin, at - range.begin);
  const size_t last = written.find_last_not_of(' ');
  const bool is_labelled = last != std::string_view::npos && written[last] == '=';
  if (is_labelled) AddText(written, joined);
  Syntax* const value =
      EnclosedExpression({range.begin, is_labelled ? range.begin + uint32_t(last) : at});
  Syntax* const field = Make(Form::kField, range.begin, {value, nullptr});
  field->span = value->span;
  char conversion = is_labelled && text_[at] == '}' ? 'r' : '\0';
  if (text_[at] == '!') {
    conversion = text_[at + 1];
    if (conversion != 'r' && conversion != 's') Fail({at, at + 1}, "expected `!r` or `!s`");
    at += 2;
  }
  field->constant = Value::Int(conversion);
  if (text_[at] == ':') {
    const uint32_t end = FindFieldPartEnd({at + 1, range.end}, "}");
    field->parts[1] = Make(Form::kJoinedText, at);
    ReadText({at + 1, end}, is_raw, true, *field->parts[1]);
    at = end;
  }
  if (text_[at] != '}') Fail({at, at + 1}, "expected the `}` that ends this field");
  joined.parts.push_back(field);
  return at + 1;
}

}  // namespace shapewright::script
