#include "core/script/mxnet/conversions.h"

#include <utility>

#include "core/script/interpreter/interpreter.h"
#include "core/script/interpreter/protocols.h"
#include "core/script/mxnet/named_size.h"

namespace shapewright::script {
namespace {

// Library classes say through `_plain` what they stand for: a dtype its name, an array its list.
Value Plain(Interpreter& in, const Value& value) {
  const Value plain = CallSpecial(in, value, "_plain");
  return plain ? plain : value;
}

DimSpec ToDimSpec(Interpreter& in, const Value& value) {
  if (!value.is_given()) return {};
  if (value.is(Kind::kText)) return value.text();
  const std::optional<Dim> dim = DimOf(value);
  if (!dim || (dim->is_constant() && dim->value() < -1)) {
    RaiseValueError("a dim is a whole number, a name or None, but this shape has {}",
                    {Repr(in, value)});
  }
  return dim->is_constant() ? DimSpec(dim->value()) : DimSpec(ToString(*dim));
}

}  // namespace

std::string ToAttributeText(Interpreter& in, const Value& value) {
  const Value plain = Plain(in, value);
  if (!plain.is_sequence()) return Str(in, plain);
  const Interpreter::Nested nested(in);
  const bool is_tuple = plain.is(Kind::kTuple);
  const Values items = Collect(in, plain);
  std::string text = is_tuple ? "(" : "[";
  for (const Value& item : items) {
    if (&item != items.data()) text += ", ";
    Append(in, text, ToAttributeText(in, item));
  }
  return text + (!is_tuple ? "]" : items.size() == 1 ? ",)" : ")");
}

Attributes ToAttributes(Interpreter& in, const Value& dict) {
  Attributes attributes;
  if (!dict.is_given()) return attributes;
  if (!dict.is(Kind::kDict))
    RaiseTypeError("attributes come as a dict, not a {}", {TypeName(dict)});
  in.heap.Spend(uint64_t{dict.as<Dict>().size()} *
                dict.as<Dict>().size());  // Each is searched for.
  for (const Value& key : KeysInOrder(in, dict)) {
    attributes.push_back({ToText(key), ToAttributeText(in, GetItem(in, dict, key))});
    in.heap.Keep(sizeof(Attribute) + key.text().size() + attributes.back().value.size());
  }
  return attributes;
}

ShapeSpec ToShape(Interpreter& in, const Value& value) {
  const Value plain = Plain(in, value);
  if (plain.is(Kind::kText)) return ParseShapeSpec(plain.text());
  ShapeSpec shape;
  for (const Value& item : DimOf(plain) ? Values{plain} : Collect(in, plain)) {
    shape.push_back(ToDimSpec(in, item));
  }
  return shape;
}

DType ToDType(Interpreter& in, const Value& value) {
  const std::string name =
      value.is(Kind::kClass) ? value.as<Class>().name : Str(in, Plain(in, value));
  if (name == "float" || name == "double") return DType::kFloat64;
  if (name == "int") return DType::kInt64;
  const std::optional<DType> dtype = DTypeNamed(name);
  if (!dtype) RaiseTypeError("data type '{}' not understood", {name});
  return *dtype;
}

Value ValueOf(Interpreter& in, DType dtype) {
  return GetItem(in, in.Import("numpy._types"), in.Name(NameOf(dtype)));
}

Value ValueOf(Interpreter& in, std::span<const int64_t> sizes) {
  Values items;
  for (const int64_t size : sizes) items.push_back(Value::Int(size));
  return in.heap.NewTuple(std::move(items));
}

Value ValueOf(Interpreter& in, std::span<const std::string> names) {
  Values items;
  for (const std::string& name : names) items.push_back(in.heap.NewText(name));
  return in.heap.NewList(std::move(items));
}

Value ValueOf(Interpreter& in, const Attributes& attributes) {
  Value dict = NewDict(in);
  for (const auto& [name, value] : attributes) {
    dict.as<Dict>().Set(in, in.heap.NewText(name), in.heap.NewText(value));
  }
  return dict;
}

}  // namespace shapewright::script
