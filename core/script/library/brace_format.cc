#include <algorithm>
#include <string>

#include "core/script/interpreter/protocols.h"
#include "core/script/library/library.h"
#include "core/script/values/numerals.h"
#include "core/script/values/utf8.h"

namespace shapewright::script {
namespace {

std::string_view TakeUntil(std::string_view& text, std::string_view stops) {
  const std::string_view part = text.substr(0, text.find_first_of(stops));
  text.remove_prefix(part.size());
  return part;
}

class BraceFormatter {
 public:
  BraceFormatter(Interpreter& in, Arguments& arguments) : in_(in), arguments_(arguments) {}

  std::string Run(std::string_view rest) {
    const Interpreter::Nested nested(in_);
    std::string text;
    while (text += TakeUntil(rest, "{}"), !rest.empty()) {
      if (rest.starts_with("{{") || rest.starts_with("}}")) {
        text += rest[0];
        rest.remove_prefix(2);
        continue;
      }
      size_t end = 1;
      for (int depth = 1; end < rest.size(); ++end) {
        depth += rest[end] == '{' ? 1 : rest[end] == '}' ? -1 : 0;
        if (depth == 0) break;
      }
      if (rest[0] == '}' || end == rest.size()) {
        RaiseValueError("Single '{}' encountered in format string", {rest.substr(0, 1)});
      }
      in_.heap.Spend(end);
      Append(in_, text, Field(rest.substr(1, end - 1)));
      rest.remove_prefix(end + 1);
    }
    return text;
  }

 private:
  // An int where it is all digits, and else a string.
  Value KeyWritten(std::string_view text) {
    if (text.empty() || !std::ranges::all_of(text, IsDigit)) return in_.heap.NewText(text);
    return Value::Int(ReadInt(text, 10).value_or(0));
  }

  Value Argument(std::string_view name) {
    const Value key = name.empty() ? Value::Size(next_++) : KeyWritten(name);
    if (key.is(Kind::kInt)) {
      if (key.integer() < std::ssize(arguments_) - 1) return arguments_[key.integer() + 1];
      Raise("IndexError", "Replacement index {} out of range for positional args tuple",
            {Repr(in_, key)});
    }
    for (const NamedValue& keyword : arguments_.keywords) {
      if (keyword.name.text() == name) return keyword.value;
    }
    RaiseKeyError(in_, key);
  }

  std::string Field(std::string_view rest) {
    Value value = Argument(TakeUntil(rest, ".[!:"));
    while (rest.starts_with('.') || rest.starts_with('[')) {
      const bool is_item = rest[0] == '[';
      rest.remove_prefix(1);
      const std::string_view name = TakeUntil(rest, is_item ? "]" : ".[!:");
      if (is_item && !rest.empty()) rest.remove_prefix(1);
      value = is_item ? GetItem(in_, value, KeyWritten(name))
                      : GetAttribute(in_, value, in_.heap.NewText(name));
    }
    const std::string_view conversion = TakeUntil(rest, ":");
    if (!conversion.empty() && conversion != "!r" && conversion != "!s") {
      RaiseValueError("expected `!r`, `!s` or `:` in a format field");
    }
    return Format(in_, value, rest.empty() ? "" : Run(rest.substr(1)),
                  conversion.empty() ? '\0' : conversion[1]);
  }

  Interpreter& in_;
  Arguments& arguments_;
  size_t next_ = 0;
};

}  // namespace

Value FormatWithBraces(Interpreter& in, Arguments& arguments) {
  return in.heap.NewText(BraceFormatter(in, arguments).Run(arguments[0].text()));
}

}  // namespace shapewright::script
