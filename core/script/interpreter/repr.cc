#include <algorithm>
#include <vector>

#include "core/script/interpreter/interpreter.h"
#include "core/script/interpreter/protocols.h"
#include "core/script/values/numerals.h"
#include "core/script/values/utf8.h"

namespace shapewright::script {
namespace {

std::string Quoted(std::string_view text) {
  const auto has = [&](char c) { return text.contains(c); };
  const char quote = has('\'') && !has('"') ? '"' : '\'';
  std::string quoted(1, quote);
  for (size_t at = 0; at < text.size();) {
    const char32_t code = NextCodePoint(text, at);
    if (code == static_cast<char32_t>(quote) || code == '\\') {
      quoted += {'\\', static_cast<char>(code)};
    } else if (code == '\n' || code == '\r' || code == '\t') {
      quoted += code == '\n' ? "\\n" : code == '\r' ? "\\r" : "\\t";
    } else if (code < ' ' || (code >= 0x7F && code <= 0xA0) || code == 0xAD) {
      quoted.append(code < 16 ? "\\x0" : "\\x").append(DigitsInBase(code, 16));
    } else {
      AppendCodePoint(quoted, code == kInvalidCodePoint ? 0xFFFD : code);
    }
  }
  return quoted + quote;
}

[[gnu::noinline]] std::string ReprOfLeaf(Interpreter& in, const Value& value) {
  switch (value.kind()) {
    case Kind::kUnset:
    case Kind::kNone:
      return "None";
    case Kind::kBool:
      return value.integer() != 0 ? "True" : "False";
    case Kind::kInt:
      return std::to_string(value.integer());
    case Kind::kFloat:
      return FloatRepr(value.real());
    case Kind::kText:
      in.heap.Spend(value.text().size());
      return Quoted(value.text());
    case Kind::kNative:
      return Fill("<built-in function {}>", {value.native().name});
    case Kind::kFunction:
      return Fill("<function {}>", {value.as<Function>().definition->code->name.text()});
    case Kind::kClass:
      return Fill("<class '{}{}'>", {value.as<Class>().qualifier, value.as<Class>().name});
    case Kind::kModule:
      return Fill("<module '{}'>", {value.as<Module>().name});
    case Kind::kExtension:
      return value.as<Extension>().Repr(in);
    default: {
      const Value text = CallSpecial(in, value, "__repr__");
      return text ? ToText(text) : Fill("<{} object>", {TypeName(value)});
    }
  }
}

class Writer {
 public:
  explicit Writer(Interpreter& in) : in_(in) {}

  void Write(const Value& value) {
    if (value.kind() < Kind::kTuple || value.kind() > Kind::kSet) {
      return Append(in_, text, ReprOfLeaf(in_, value));
    }
    const Interpreter::Nested nested(in_);
    const bool is_table = value.is(Kind::kDict) || value.is(Kind::kSet);
    const Values items = is_table ? KeysInOrder(in_, value) : value.items();
    const bool is_call = value.is(Kind::kSlice) || (value.is(Kind::kSet) && items.empty());
    const char* const brackets = value.is(Kind::kList) ? "[]" : is_table && !is_call ? "{}" : "()";
    if (is_call) text += TypeName(value);
    text += brackets[0];
    in_.heap.Spend(1 + open_.size() / 8);
    if (std::ranges::find(open_, &value.as<Object>()) != open_.end()) {
      text += "...";
    } else {
      WriteItems(value, items);
    }
    text += brackets[1];
  }

  std::string text;

 private:
  void WriteItems(const Value& container, const Values& items) {
    open_.push_back(&container.as<Object>());
    for (const Value& item : items) {
      if (&item != items.data()) Append(in_, text, ", ");
      Write(item);
      if (!container.is(Kind::kDict)) continue;
      text += ": ";
      Write(GetItem(in_, container, item));
    }
    if (container.is(Kind::kTuple) && items.size() == 1) text += ',';
    open_.pop_back();
  }

  Interpreter& in_;
  std::vector<const Object*> open_;  // The containers being written, which may hold themselves.
};

}  // namespace

void Append(Interpreter& in, std::string& text, std::string_view more) {
  Heap::CheckTextSize(uint64_t{text.size()} + more.size());
  in.heap.Spend(2 + more.size() / 16);
  text += more;
}

std::string Repr(Interpreter& in, const Value& value) {
  Writer writer(in);
  writer.Write(value);
  return std::move(writer.text);
}

std::string Str(Interpreter& in, const Value& value) {
  if (value.is(Kind::kText)) return value.text();
  if (value.is(Kind::kExtension)) return value.as<Extension>().Str(in);
  const Value text = CallSpecial(in, value, "__str__");
  return text ? ToText(text) : Repr(in, value);
}

}  // namespace shapewright::script
