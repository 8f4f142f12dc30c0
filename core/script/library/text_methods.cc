#include <algorithm>
#include <string>
#include <utility>

#include "core/script/interpreter/protocols.h"
#include "core/script/library/library.h"
#include "core/script/values/utf8.h"

namespace shapewright::script {
namespace {

using In = Interpreter;
constexpr size_t kAbsent = std::string_view::npos;
constexpr std::string_view kSpaces = " \t\n\r\v\f";

// What a method looks at, given `start` and `end` after its first argument.
struct Window {
  std::string_view text;
  int64_t start;
  bool is_void = false;  // It starts past its end, so that not even "" is in it.
};

Window WindowOf(In& in, Arguments& a) {
  const std::string_view text = a[0].text();
  if (!a[2].is_given() && !a[3].is_given()) return {text, 0};
  in.heap.SpendOnBytes(text.size());
  const Value slice = in.heap.NewSequence(Kind::kSlice, {a[2], a[3], Value::None()});
  const Stride stride = StrideOf(slice, Length(in, a[0]));
  const std::string_view rest = text.substr(OffsetOfCodePoint(text, stride.start));
  return {rest.substr(0, OffsetOfCodePoint(rest, stride.count)), stride.start,
          stride.stop < stride.start || (a[2].is_given() && ToInt(a[2]) > stride.start)};
}

size_t FindLast(In& in, std::string_view text, std::string_view part) {
  const size_t at = text.size() < part.size() ? kAbsent : text.size() - part.size();
  for (size_t i = at; i != kAbsent; --i) {
    in.heap.SpendOnBytes(16 + part.size());
    if (text.substr(i).starts_with(part)) return i;
  }
  return kAbsent;
}

Value Find(In& in, Arguments& a, bool from_right, bool must_find) {
  const Window window = WindowOf(in, a);
  const std::string& part = ToText(a[1]);
  const size_t at = window.is_void ? kAbsent
                    : from_right   ? FindLast(in, window.text, part)
                                   : FindText(in, window.text, part);
  if (at == kAbsent && must_find) RaiseValueError("substring not found");
  if (at == kAbsent) return Value::Int(-1);
  return Value::Size(window.start + CountCodePoints(window.text.substr(0, at)));
}

Value HasAffix(In& in, Arguments& a, bool is_suffix) {
  const Window window = WindowOf(in, a);
  if (window.is_void) return Value::Bool(false);
  const std::string_view text = window.text;
  return Value::Bool(std::ranges::any_of(
      a[1].is(Kind::kTuple) ? a[1].items() : Values{a[1]}, [&](const Value& affix) {
        in.heap.SpendOnBytes(16 + ToText(affix).size());
        return is_suffix ? text.ends_with(affix.text()) : text.starts_with(affix.text());
      }));
}

Value Strip(In& in, Arguments& a, bool left, bool right) {
  const std::string_view set = a[1].is_given() ? ToText(a[1]) : kSpaces;
  std::string_view text = a[0].text();
  while (left && !text.empty()) {
    const size_t size = OffsetOfCodePoint(text, 1);
    if (FindText(in, set, text.substr(0, size)) == kAbsent) break;
    text.remove_prefix(size);
  }
  while (right && !text.empty()) {
    size_t last = text.size() - 1;
    while (last > 0 && CountCodePoints(text.substr(last)) == 0) --last;
    if (FindText(in, set, text.substr(last)) == kAbsent) break;
    text = text.substr(0, last);
  }
  return in.heap.NewText(text);
}

// A negative `most` is no limit.
Value SplitAt(In& in, std::string_view text, const Value& separator, int64_t most) {
  Value parts = in.heap.NewList();
  const bool by_space = !separator.is_given();
  if (!by_space && ToText(separator).empty()) RaiseValueError("empty separator");
  for (int64_t count = 0;; ++count) {
    if (by_space) text.remove_prefix(std::min(text.find_first_not_of(kSpaces), text.size()));
    if (by_space && text.empty()) return parts;
    const size_t at = count == most ? kAbsent
                      : by_space    ? text.find_first_of(kSpaces)
                                    : FindText(in, text, separator.text());
    in.heap.Append(parts, in.heap.NewText(text.substr(0, at)));
    if (at == kAbsent) return parts;
    text.remove_prefix(at + (by_space ? 1 : separator.text().size()));
  }
}

Value Split(In& in, Arguments& a) {
  in.heap.SpendOnBytes(a[0].text().size());
  return SplitAt(in, a[0].text(), a[1], a[2] ? ToInt(a[2]) : -1);
}

Value Backwards(In& in, const Value& text_or_list) {
  const Value slice = in.heap.NewSequence(Kind::kSlice, {Value(), Value(), Value::Int(-1)});
  return text_or_list.is_given() ? GetItem(in, text_or_list, slice) : text_or_list;
}

Value SplitFromRight(In& in, Arguments& a) {
  a[0] = Backwards(in, a[0]);
  a[1] = Backwards(in, a[1]);
  Value parts = Backwards(in, Split(in, a));
  for (Value& part : parts.items()) part = Backwards(in, part);
  return parts;
}

Value SplitLines(In& in, Arguments& a) {
  Value lines = in.heap.NewList();
  for (std::string_view text = a[0].text(); !text.empty();) {
    const size_t end = std::min(text.find_first_of("\r\n"), text.size());
    const size_t next = std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size());
    in.heap.Append(lines, in.heap.NewText(text.substr(0, Truth(in, a[1]) ? next : end)));
    text.remove_prefix(next);
  }
  return lines;
}

Value Partition(In& in, Arguments& a, bool from_right) {
  const std::string_view text = a[0].text();
  const std::string& separator = ToText(a[1]);
  if (separator.empty()) RaiseValueError("empty separator");
  const size_t at = from_right ? FindLast(in, text, separator) : FindText(in, text, separator);
  const Value& empty = in.Name("");
  if (at == kAbsent)
    return in.heap.NewTuple({from_right ? empty : a[0], empty, from_right ? a[0] : empty});
  return in.heap.NewTuple({in.heap.NewText(text.substr(0, at)), a[1],
                           in.heap.NewText(text.substr(at + separator.size()))});
}

Value Join(In& in, const Value& separator, const Value& parts) {
  std::string text;
  const Value iterator = Iterate(in, parts);
  for (bool is_first = true; const Value part = Next(in, iterator); is_first = false) {
    if (!is_first) Append(in, text, ToText(separator));
    Append(in, text, ToText(part));
  }
  return in.heap.NewText(std::move(text));
}

// The parts around each match, where the empty string matches around every character.
Value PartsAround(In& in, std::string_view text, const Value& part, int64_t most) {
  if (!ToText(part).empty()) return SplitAt(in, text, part, most);
  Value parts = in.heap.NewList();
  int64_t count = 0;
  for (; count != most && (count == 0 || !text.empty()); ++count) {
    const size_t size = count == 0 ? 0 : OffsetOfCodePoint(text, 1);
    in.heap.Append(parts, in.heap.NewText(text.substr(0, size)));
    text.remove_prefix(size);
  }
  in.heap.Append(parts, in.heap.NewText(text));
  return parts;
}

// Case and class tables for all of Unicode would outweigh the interpreter.
const std::string& Ascii(In& in, const Value& text) {
  if (!text.as<Text>().is_ascii()) StopUnsupported("the case or class of non-ASCII characters");
  in.heap.Spend(text.text().size());
  return text.text();
}

// `convert` gets each character and the one before it, or 0.
Value Recase(In& in, const Value& self, char (*convert)(char, char)) {
  std::string text = Ascii(in, self);
  char previous = 0;
  for (char& c : text) c = convert(c, std::exchange(previous, c));
  return in.heap.NewText(std::move(text));
}

Value AllAre(In& in, const Value& self, bool (*test)(char)) {
  return Value::Bool(!self.text().empty() && std::ranges::all_of(Ascii(in, self), test));
}

Value HasOnlyCase(In& in, const Value& self, bool (*wanted)(char), bool (*other)(char)) {
  return Value::Bool(std::ranges::any_of(Ascii(in, self), wanted) &&
                     std::ranges::none_of(self.text(), other));
}

// `left_share` of every two spare columns go on the left.
Value Justify(In& in, Arguments& a, int64_t left_share) {
  const Value fill = a[2] ? a[2] : in.Name(" ");
  if (CountCodePoints(ToText(fill)) != 1) RaiseTypeError("the fill must be one character");
  const int64_t width = std::clamp<int64_t>(ToInt(a[1]), 0, kMaxTextBytes + 1);
  const int64_t spare = std::max<int64_t>(width - Length(in, a[0]), 0);
  const int64_t left = (spare * left_share + (width & 1)) / 2;
  const auto padding = [&](int64_t count) {
    return Operate(in, Op::kMultiply, fill, Value::Int(count));
  };
  return in.heap.NewText(padding(left).text() + a[0].text() + padding(spare - left).text());
}

Value FillWithZeros(In& in, Arguments& a) {
  a.positional.push_back(in.Name("0"));
  std::string text = Justify(in, a, 2).text();
  if (a[0].text().starts_with('-') || a[0].text().starts_with('+')) {
    std::swap(text[0], text[text.size() - a[0].text().size()]);
  }
  return in.heap.NewText(std::move(text));
}

Value RemoveAffix(In& in, Arguments& a, bool is_suffix) {
  const std::string_view text = a[0].text();
  const std::string& affix = ToText(a[1]);
  if (!(is_suffix ? text.ends_with(affix) : text.starts_with(affix))) return a[0];
  return in.heap.NewText(text.substr(is_suffix ? 0 : affix.size(), text.size() - affix.size()));
}

constexpr std::string_view kSearch = "self sub start? end?";

constexpr Native kMethods[] = {
    {"format", "self * **", FormatWithBraces},
    {"join", "self iterable", [](In& in, Arguments& a) { return Join(in, a[0], a[1]); }},
    {"split", "self sep? maxsplit?", Split},
    {"rsplit", "self sep? maxsplit?", SplitFromRight},
    {"splitlines", "self keepends?", SplitLines},
    {"partition", "self sep", [](In& in, Arguments& a) { return Partition(in, a, false); }},
    {"rpartition", "self sep", [](In& in, Arguments& a) { return Partition(in, a, true); }},
    {"strip", "self chars?", [](In& in, Arguments& a) { return Strip(in, a, true, true); }},
    {"lstrip", "self chars?", [](In& in, Arguments& a) { return Strip(in, a, true, false); }},
    {"rstrip", "self chars?", [](In& in, Arguments& a) { return Strip(in, a, false, true); }},
    {"startswith", kSearch, [](In& in, Arguments& a) { return HasAffix(in, a, false); }},
    {"endswith", kSearch, [](In& in, Arguments& a) { return HasAffix(in, a, true); }},
    {"removeprefix", "self prefix", [](In& in, Arguments& a) { return RemoveAffix(in, a, false); }},
    {"removesuffix", "self suffix", [](In& in, Arguments& a) { return RemoveAffix(in, a, true); }},
    {"find", kSearch, [](In& in, Arguments& a) { return Find(in, a, false, false); }},
    {"rfind", kSearch, [](In& in, Arguments& a) { return Find(in, a, true, false); }},
    {"index", kSearch, [](In& in, Arguments& a) { return Find(in, a, false, true); }},
    {"rindex", kSearch, [](In& in, Arguments& a) { return Find(in, a, true, true); }},
    {"count", kSearch,
     [](In& in, Arguments& a) {
       const Window window = WindowOf(in, a);
       if (window.is_void) return Value::Int(0);
       return Value::Size(PartsAround(in, window.text, a[1], -1).items().size() - 1);
     }},
    {"replace", "self old new count?",
     [](In& in, Arguments& a) {
       return Join(in, a[2], PartsAround(in, a[0].text(), a[1], a[3] ? ToInt(a[3]) : -1));
     }},
    {"lower", "self",
     [](In& in, Arguments& a) {
       return Recase(in, a[0], [](char c, char) { return ToLower(c); });
     }},
    {"upper", "self",
     [](In& in, Arguments& a) {
       return Recase(in, a[0], [](char c, char) { return ToUpper(c); });
     }},
    {"capitalize", "self",
     [](In& in, Arguments& a) {
       return Recase(in, a[0],
                     [](char c, char last) { return last != 0 ? ToLower(c) : ToUpper(c); });
     }},
    {"title", "self",
     [](In& in, Arguments& a) {
       return Recase(in, a[0],
                     [](char c, char last) { return IsLetter(last) ? ToLower(c) : ToUpper(c); });
     }},
    {"isdigit", "self", [](In& in, Arguments& a) { return AllAre(in, a[0], IsDigit); }},
    {"isnumeric", "self", [](In& in, Arguments& a) { return AllAre(in, a[0], IsDigit); }},
    {"isalpha", "self", [](In& in, Arguments& a) { return AllAre(in, a[0], IsLetter); }},
    {"isspace", "self", [](In& in, Arguments& a) { return AllAre(in, a[0], IsSpace); }},
    {"isalnum", "self",
     [](In& in, Arguments& a) {
       return AllAre(in, a[0], [](char c) { return IsLetter(c) || IsDigit(c); });
     }},
    {"islower", "self",
     [](In& in, Arguments& a) { return HasOnlyCase(in, a[0], IsLower, IsUpper); }},
    {"isupper", "self",
     [](In& in, Arguments& a) { return HasOnlyCase(in, a[0], IsUpper, IsLower); }},
    {"ljust", "self width fillchar?", [](In& in, Arguments& a) { return Justify(in, a, 0); }},
    {"center", "self width fillchar?", [](In& in, Arguments& a) { return Justify(in, a, 1); }},
    {"rjust", "self width fillchar?", [](In& in, Arguments& a) { return Justify(in, a, 2); }},
    {"zfill", "self width", FillWithZeros},
};

}  // namespace

Natives TextMethods() { return kMethods; }

}  // namespace shapewright::script
