#include <algorithm>
#include <utility>

#include "core/script/interpreter/interpreter.h"
#include "core/script/interpreter/protocols.h"
#include "core/script/syntax/parser.h"
#include "core/script/syntax/resolver.h"
#include "core/script/values/words.h"

namespace shapewright::script {
namespace {

constexpr std::string_view kUnsupportedBuiltins =
    "open input eval exec compile globals locals bytes bytearray memoryview complex help "
    "breakpoint exit quit __import__";

[[noreturn]] void RaiseMissingImport(std::string_view path) {
  Raise("ImportError", "`{}` is not available to scripts", {path});
}

void AddNames(Natives natives, std::vector<std::string_view>& names) {
  for (const Native& native : natives) names.push_back(native.name);
}

void AddMembers(Module& module, std::vector<std::string_view>& names) {
  for (const Dict::Entry& entry : module.entries()) {
    if (entry.value) names.emplace_back(entry.key.text());
  }
  if (module.definition == nullptr) return;
  AddNames(module.definition->natives, names);
  if (module.definition->list != nullptr) module.definition->list(module.name, names);
}

}  // namespace

Program& Interpreter::Load(std::shared_ptr<const Source> source, Module& module,
                           bool is_expression) {
  Program& program = programs_.emplace_back();
  program.source = std::move(source);
  program.module = &module;
  program.is_library = module.definition != nullptr;
  Parser parser(program, heap);
  is_expression ? parser.ParseExpression() : parser.ParseModule();
  ResolveNames(program, [&](const Value& name) { return module.Insert(*this, name); });
  module.fallbacks.resize(module.size());
  return program;
}

Value Interpreter::FindModule(std::string_view name) {
  for (const ModuleDefinition& definition : library_.modules) {
    if (!HasWord(definition.names, name)) continue;
    Value& module = modules_[definition.names];
    if (!module) {
      module = heap.New<Module>(Kind::kModule);
      module.as<Module>().name = definition.names.substr(0, definition.names.find(' '));
      module.as<Module>().definition = &definition;
    }
    return module;
  }
  return {};
}

Value Interpreter::OwnMemberOf(Module& module, const Value& name) {
  const ModuleDefinition& definition = *module.definition;
  Value member = FindNative(definition.natives, name.text());
  if (!member && definition.find != nullptr)
    member = definition.find(*this, module.name, name.text());
  return member ? member : FindModule(module.name + '.' + name.text());
}

Value Interpreter::MemberOf(Module& module, const Value& name) {
  if (const Value* const known = module.Find(*this, name); known != nullptr && *known)
    return *known;
  if (module.definition == nullptr) return {};
  if (Value member = OwnMemberOf(module, name)) {
    module.Set(*this, name, member);
    return member;
  }
  if (std::exchange(module.has_run, true)) {
    if (const auto find_rare = module.definition->find_rare) {
      if (Value member = find_rare(*this, module.name, name.text())) return member;
    }
    const Value* const finder = module.Find(*this, Name("__getattr__"));
    const Value found = finder != nullptr && *finder ? Call(Value(*finder), Values{name}) : Value();
    return found.is_given() ? found : Value();
  }
  auto source = std::make_shared<const Source>(module.name, std::string(module.definition->source));
  Frame frame;
  Execute(*Load(std::move(source), module, false).body, frame);
  return MemberOf(module, name);
}

Value Interpreter::Import(std::string_view path) {
  Value value = FindModule(TakeWord(path, '.'));
  while (value && !path.empty()) {
    value = FindAttribute(*this, value, heap.NewText(TakeWord(path, '.')));
  }
  return value;
}

Value Interpreter::ImportAt(const Syntax& node) {
  if (Value imported = Import(node.name())) return imported;
  if (node.form == Form::kRequiredImport) RaiseMissingImport(node.name());
  return {Kind::kMissingImport, node.constant.as<Text>()};
}

Value Interpreter::Builtin(std::string_view name) {
  if (FindNative(library_.constructors, name)) return NativeClass(name);
  return MemberOf(FindModule("builtins").as<Module>(), Name(name));
}

Value Interpreter::NativeClass(std::string_view name) {
  Value& known = native_classes_[Name(name).text()];
  if (known) return known;
  known = heap.New<Class>(Kind::kClass);
  auto& type = known.as<Class>();
  type.name = name;
  type.is_native = true;
  type.constructor = FindNative(library_.constructors, name);
  if (name != "object") type.bases.push_back(NativeClass(name == "bool" ? "int" : "object"));
  SetAncestors(*this, type);
  return known;
}

Natives Interpreter::MethodsOf(std::string_view type_name) const {
  const auto found = std::ranges::find(library_.methods, type_name, &TypeMethods::type_name);
  return found == library_.methods.end() ? Natives() : found->methods;
}

Value Interpreter::FindFallback(Module& module, const Value& name) {
  for (size_t i = module.star_imports.size(); i-- > 0;) {
    const Value imported = module.star_imports[i];
    if (!imported.is(Kind::kModule)) continue;
    if (Value member = MemberOf(imported.as<Module>(), name)) return member;
  }
  if (module.definition != nullptr) {
    if (Value native = FindNative(module.definition->natives, name.text())) return native;
  }
  const auto preimported = library_.preimported.find(name.text());
  return preimported != library_.preimported.end() ? Import(preimported->second)
                                                   : Builtin(name.text());
}

Value Interpreter::ReadUnbound(const Syntax& name, Frame& frame) {
  Module& module = *name.program->module;
  const Value& missing = Variable(name, frame);
  if (!missing && name.is_global && module.fallbacks[name.slot]) return module.fallbacks[name.slot];
  calls.MoveTo(name);
  if (missing) RaiseMissingImport(missing.text());
  if (!name.is_global) {
    if (!frame.code->is_class) {
      Raise("UnboundLocalError", "variable '{}' is used before it is assigned", {name.name()});
    }
    if (Value global = MemberOf(module, name.constant)) return global;
  }
  Value fallback = FindFallback(module, name.constant);
  if (!fallback) RaiseUndefined(name, frame);
  if (name.is_global) module.fallbacks[name.slot] = fallback;
  return fallback;
}

void Interpreter::RaiseUndefined(const Syntax& name, const Frame& frame) {
  if (HasWord(kUnsupportedBuiltins, name.name())) StopUnsupported("`{}`", {name.name()});
  std::vector<std::string_view> names;
  if (frame.code != nullptr) {
    for (const Value& variable : frame.code->variables) {
      if (variable) names.emplace_back(variable.text());
    }
  }
  AddMembers(*name.program->module, names);
  AddMembers(FindModule("builtins").as<Module>(), names);
  AddNames(library_.constructors, names);
  heap.Spend(names.size() * 16);
  std::string hint = DidYouMean(name.name(), names);
  for (const Value& imported : name.program->module->star_imports) {
    if (hint.empty() && imported.is(Kind::kMissingImport)) {
      hint = Fill("; `{}` is not available to scripts", {imported.text()});
    }
  }
  Raise("NameError", "name '{}' is not defined{}", {name.name(), hint});
}

std::string Interpreter::SuggestMember(Module& module, std::string_view name) {
  std::vector<std::string_view> names;
  AddMembers(module, names);
  heap.Spend(names.size() * 16);
  return DidYouMean(name, names);
}

}  // namespace shapewright::script
