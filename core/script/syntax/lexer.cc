#include "core/script/syntax/lexer.h"

#include <algorithm>
#include <utility>

#include "core/graph/diagnostic.h"
#include "core/script/values/failure.h"
#include "core/script/values/numerals.h"
#include "core/script/values/utf8.h"

namespace shapewright::script {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
constexpr std::string_view kNoBreakSpace = "\xC2\xA0";  // Web pages indent code with these.

constexpr std::string_view kKeywords[] = {
    "False", "None",     "True",  "and",    "as",   "assert", "async",  "await",    "break",
    "class", "continue", "def",   "del",    "elif", "else",   "except", "finally",  "for",
    "from",  "global",   "if",    "import", "in",   "is",     "lambda", "nonlocal", "not",
    "or",    "pass",     "raise", "return", "try",  "while",  "with",   "yield"};

// Each before its prefixes.
constexpr std::string_view kLongOperators[] = {"**=", "//=", ">>=", "<<=", "...", "**", "//", "<<",
                                               ">>",  "<=",  ">=",  "==",  "!=",  "->", ":=", "+=",
                                               "-=",  "*=",  "/=",  "%=",  "&=",  "|=", "^=", "@="};

bool IsLineEnd(char c) { return c == '\n' || c == '\r'; }

// Anything beyond ASCII but the blocks of punctuation and symbols.
bool IsNameCodePoint(char32_t code) {
  constexpr std::pair<char32_t, char32_t> kSymbols[] = {
      {0x80, 0xB4},     {0xB6, 0xBF},     {0xD7, 0xD7},     {0xF7, 0xF7},
      {0x2000, 0x20CF}, {0x2190, 0x2BFF}, {0x3000, 0x3004}, {0x3008, 0x3020},
      {0xFE10, 0xFE6F}, {0xFEFF, 0xFF20}, {0xFF5B, 0xFF65}, {0x1F000, 0x1FFFF}};
  if (code < 0x80) return IsLetter(char(code)) || IsDigit(char(code)) || code == '_';
  return code != kInvalidCodePoint && std::ranges::none_of(kSymbols, [&](const auto& block) {
           return code >= block.first && code <= block.second;
         });
}

class Lexer {
 public:
  Lexer(const std::shared_ptr<const Source>& source, std::string_view text, Span range,
        bool is_expression)
      : source_(source),
        text_(text.substr(0, range.end)),
        at_(range.begin),
        is_expression_(is_expression) {}

  std::vector<Token> Run() {
    if (Rest().starts_with("\xFF\xFE") || Rest().starts_with("\xFE\xFF")) {
      Fail(at_, "this file is saved as UTF-16; save it as UTF-8");
    }
    if (Rest().starts_with(kByteOrderMark)) at_ += kByteOrderMark.size();
    bool starts_line = !is_expression_;
    while (true) {
      const Indent indent = SkipSpace();
      if (at_ == text_.size()) break;
      if (IsLineEnd(Peek())) {
        if (!starts_line && !is_expression_ && brackets_.empty()) {
          Add(TokenKind::kNewline, at_);
          starts_line = true;
        }
        ++at_;
        continue;
      }
      if (std::exchange(starts_line, false)) ChangeIndent(indent);
      ReadToken();
    }
    if (!brackets_.empty()) FailAtOpenBracket();
    if (!starts_line && !is_expression_) Add(TokenKind::kNewline, at_);
    for (size_t i = 1; i < indents_.size(); ++i) Add(TokenKind::kDedent, at_);
    Add(TokenKind::kEnd, at_);
    return std::move(tokens_);
  }

 private:
  // With tabs of eight and of one. Where these order two lines differently, the indent is unclear.
  struct Indent {
    size_t columns = 0;
    size_t characters = 0;
  };

  char Peek(size_t ahead = 0) const { return at_ + ahead < text_.size() ? text_[at_ + ahead] : 0; }
  std::string_view Rest() const { return text_.substr(at_); }

  [[noreturn]] void Fail(size_t begin, const char* pattern, Blanks blanks = {}) const {
    const Span span = {uint32_t(begin), uint32_t(std::min(std::max(at_, begin + 1), text_.size()))};
    throw Error("syntax-error", Fill(pattern, blanks), {source_, span});
  }

  [[noreturn]] void FailAtOpenBracket() {
    at_ = brackets_.back();
    Fail(at_, "`{}` was never closed", {text_.substr(at_, 1)});
  }

  void Add(TokenKind kind, size_t begin) {
    tokens_.push_back({kind, {uint32_t(begin), uint32_t(at_)}, text_.substr(begin, at_ - begin)});
  }

  // Also a comment, and a backslash that joins two lines.
  Indent SkipSpace() {
    Indent indent;
    for (;; ++at_, ++indent.characters) {
      if (Peek() == '\t') {
        indent.columns = indent.columns / 8 * 8 + 8;
      } else if (Peek() == ' ' || Peek() == '\f' || Rest().starts_with(kNoBreakSpace)) {
        if (Peek() == kNoBreakSpace[0]) ++at_;
        ++indent.columns;
      } else if (Peek() == '\\' && IsLineEnd(Peek(1))) {
        at_ += Rest().starts_with("\\\r\n") ? 2 : 1;
      } else {
        break;
      }
    }
    if (Peek() == '#') at_ = std::min(text_.find_first_of("\r\n", at_), text_.size());
    return indent;
  }

