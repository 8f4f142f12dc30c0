#include <algorithm>

#include "core/script/interpreter/interpreter.h"
#include "core/script/interpreter/protocols.h"

namespace shapewright::script {

std::string_view TypeName(const Value& value) {
  constexpr std::string_view kNames[] = {
      "NoneType", "NoneType", "bool", "int",      "float",  "builtin_function_or_method",
      "str",      "tuple",    "list", "slice",    "dict",   "set",
      "function", "method",   "type", "instance", "module", "module"};
  switch (value.kind()) {
    case Kind::kInstance:
      return value.as<Instance>().type.as<Class>().name;
    case Kind::kIterator:
      return value.as<Iterator>().type_name;
    case Kind::kExtension:
      return value.as<Extension>().TypeName();
    default:
      return kNames[static_cast<size_t>(value.kind())];
  }
}

Value TypeOf(Interpreter& in, const Value& value) {
  return value.is(Kind::kInstance) ? value.as<Instance>().type : in.NativeClass(TypeName(value));
}

bool IsSubclass(Interpreter& in, const Value& type, const Value& types) {
  const Interpreter::Nested nested(in);
  if (types.is(Kind::kTuple)) {
    return std::ranges::any_of(types.items(),
                               [&](const Value& each) { return IsSubclass(in, type, each); });
  }
  if (!type.is(Kind::kClass) || !types.is(Kind::kClass)) {
    RaiseTypeError("expected a type or a tuple of types");
  }
  const Values& ancestors = type.as<Class>().ancestors;
  in.heap.Spend(1 + ancestors.size());
  return type.IsSame(types) ||
         std::ranges::any_of(ancestors, [&](const Value& each) { return each.IsSame(types); });
}

// C3 linearisation. Each line is kept reversed, so that its head is at the back.
void SetAncestors(Interpreter& in, Class& type) {
  std::vector<Values> lines;
  for (const Value& base : type.bases) {
    const Values& above = base.as<Class>().ancestors;
    lines.emplace_back(above.rbegin(), above.rend()).push_back(base);
  }
  lines.emplace_back(type.bases.rbegin(), type.bases.rend());
  const auto may_come_next = [&](const Values& candidate) {
    return std::ranges::none_of(lines, [&](const Values& line) {
      in.heap.Spend(line.size());
      return std::any_of(line.begin(), line.end() - 1,
                         [&](const Value& later) { return later.IsSame(candidate.back()); });
    });
  };
  while (std::erase_if(lines, [](const Values& line) { return line.empty(); }), !lines.empty()) {
    const auto next = std::ranges::find_if(lines, may_come_next);
    if (next == lines.end()) RaiseTypeError("Cannot create a consistent method resolution order");
    type.ancestors.push_back(next->back());
    for (Values& line : lines) {
      if (line.back().IsSame(type.ancestors.back())) line.pop_back();
    }
  }
}

Value NumberOf(const Value& value) {
  if (value.is(Kind::kExtension)) return value.as<Extension>().Number();
  return value.is_number() ? value : Value();
}

int64_t ToInt(const Value& value) {
  const Value number = NumberOf(value);
  if (!number.is_integer()) {
    RaiseTypeError("'{}' object cannot be interpreted as an integer", {TypeName(value)});
  }
  return number.integer();
}

double ToFloat(const Value& value) {
  const Value number = NumberOf(value);
  if (!number) RaiseTypeError("must be real number, not {}", {TypeName(value)});
  return number.real();
}

const std::string& ToText(const Value& value) {
  if (!value.is(Kind::kText)) RaiseTypeError("must be str, not {}", {TypeName(value)});
  return value.text();
}

bool Truth(Interpreter& in, const Value& value) {
  switch (value.kind()) {
    case Kind::kUnset:
    case Kind::kNone:
      return false;
    case Kind::kBool:
    case Kind::kInt:
    case Kind::kFloat:
      return value.real() != 0;
    case Kind::kText:
    case Kind::kTuple:
    case Kind::kList:
    case Kind::kDict:
    case Kind::kSet:
      return Length(in, value) != 0;
    case Kind::kInstance: {
      Value truth = CallSpecial(in, value, "__bool__");
      if (!truth) truth = CallSpecial(in, value, "__len__");
      return !truth || ToInt(truth) != 0;
    }
    case Kind::kExtension:
      return value.as<Extension>().Truth(in);
    default:
      return true;
  }
}

}  // namespace shapewright::script
