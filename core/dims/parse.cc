#include <algorithm>
#include <array>
#include <charconv>
#include <stdexcept>
#include <string>

#include "core/dims/pool.h"

namespace shapewright {
namespace {

constexpr int kMaxNesting = 200;

// Reports are Python expressions, in which these could not stand as names.
constexpr auto kReserved = std::to_array<std::string_view>(
    {"False", "None",  "True",     "abs",   "and",    "as",   "assert", "async",  "await",
     "break", "class", "continue", "def",   "del",    "elif", "else",   "except", "finally",
     "for",   "from",  "global",   "if",    "import", "in",   "is",     "lambda", "nonlocal",
     "not",   "or",    "pass",     "raise", "return", "try",  "while",  "with",   "yield"});

bool IsDigit(char c) { return c >= '0' && c <= '9'; }
bool IsNamePart(char c) {
  return IsDigit(c) || c == '_' || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || (c & 0x80) != 0;
}

class DimParser {
 public:
  DimParser(DimPool& pool, std::string_view text) : pool_(pool), text_(text), rest_(text) {}

  Dim Whole() {
    const Dim dim = Additive();
    SkipSpace();
    if (!rest_.empty()) Fail("`" + std::string(rest_) + "` is left over");
    return dim;
  }

 private:
  Dim Additive() {
    Dim total = Multiplicative();
    while (true) {
      if (Take("+")) {
        total += Multiplicative();
      } else if (Take("-")) {
        total -= Multiplicative();
      } else {
        return total;
      }
    }
  }

  Dim Multiplicative() {
    Dim total = Unary();
    while (true) {
      if (Take("*")) {
        total *= Unary();
      } else if (Take("//")) {
        total = FloorDiv(total, Divisor());
      } else if (Take("%")) {
        total = Mod(total, Divisor());
      } else if (Take("/")) {
        Fail("sizes are divided with //");
      } else {
        return total;
      }
    }
  }

  Dim Divisor() {
    const Dim divisor = Unary();
    if (divisor == 0) Fail("it divides by zero");
    return divisor;
  }

  Dim Unary() {
    if (++depth_ > kMaxNesting) Fail("it is nested too deeply");
    const Dim dim = Take("-") ? -Unary() : Primary();
    --depth_;
    return dim;
  }

  Dim Primary() {
    if (Take("(")) {
      const Dim inner = Additive();
      Expect(")");
      return inner;
    }
    const std::string_view word =
        rest_.substr(0, std::ranges::find_if_not(rest_, IsNamePart) - rest_.begin());
    rest_.remove_prefix(word.size());
    if (word.empty()) Fail("a number or a name is missing");
    if (IsDigit(word.front())) return Number(word);
    if (word == "min" || word == "max") {
      Expect("(");
      const Dim a = Additive();
      Expect(",");
      const Dim b = Additive();
      Expect(")");
      return word == "min" ? Min(a, b) : Max(a, b);
    }
    if (std::ranges::find(kReserved, word) != kReserved.end()) {
      Fail("`" + std::string(word) + "` is a word of Python");
    }
    return pool_.Named(word);
  }

  Dim Number(std::string_view word) const {
    int64_t value = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
    if (error != std::errc()) Fail("it does not fit in 64 bits");
    if (end != word.data() + word.size()) Fail("`" + std::string(word) + "` is no number or name");
    return value;
  }

  void SkipSpace() { rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t"), rest_.size())); }

  bool Take(std::string_view token) {
    SkipSpace();
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void Expect(std::string_view token) {
    if (!Take(token)) Fail("`" + std::string(token) + "` is missing");
  }

  [[noreturn]] void Fail(const std::string& why) const {
    throw std::invalid_argument("`" + std::string(text_) + "` is not a size: " + why);
  }

  DimPool& pool_;
  std::string_view text_;
  std::string_view rest_;
  int depth_ = 0;
};

}  // namespace

Dim DimPool::Parse(std::string_view text) { return DimParser(*this, text).Whole(); }

}  // namespace shapewright