  // The first line's indent is the margin, so that a script may be indented as a whole.
  void ChangeIndent(Indent indent) {
    if (indents_.empty()) indents_.push_back(indent);
    bool is_clear = true;
    if (indent.columns > indents_.back().columns) {
      is_clear = indent.characters > indents_.back().characters;
      indents_.push_back(indent);
      Add(TokenKind::kIndent, at_);
    }
    for (; indents_.size() > 1 && indent.columns < indents_.back().columns; indents_.pop_back()) {
      Add(TokenKind::kDedent, at_);
    }
    if (indent.columns != indents_.back().columns) {
      Fail(at_, "this line's indent matches no outer block");
    }
    if (!is_clear || indent.characters != indents_.back().characters) {
      Fail(at_, "this indent mixes tabs and spaces in a way that has two readings");
    }
  }

  void ReadToken() {
    const size_t begin = at_;
    if (IsDigit(Peek()) || (Peek() == '.' && IsDigit(Peek(1)))) return ReadNumber();
    SkipName();
    const std::string_view name = text_.substr(begin, at_ - begin);
    const bool may_be_prefix = name.size() <= 2 && name.find_first_not_of("rRfFuUbB") == name.npos;
    if (may_be_prefix && (Peek() == '\'' || Peek() == '"')) return ReadString(begin);
    if (name.empty()) return ReadOperator();
    Add(std::ranges::binary_search(kKeywords, name) ? TokenKind::kKeyword : TokenKind::kName,
        begin);
  }

  void SkipName() {
    for (size_t next = at_; next < text_.size() && IsNameCodePoint(NextCodePoint(text_, next));) {
      at_ = next;
    }
  }

  void ReadNumber() {
    const size_t begin = at_;
    const bool is_hexadecimal = ToLower(Peek(1)) == 'x';
    SkipName();
    if (Peek() == '.') {
      ++at_;
      SkipName();
    }
    if (!is_hexadecimal && ToLower(text_[at_ - 1]) == 'e' && (Peek() == '+' || Peek() == '-')) {
      ++at_;
      SkipName();
    }
    Add(TokenKind::kNumber, begin);
  }

  void ReadString(size_t begin) {
    const std::string_view quote = Rest().substr(0, Peek(1) == Peek() && Peek(2) == Peek() ? 3 : 1);
    for (at_ += quote.size(); !Rest().starts_with(quote);) {
      if (at_ == text_.size() || (quote.size() == 1 && IsLineEnd(Peek()))) {
        at_ = begin;
        Fail(begin, "this string was never closed");
      }
      if (Peek() == '\\' && at_ + 1 < text_.size()) at_ += Rest().starts_with("\\\r\n") ? 2 : 1;
      ReadCodePoint();
    }
    at_ += quote.size();
    Add(TokenKind::kString, begin);
  }

  char32_t ReadCodePoint() {
    const char32_t code = NextCodePoint(text_, at_);
    if (code == kInvalidCodePoint || code == 0) Fail(at_ - 1, "this file is not UTF-8 text");
    return code;
  }

  void ReadOperator() {
    const size_t begin = at_;
    const char first = Peek();
    if (!std::string_view("()[]{},:;.=+-*/%@<>&|^~").contains(first) && !Rest().starts_with("!=")) {
      const char32_t code = ReadCodePoint();
      std::string digits = DigitsInBase(code, 16);
      std::ranges::transform(digits, digits.begin(), ToUpper);
      digits.insert(0, 4 - std::min<size_t>(digits.size(), 4), '0');
      const bool is_quote = code >= 0x2018 && code <= 0x201F;
      const bool is_visible = code > ' ' && (code < 0x7F || code > 0xA0);
      Fail(begin, "unexpected character {}(U+{}){}",
           {is_visible ? Fill("`{}` ", {text_.substr(begin, at_ - begin)}) : "", digits,
            is_quote ? "; write straight quotes" : ""});
    }
    const auto* const known = std::ranges::find_if(kLongOperators, [&](std::string_view symbol) {
      return symbol[0] == first && Rest().starts_with(symbol);
    });
    at_ += known == std::end(kLongOperators) ? 1 : known->size();
    if (first == '(' || first == '[' || first == '{') brackets_.push_back(begin);
    if (const size_t closer = std::string_view(")]}").find(first); closer < 3) {
      if (brackets_.empty()) Fail(begin, "`{}` closes nothing", {text_.substr(begin, 1)});
      if (text_[brackets_.back()] != "([{"[closer]) FailAtOpenBracket();
      brackets_.pop_back();
    }
    Add(TokenKind::kOperator, begin);
  }

  const std::shared_ptr<const Source>& source_;
  std::string_view text_;
  size_t at_;
  bool is_expression_;
  std::vector<Token> tokens_;
  std::vector<Indent> indents_;
  std::vector<size_t> brackets_;
};

}  // namespace

bool HasPrompts(std::string_view text) {
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  while (!text.empty() && (IsSpace(text[0]) || text[0] == '#')) {
    text.remove_prefix(text[0] == '#' ? std::min(text.find_first_of("\r\n"), text.size()) : 1);
  }
  return text.starts_with(">>>");
}

std::string BlankOutPrompts(std::string text) {
  size_t begin = text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
  bool continues = false;  // A `...` after output is part of that output.
  while (begin < text.size()) {
    const size_t end = std::min(text.find_first_of("\r\n", begin), text.size());
    const size_t first = std::min(text.find_first_not_of(" \t", begin), end);
    const std::string_view line = std::string_view(text).substr(first, end - first);
    if (!line.empty())
      continues = line.starts_with(">>>") || (continues && line.starts_with("..."));
    std::fill_n(&text[first], continues ? std::min<size_t>(line.size(), 3) : line.size(), ' ');
    begin = end + 1;
  }
  return text;
}

std::vector<Token> Tokenize(const std::shared_ptr<const Source>& source, std::string_view text,
                            Span range, bool is_expression) {
  return Lexer(source, text, range, is_expression).Run();
}

}  // namespace shapewright::script
