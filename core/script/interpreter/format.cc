#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <utility>

#include "core/script/interpreter/interpreter.h"
#include "core/script/interpreter/protocols.h"
#include "core/script/values/numerals.h"
#include "core/script/values/utf8.h"

namespace shapewright::script {
namespace {

constexpr int kMaxPrecision = 10'000;

struct Spec {
  std::string_view fill = " ";
  char align = 0;
  char sign = 0;
  bool is_alternate = false;
  size_t width = 0;
  char separator = 0;
  int precision = -1;
  char type = 0;
};

bool IsOneOf(char c, std::string_view set) { return set.contains(c); }

// Removes and gives the first character if it is one of `set`, and else gives 0.
char TakeOneOf(std::string_view& text, std::string_view set) {
  if (text.empty() || !IsOneOf(text[0], set)) return 0;
  const char first = text[0];
  text.remove_prefix(1);
  return first;
}

int TakeCount(std::string_view& text) {
  int count = 0;
  while (const char digit = TakeOneOf(text, "0123456789")) {
    count = count * 10 + (digit - '0');
    Heap::CheckTextSize(count);
  }
  return count;
}

Spec ParseSpec(std::string_view text, bool is_number) {
  Spec spec;
  const size_t fill = OffsetOfCodePoint(text, 1);
  const bool has_fill = fill < text.size() && IsOneOf(text[fill], "<>^=");
  if (has_fill) spec.fill = text.substr(0, fill);
  text.remove_prefix(has_fill ? fill : 0);
  spec.align = TakeOneOf(text, "<>^=");
  spec.sign = TakeOneOf(text, "+- ");
  spec.is_alternate = TakeOneOf(text, "#") != 0;
  if (TakeOneOf(text, "0") != 0 && !has_fill) {
    spec.fill = "0";
    if (spec.align == 0 && is_number) spec.align = '=';
  }
  if (spec.align == 0) spec.align = is_number ? '>' : '<';
  spec.width = TakeCount(text);
  spec.separator = TakeOneOf(text, ",_");
  if (TakeOneOf(text, ".") != 0) spec.precision = TakeCount(text);
  if (text.size() > 1) RaiseValueError("Invalid format specifier");
  if (!text.empty()) spec.type = text[0];
  return spec;
}

std::string Pad(const Spec& spec, std::string_view prefix, std::string_view body) {
  const size_t spare = spec.width - std::min(spec.width, prefix.size() + CountCodePoints(body));
  const size_t before = spec.align == '<' ? 0 : spec.align == '^' ? spare / 2 : spare;
  std::string text(spec.align == '=' ? prefix : "");
  for (size_t i = 0; i < before; ++i) text += spec.fill;
  text.append(spec.align == '=' ? "" : prefix).append(body);
  for (size_t i = before; i < spare; ++i) text += spec.fill;
  return text;
}

// Separates the leading digits into groups, with leading zeros where those are the padding.
std::string Grouped(const Spec& spec, std::string_view body, size_t prefix_size) {
  const bool is_decimal = !IsOneOf(spec.type, "boxX");
  size_t digits =
      is_decimal ? std::min(body.find_first_not_of("0123456789"), body.size()) : body.size();
  if (digits == 0) return std::string(body);
  const std::string_view tail = body.substr(digits);
  const size_t width = spec.align == '=' && spec.fill == "0" ? spec.width : 0;
  std::string reversed;
  for (size_t count = 0; digits > 0 || prefix_size + reversed.size() + tail.size() < width;
       ++count) {
    if (count > 0 && count % (is_decimal ? 3 : 4) == 0) reversed += spec.separator;
    reversed += digits > 0 ? body[--digits] : '0';
  }
  return std::string(reversed.rbegin(), reversed.rend()).append(tail);
}

std::string DigitsOfFloat(const Spec& spec, double magnitude) {
  if (spec.precision > kMaxPrecision) RaiseValueError("precision too big");
  const int precision = spec.precision < 0 ? 6 : spec.precision;
  if (spec.type == '%') return FloatText(magnitude * 100, 'f', precision, spec.is_alternate) + '%';
  const char style = spec.type == 'n' ? 'g' : ToLower(spec.type);
  if (style != 0) {
    return FloatText(magnitude, style, std::max(precision, style == 'g' ? 1 : 0),
                     spec.is_alternate);
  }
  std::string text = FloatRepr(magnitude);
  if (!std::isfinite(magnitude)) return text;
  if (spec.precision >= 0) {
    // As `g`, but the exponent comes one digit sooner, so that there is always a fraction.
    const int digits = std::max(precision, 1);
    text = FloatText(magnitude, 'g', digits, true);
    if (text.ends_with('.')) text = FloatText(magnitude, 'e', digits - 1, true);
  }
  const size_t exponent = std::min(text.find('e'), text.size());
  if (spec.is_alternate) return text.find('.') < exponent ? text : text.insert(exponent, ".");
  size_t end = exponent;
  while (text[end - 1] == '0') --end;
  if (text[end - 1] == '.') end = exponent == text.size() ? end + 1 : end - 1;
  return text.erase(end, exponent - end);
}

std::string FormatNumber(const Spec& spec, const Value& number) {
  const bool is_negative = std::signbit(number.real()) && !std::isnan(number.real());
  std::string prefix = is_negative ? "-" : spec.sign == '+' ? "+" : spec.sign == ' ' ? " " : "";
  std::string body;
  if (number.is_integer() && (spec.type == 0 || IsOneOf(spec.type, "bdnoxX"))) {
    const char type = ToLower(spec.type);
    const int base = type == 'b' ? 2 : type == 'o' ? 8 : type == 'x' ? 16 : 10;
    const auto bits = static_cast<uint64_t>(number.integer());
    body = DigitsInBase(is_negative ? -bits : bits, base);
    if (spec.precision > std::ssize(body)) body.insert(0, spec.precision - body.size(), '0');
    if (spec.is_alternate && base != 10) prefix += {'0', spec.type};
  } else if (spec.type == 0 || IsOneOf(spec.type, "eEfFgGn%")) {
    body = DigitsOfFloat(spec, std::fabs(number.real()));
  } else {
    RaiseValueError("Unknown format code '{}' for object of type '{}'",
                    {IsLetter(spec.type) ? std::string(1, spec.type) : "?", TypeName(number)});
  }
  if (IsUpper(spec.type)) std::ranges::transform(body, body.begin(), ToUpper);
  return Pad(spec, prefix, spec.separator != 0 ? Grouped(spec, body, prefix.size()) : body);
}

std::string FormatText(const Spec& spec, std::string_view text) {
  if (spec.precision >= 0) text = text.substr(0, OffsetOfCodePoint(text, spec.precision));
  return Pad(spec, "", text);
}

// A named size is an int that has no digits, so it is written as its expression.
bool IsSymbolicInt(const Value& value) {
  return value.is(Kind::kExtension) && TypeName(value) == "int";
}

class PercentFormatter {
 public:
  PercentFormatter(Interpreter& in, const Value& values)
      : in_(in),
        values_(values),
        items_(values.is(Kind::kTuple) ? values.items() : Values{values}) {}

