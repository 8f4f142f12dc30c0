#include <algorithm>
#include <span>
#include <utility>

#include "core/script/interpreter/interpreter.h"
#include "core/script/interpreter/protocols.h"

namespace shapewright::script {
namespace {

Value FindOwn(Interpreter& in, const Value& type, const Value& name) {
  auto& known = type.as<Class>();
  in.heap.Spend(1);
  if (known.is_native) return FindNative(in.MethodsOf(known.name), name.text());
  const Value* const member = known.Find(in, name);
  return member != nullptr ? *member : Value();
}

Value FindInAny(Interpreter& in, std::span<const Value> types, const Value& name) {
  for (const Value& type : types) {
    if (Value member = FindOwn(in, type, name)) return member;
  }
  return {};
}

bool IsMethod(const Value& member) {
  return member.is(Kind::kNative) && member.native().signature.starts_with("self");
}

// What a class's member is when it is read through `object`: an instance of `type`, or None.
Value Bind(Interpreter& in, Value member, const Value& object, const Value& type) {
  if (object.is_given() && (member.is(Kind::kFunction) || IsMethod(member))) {
    return in.heap.New<Method>(Kind::kMethod, std::move(member), object);
  }
  if (!member.is(Kind::kInstance)) return member;
  Value got = CallSpecial(in, member, "__get__", {object, type});
  return got ? got : member;
}

// A native method trusts its `self`, which `str.upper(1)` would break.
struct UnboundMethod : Extension {
  UnboundMethod(Value type, Value native) : type(std::move(type)), native(std::move(native)) {}

  std::string_view TypeName() const override { return "method_descriptor"; }
  std::string Repr(Interpreter& in) override { return script::Repr(in, native); }
  bool is_callable() const override { return true; }
  Value Call(Interpreter& in, Arguments& arguments) override {
    if (arguments.size() == 0 || !IsSubclass(in, TypeOf(in, arguments[0]), type)) {
      RaiseTypeError("'{}' needs a '{}' object", {native.native().name, type.as<Class>().name});
    }
    return in.Call(native, arguments);
  }

  Value type;
  Value native;
};

struct Super : Extension {
  Super(Value type, Value object) : type(std::move(type)), object(std::move(object)) {}

  std::string_view TypeName() const override { return "super"; }
  std::string Repr(Interpreter& /*in*/) override { return "<super>"; }
  Value Attribute(Interpreter& in, const Value& name) override {
    const bool is_class = object.is(Kind::kClass);
    const Value own = is_class ? object : TypeOf(in, object);
    if (!IsSubclass(in, own, type)) {
      RaiseTypeError("super(type, obj): obj must be an instance or subtype of type");
    }
    std::span<const Value> later = own.as<Class>().ancestors;
    const auto at =
        std::ranges::find_if(later, [&](const Value& each) { return each.IsSame(type); });
    if (at != later.end()) later = {at + 1, later.end()};
    return Bind(in, FindInAny(in, later, name), is_class ? Value::None() : object, own);
  }

