#include <algorithm>
#include <span>
#include <utility>

#include "core/script/interpreter/interpreter.h"
#include "core/script/interpreter/protocols.h"
#include "core/script/values/words.h"

namespace shapewright::script {
namespace {

[[noreturn]] void RaiseTooMany(std::string_view callee, size_t most, size_t given) {
  RaiseTypeError("{}() takes {} positional argument{} but {} {} given",
                 {callee, std::to_string(most), most == 1 ? "" : "s", std::to_string(given),
                  given == 1 ? "was" : "were"});
}

[[noreturn]] void RaiseMissing(std::string_view callee, std::string_view parameter) {
  RaiseTypeError("{}() is missing the required argument '{}'", {callee, parameter});
}

[[noreturn]] void RaiseUnexpected(std::string_view callee, const Value& keyword,
                                  std::span<const std::string_view> known = {}) {
  RaiseTypeError("{}() got an unexpected keyword argument '{}'{}",
                 {callee, keyword.text(), DidYouMean(keyword.text(), known)});
}

[[gnu::noinline]] void BindNative(const Native& native, Arguments& arguments) {
  size_t count = 0;
  bool takes_rest = false;
  bool takes_keywords = false;
  for (std::string_view words = native.signature; !words.empty();) {
    std::string_view name = TakeWord(words);
    if (name.starts_with('*')) {
      (name == "*" ? takes_rest : takes_keywords) = true;
      continue;
    }
    if (count++ < arguments.size()) continue;
    const bool is_optional = name.ends_with('?');
    if (is_optional) name.remove_suffix(1);
    arguments.positional.push_back(arguments.Take(name));
    if (!is_optional && !arguments.positional.back()) RaiseMissing(native.name, name);
  }
  if (!takes_rest && arguments.size() > count) RaiseTooMany(native.name, count, arguments.size());
  if (!takes_keywords && !arguments.keywords.empty()) {
    RaiseUnexpected(native.name, arguments.keywords[0].name);
  }
}

void BindKeyword(Interpreter& in, const Code& code, NamedValue& keyword, Values& slots) {
  const auto parameter = std::ranges::find_if(code.parameters, [&](const Parameter& known) {
    return known.passing == Passing::kKeywords ||
           ((known.passing == Passing::kEither || known.passing == Passing::kKeywordOnly) &&
            known.name.text() == keyword.name.text());
  });
  in.heap.Spend(1 + code.parameters.size() / 4);
  if (parameter == code.parameters.end()) {
    RaiseUnexpected(code.name.text(), keyword.name, code.positional_names);
  }
  Value& slot = slots[parameter - code.parameters.begin()];
  if (parameter->passing == Passing::kKeywords) {
    slot.as<Dict>().Set(in, keyword.name, std::move(keyword.value));
  } else if (std::exchange(slot, std::move(keyword.value))) {
    RaiseTypeError("{}() got multiple values for argument '{}'",
                   {code.name.text(), keyword.name.text()});
  }
}

[[gnu::noinline]] void BindParameters(Interpreter& in, const Function& function,
                                      Arguments& arguments, Values& slots) {
  const Code& code = *function.definition->code;
  const size_t named = code.positional_names.size();
  const size_t count = std::min(named, arguments.size());
  std::ranges::move(std::span(arguments.positional).first(count), slots.begin());
  if (named < code.parameters.size() && code.parameters[named].passing == Passing::kRest) {
    const auto rest = std::span(arguments.positional).subspan(count);
    slots[named] = in.heap.NewTuple({rest.begin(), rest.end()});
  } else if (arguments.size() > named) {
    RaiseTooMany(code.name.text(), named, arguments.size());
  }
  if (!code.parameters.empty() && code.parameters.back().passing == Passing::kKeywords) {
    slots[code.parameters.size() - 1] = NewDict(in);
  }
  for (NamedValue& keyword : arguments.keywords) BindKeyword(in, code, keyword, slots);
  for (size_t i = count; i < code.parameters.size(); ++i) {
    if (!slots[i]) slots[i] = function.defaults[i];
    if (!slots[i]) RaiseMissing(code.name.text(), code.parameters[i].name.text());
  }
}

void AddKeyword(Heap& heap, Arguments& arguments, const Value& name, Value value) {
  heap.Spend(arguments.keywords.size() / 4);
  for (const NamedValue& keyword : arguments.keywords) {
    if (keyword.name.text() == name.text()) {
      RaiseTypeError("got multiple values for keyword argument '{}'", {name.text()});
    }
  }
  arguments.keywords.push_back({name, std::move(value)});
}

[[gnu::noinline]] void AddKeywords(Heap& heap, Arguments& arguments, const Value& dict) {
  if (!dict.is(Kind::kDict)) {
    RaiseTypeError("argument after ** must be a mapping, not {}", {TypeName(dict)});
  }
  for (const Dict::Entry& entry : dict.as<Dict>().entries()) {
    heap.Spend(1);
    if (!entry.key) continue;
    if (!entry.key.is(Kind::kText)) RaiseTypeError("keywords must be strings");
    AddKeyword(heap, arguments, entry.key, entry.value);
  }
}

// What to call in place of a bound method or an instance.
[[gnu::noinline]] Value Unwrap(Interpreter& in, const Value& callee, Arguments& arguments) {
  if (callee.is(Kind::kMethod)) {
    arguments.Prepend(callee.as<Method>().self);
    return callee.as<Method>().function;
  }
  Value method =
      callee.is(Kind::kInstance) ? FindAttribute(in, callee, in.Name("__call__")) : Value();
  if (!method) RaiseTypeError("'{}' object is not callable", {TypeName(callee)});
  return method;
}

}  // namespace

Value Arguments::Take(std::string_view keyword) {
  const auto found = std::ranges::find_if(
      keywords, [&](const NamedValue& known) { return known.name.text() == keyword; });
  if (found == keywords.end()) return {};
  Value value = std::move(found->value);
  keywords.erase(found);
  return value;
}

void Arguments::Prepend(Value self) {
  positional.insert(positional.begin(), std::move(self));
  ++prepended;
}

Value FindNative(Natives natives, std::string_view name) {
  const auto found = std::ranges::find(natives, name, &Native::name);
  return found == natives.end() ? Value() : Value::Of(*found);
}

[[gnu::noinline]] void Interpreter::EvaluateArguments(const Syntax& call, Frame& frame,
                                                      Arguments& arguments) {
  arguments.positional.reserve(call.parts.size());
  for (const Syntax* const argument : std::span(call.parts).subspan(1)) {
    if (argument->form != Form::kKeyword && argument->form != Form::kDoubleStar) {
      EvaluateItem(*argument, frame, arguments.positional);
      continue;
    }
    Value value = Evaluate(argument->part(0), frame);
    calls.MoveTo(*argument);
    if (arguments.keywords.empty()) arguments.keywords.reserve(call.parts.size());
    argument->form == Form::kKeyword
        ? AddKeyword(heap, arguments, argument->constant, std::move(value))
        : AddKeywords(heap, arguments, value);
  }
}

[[gnu::noinline]] Value Interpreter::EvaluateCall(const Syntax& node, Frame& frame) {
  const Value callee = Evaluate(node.part(0), frame);
  Arguments arguments{.written = node.program->is_library ? nullptr : &node};
  EvaluateArguments(node, frame, arguments);
  calls.MoveTo(node);
  return Call(callee, arguments);
}

Value Interpreter::Call(const Value& callee, Values positional) {
  Arguments arguments{std::move(positional)};
  const Nested nested(*this);
  return Call(callee, arguments);
}

Value Interpreter::Call(const Value& callee, Arguments& arguments) {
  constexpr uint64_t kStepsPerCall = 8;
  heap.Spend(kStepsPerCall);
  if (callee.is(Kind::kFunction)) return CallFunction(callee.as<Function>(), arguments);
  const Nested nested(*this);
  if (callee.is(Kind::kNative)) {
    BindNative(callee.native(), arguments);
    return callee.native().function(*this, arguments);
  }
  if (callee.is(Kind::kClass)) return Instantiate(callee, arguments);
  if (callee.is(Kind::kExtension) && callee.as<Extension>().is_callable()) {
    return callee.as<Extension>().Call(*this, arguments);
  }
  return Call(Unwrap(*this, callee, arguments), arguments);
}

[[gnu::noinline]] Value Interpreter::CallFunction(const Function& function, Arguments& arguments) {
  Frame frame = OpenFrame(*function.definition->code, function.cells);
  BindParameters(*this, function, arguments, frame.slots);
  const CallStack::Mark mark = calls.mark();
  calls.Push(*function.definition, arguments);
  const Flow flow = Execute(*frame.code->body, frame);
  calls.ReturnTo(mark);
  return flow == Flow::kReturn ? std::move(frame.result) : Value::None();
}

[[gnu::noinline]] Value Interpreter::Instantiate(const Value& type, Arguments& arguments) {
  const auto& known = type.as<Class>();
  if (known.constructor) return Call(known.constructor, arguments);
  if (known.is_native) RaiseTypeError("cannot create '{}' instances", {known.name});
  Value instance = heap.New<Instance>(Kind::kInstance, type);
  Call(GetAttribute(*this, instance, Name("__init__")), arguments);
  return instance;
}

Values Interpreter::Capture(const Code& code, Frame& outer) {
  Values cells;
  for (const script::Capture& capture : code.captures) {
    Value& slot = outer.slots[capture.outer_slot];
    if (!slot.is(Kind::kCell)) {
      Value cell = heap.New<Cell>(Kind::kCell);
      cell.as<Cell>().value = std::exchange(slot, cell);
    }
    cells.push_back(slot);
  }
  return cells;
}

Frame Interpreter::OpenFrame(const Code& code, const Values& cells) {
  heap.Spend(code.variables.size() / 4);
  Frame frame{&code, Values(code.variables.size())};
  for (size_t i = 0; i < cells.size(); ++i) frame.slots[code.captures[i].slot] = cells[i];
  return frame;
}

[[gnu::noinline]] Value Interpreter::MakeFunction(const Syntax& node, Frame& frame) {
  Value value = heap.New<Function>(Kind::kFunction);
  auto& function = value.as<Function>();
  function.definition = &node;
  for (const Syntax* const fallback : node.parts) {
    function.defaults.push_back(fallback != nullptr ? Evaluate(*fallback, frame) : Value());
  }
  function.cells = Capture(*node.code, frame);
  const size_t count = function.defaults.size() + function.cells.size();
  heap.Spend(count);
  heap.Hold(function, count * sizeof(Value));
  return value;
}

[[gnu::noinline]] Value Interpreter::MakeClass(const Syntax& node, Frame& frame) {
  const Code& code = *node.code;
  Value value = heap.New<Class>(Kind::kClass);
  auto& type = value.as<Class>();
  type.name = code.name.text();
  if (!node.program->is_library) type.qualifier = "__main__.";
  for (const Syntax* const written : node.parts) {
    const Value base = Evaluate(*written, frame);
    calls.MoveTo(*written);
    if (!base.is(Kind::kClass)) RaiseTypeError("bases must be types");
    if (base.as<Class>().is_native && base.as<Class>().name != "object") {
      StopUnsupported("subclasses of `{}`", {base.as<Class>().name});
    }
    type.bases.push_back(base);
  }
  if (type.bases.empty()) type.bases.push_back(NativeClass("object"));
  SetAncestors(*this, type);
  Frame body = OpenFrame(code, Capture(code, frame));
  body.slots[0] = value;
  Execute(*code.body, body);
  for (size_t slot = 1; slot < code.variables.size(); ++slot) {
    if (code.variables[slot] && body.slots[slot])
      type.Set(*this, code.variables[slot], body.slots[slot]);
  }
  type.Set(*this, Name("__annotations__"), heap.NewTuple(code.annotated));
  return value;
}

}  // namespace shapewright::script