  std::string Run(std::string_view rest) {
    std::string text;
    for (size_t at = 0; (at = rest.find('%')) != std::string_view::npos;) {
      text += rest.substr(0, at);
      rest.remove_prefix(at + 1);
      Append(in_, text, TakeOneOf(rest, "%") != 0 ? "%" : Convert(rest));
    }
    if (used_ < items_.size() && !values_.is(Kind::kDict)) {
      RaiseTypeError("not all arguments converted during string formatting");
    }
    return text.append(rest);
  }

 private:
  const Value& TakeItem() {
    if (used_ == items_.size()) RaiseTypeError("not enough arguments for format string");
    return items_[used_++];
  }

  int TakeSize(std::string_view& rest) {
    if (TakeOneOf(rest, "*") == 0) return TakeCount(rest);
    return static_cast<int>(std::clamp<int64_t>(ToInt(TakeItem()), -kMaxPrecision, kMaxPrecision));
  }

  Spec TakeSpec(std::string_view& rest) {
    Spec spec{.align = '>'};
    bool has_zeros = false;
    while (const char flag = TakeOneOf(rest, "-+ #0")) {
      if (flag == '-') spec.align = '<';
      if (flag == '+' || (flag == ' ' && spec.sign == 0)) spec.sign = flag;
      spec.is_alternate = spec.is_alternate || flag == '#';
      has_zeros = has_zeros || flag == '0';
    }
    const int width = TakeSize(rest);
    if (width < 0) spec.align = '<';
    spec.width = std::abs(width);
    if (TakeOneOf(rest, ".") != 0) spec.precision = std::max(TakeSize(rest), 0);
    TakeOneOf(rest, "hlL");
    spec.type = TakeOneOf(rest, "diuoxXeEfFgGsr");
    if (spec.type == 0) RaiseValueError("unsupported or incomplete format after '%'");
    if (IsOneOf(spec.type, "iu")) spec.type = 'd';
    if (has_zeros && spec.align == '>' && !IsOneOf(spec.type, "sr")) {
      spec.fill = "0";
      spec.align = '=';
    }
    return spec;
  }