  Value type;
  Value object;
};

Value FindInInstance(Interpreter& in, const Value& object, const Value& name) {
  auto& instance = object.as<Instance>();
  if (const Value* const own = instance.Find(in, name)) return *own;
  if (Value member = FindInClass(in, instance.type, name)) {
    return Bind(in, std::move(member), object, instance.type);
  }
  if (name.text() == "__dict__") return {Kind::kDict, instance};
  return name.text().starts_with("__") ? Value() : CallSpecial(in, object, "__getattr__", {name});
}

Value FindThroughClass(Interpreter& in, const Value& type, const Value& name) {
  auto& known = type.as<Class>();
  if (name.text() == "__name__") return in.heap.NewText(known.name);
  if (name.text() == "__bases__") return in.heap.NewTuple(known.bases);
  Value member = FindInClass(in, type, name);
  if (IsMethod(member) && known.is_native) {
    return NewExtension<UnboundMethod>(in.heap, type, std::move(member));
  }
  return Bind(in, std::move(member), Value::None(), type);
}

Natives MethodsOf(Interpreter& in, const Value& object) {
  if (object.is(Kind::kExtension)) return object.as<Extension>().Methods();
  return object.is(Kind::kInstance) ? Natives() : in.MethodsOf(TypeName(object));
}

Value FindOwnAttribute(Interpreter& in, const Value& object, const Value& name) {
  if (object.is(Kind::kModule)) return in.MemberOf(object.as<Module>(), name);
  if (object.is(Kind::kInstance)) return FindInInstance(in, object, name);
  if (object.is(Kind::kClass)) return FindThroughClass(in, object, name);
  if (Value method = FindNative(MethodsOf(in, object), name.text())) {
    return Bind(in, std::move(method), object, {});
  }
  if (object.is(Kind::kExtension)) return object.as<Extension>().Attribute(in, name);
  if (object.is(Kind::kSlice)) {
    constexpr std::string_view kFields[] = {"start", "stop", "step"};
    const auto* const field = std::ranges::find(kFields, name.text());
    if (field != std::end(kFields)) return object.items()[field - kFields];
  }
  if (name.text() != "__name__") return {};
  if (object.is(Kind::kFunction)) return object.as<Function>().definition->code->name;
  return object.is(Kind::kNative) ? in.heap.NewText(object.native().name) : Value();
}

[[noreturn]] void RaiseNoAttribute(Interpreter& in, const Value& object, const std::string& name) {
  if (object.is(Kind::kModule)) {
    Raise("AttributeError", "scripts have no `{}.{}`{}",
          {object.as<Module>().name, name, in.SuggestMember(object.as<Module>(), name)});
  }
  std::vector<std::string_view> known;
  for (const Native& method : MethodsOf(in, object)) known.push_back(method.name);
  if (object.is(Kind::kInstance)) {
    for (const Value& owner : {object, object.as<Instance>().type}) {
      for (const Dict::Entry& entry : owner.as<Dict>().entries()) {
        if (entry.key.is(Kind::kText)) known.emplace_back(entry.key.text());
      }
    }
  }
  in.heap.Spend(known.size() * 16);
  Raise("AttributeError", "'{}' object has no attribute '{}'{}",
        {TypeName(object), name, DidYouMean(name, known)});
}

}  // namespace

Value FindInClass(Interpreter& in, const Value& type, const Value& name) {
  Value own = FindOwn(in, type, name);
  return own ? own : FindInAny(in, type.as<Class>().ancestors, name);
}

Value FindAttribute(Interpreter& in, const Value& object, const Value& name) {
  Value attribute = FindOwnAttribute(in, object, name);
  return !attribute && name.text() == "__class__" ? TypeOf(in, object) : attribute;
}

Value GetAttribute(Interpreter& in, const Value& object, const Value& name) {
  Value attribute = FindAttribute(in, object, name);
  if (!attribute) RaiseNoAttribute(in, object, name.text());
  return attribute;
}

// An unset value deletes the attribute.
void SetAttribute(Interpreter& in, const Value& object, const Value& name, Value value) {
  if (object.is(Kind::kInstance)) {
    const Value member = FindInClass(in, object.as<Instance>().type, name);
    if (value && member.is(Kind::kInstance) &&
        CallSpecial(in, member, "__set__", {object, value})) {
      return;
    }
  } else if (!object.is(Kind::kClass) || object.as<Class>().is_native) {
    Raise("AttributeError", "cannot set '{}' on a '{}' object", {name.text(), TypeName(object)});
  }
  if (object.is(Kind::kClass) && name.text() == "__name__") {
    object.as<Class>().name = ToText(value);
    return;
  }
  if (value) return object.as<Dict>().Set(in, name, std::move(value));
  if (!object.as<Dict>().Erase(in, name)) RaiseNoAttribute(in, object, name.text());
}

Value CallSpecial(Interpreter& in, const Value& object, std::string_view name, Values others) {
  if (!object.is(Kind::kInstance)) return {};
  const Value method = FindInClass(in, object.as<Instance>().type, in.Name(name));
  if (!method.is_given()) return {};
  others.insert(others.begin(), object);
  return in.Call(method, std::move(others));
}

Value NewSuper(Interpreter& in, Value type, Value self) {
  return NewExtension<Super>(in.heap, std::move(type), std::move(self));
}

}  // namespace shapewright::script