  std::string Convert(std::string_view& rest) {
    Value value;
    if (const size_t end = rest.starts_with('(') ? rest.find(')') : 0;
        end > 0 && end < rest.size()) {
      value = GetItem(in_, values_, in_.heap.NewText(rest.substr(1, end - 1)));
      rest.remove_prefix(end + 1);
    }
    const Spec spec = TakeSpec(rest);
    in_.heap.Spend(spec.width);
    if (!value) value = TakeItem();
    if (spec.type == 'r') return FormatText(spec, Repr(in_, value));
    if (spec.type == 's' || (spec.type == 'd' && IsSymbolicInt(value))) {
      return FormatText(spec, Str(in_, value));
    }
    const Value number = NumberOf(value);
    if (!number || (IsOneOf(spec.type, "oxX") && !number.is_integer())) {
      RaiseTypeError("%{} format cannot take a {}", {std::string(1, spec.type), TypeName(value)});
    }
    return FormatNumber(spec,
                        spec.type == 'd' ? OperateOnNumbers(Op::kTruncate, number, {}) : number);
  }

  Interpreter& in_;
  const Value& values_;
  Values items_;
  size_t used_ = 0;
};

}  // namespace

std::string Format(Interpreter& in, const Value& value, std::string_view spec, char conversion) {
  if (conversion != 0) {
    return Format(in, in.heap.NewText(conversion == 'r' ? Repr(in, value) : Str(in, value)), spec);
  }
  if (value.is(Kind::kInstance)) {
    const Value own = CallSpecial(in, value, "__format__", {in.heap.NewText(spec)});
    if (own) return ToText(own);
  }
  if (spec.empty()) return Str(in, value);
  const Spec parsed = ParseSpec(spec, !value.is(Kind::kText));
  in.heap.Spend(parsed.width);
  if (value.is(Kind::kText) || IsSymbolicInt(value)) {
    if (parsed.type != 0 && parsed.type != (value.is(Kind::kText) ? 's' : 'd')) {
      RaiseValueError("Unknown format code in '{}' for object of type '{}'",
                      {spec, TypeName(value)});
    }
    return FormatText(parsed, Str(in, value));
  }
  const Value number = NumberOf(value);
  if (!number)
    RaiseTypeError("unsupported format string passed to {}.__format__", {TypeName(value)});
  const bool is_whole = number.is_integer() && !IsOneOf(parsed.type, "eEfFgG%");
  if (is_whole &&
      (parsed.precision >= 0 || (parsed.separator == ',' && IsOneOf(parsed.type, "boxX")))) {
    RaiseValueError("the format '{}' does not apply to an int", {spec});
  }
  return FormatNumber(parsed, number);
}

std::string FormatWithPercent(Interpreter& in, std::string_view pattern, const Value& values) {
  return PercentFormatter(in, values).Run(pattern);
}

}  // namespace shapewright::script
