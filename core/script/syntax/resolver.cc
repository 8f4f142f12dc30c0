#include "core/script/syntax/resolver.h"

#include <list>
#include <optional>
#include <unordered_map>
#include <vector>

#include "core/graph/diagnostic.h"
#include "core/script/values/failure.h"

namespace shapewright::script {
namespace {

// The parser interns names, so one is known by its address.
using NameKey = const std::string*;

enum class Declared : uint8_t { kNothing, kLocal, kGlobal, kNonlocal };

struct Binding {
  Declared declared = Declared::kNothing;
  uint32_t slot = 0;
  std::optional<uint32_t> captured_slot{};
  bool is_assigned = false;
};

struct Namespace {
  bool is_comprehension() const { return form >= Form::kListComprehension; }

  Form form;
  Code* code;  // Null for the module.
  Namespace* parent;
  std::unordered_map<NameKey, Binding> bindings{};
  std::vector<Syntax*> names{};
};

[[noreturn]] void Fail(const Syntax& node, const char* pattern, const std::string& name) {
  throw Error("syntax-error", Fill(pattern, {name}), node.location());
}

uint32_t AddSlot(Code& code, Value name) {
  code.variables.push_back(std::move(name));
  return static_cast<uint32_t>(code.variables.size() - 1);
}

void Declare(Namespace& space, const Value& name) {
  if (space.code == nullptr) return;
  Binding& binding = space.bindings[&name.text()];
  if (binding.declared != Declared::kNothing) return;
  binding.declared = Declared::kLocal;
  binding.slot = AddSlot(*space.code, name);
}

Namespace& Open(std::list<Namespace>& spaces, const Syntax& node, Namespace& parent) {
  Code& code = *node.code;
  Namespace& space = spaces.emplace_back(Namespace{node.form, &code, &parent});
  if (code.is_class) space.bindings[&code.variables[0].text()].declared = Declared::kLocal;
  for (const Parameter& parameter : code.parameters) {
    if (space.bindings.contains(&parameter.name.text())) {
      Fail(node, "two parameters are called `{}`", parameter.name.text());
    }
    Declare(space, parameter.name);
  }
  return space;
}

// Without recursion, since `a + b + ...` is as deep as it is long.
void Collect(std::list<Namespace>& spaces, Namespace& space, Syntax* body) {
  std::vector<Syntax*> pending = {body};
  while (!pending.empty()) {
    Syntax* const node = pending.back();
    pending.pop_back();
    if (node == nullptr) continue;
    pending.insert(pending.end(), node->parts.rbegin(), node->parts.rend());
    if (node->code != nullptr) Open(spaces, *node, space);
    if (node->form == Form::kName) {
      space.names.push_back(node);
      if (node->is_target) Declare(space, node->constant);
    } else if (node->form == Form::kGlobal || node->form == Form::kNonlocal) {
      for (const Syntax* const name : node->parts) {
        space.bindings[&name->name()].declared =
            node->form == Form::kGlobal ? Declared::kGlobal : Declared::kNonlocal;
      }
    } else if (node->form == Form::kWalrus && space.is_comprehension()) {
      Namespace* owner = &space;
      while (owner->is_comprehension()) owner = owner->parent;
      Declare(*owner, node->part(0).constant);
      node->parts[0]->is_target = false;
      space.names.push_back(node);
    }
  }
}

// The slot that holds the name in `space`, capturing it from outside if need be. None for a global.
std::optional<uint32_t> FindSlot(Namespace& space, NameKey name, bool is_for_inner) {
  if (space.code == nullptr) return {};
  Binding& binding = space.bindings[name];
  const bool is_hidden = is_for_inner && space.code->is_class && *name != "__class__";
  if (!is_hidden && binding.declared == Declared::kLocal) return binding.slot;
  if (!is_hidden && binding.declared == Declared::kGlobal) return {};
  if (!binding.captured_slot) {
    const std::optional<uint32_t> outer = FindSlot(*space.parent, name, true);
    if (!outer) return {};
    binding.captured_slot = AddSlot(*space.code, Value());
    space.code->captures.push_back({*outer, *binding.captured_slot});
  }
  return binding.captured_slot;
}

void NoteAssignment(Namespace& space, NameKey name) {
  for (Namespace* outer = &space; outer->code != nullptr; outer = outer->parent) {
    Binding& binding = outer->bindings[name];
    binding.is_assigned = true;
    if (binding.declared == Declared::kLocal || binding.declared == Declared::kGlobal) return;
  }
}

// A generator is left out: it may run after its function has returned.
bool IsForwarded(Namespace& space, NameKey name) {
  Namespace* owner = &space;
  while (owner->is_comprehension() && owner->form != Form::kGenerator &&
         owner->bindings[name].declared == Declared::kNothing) {
    owner = owner->parent;
  }
  if (owner->form != Form::kFunction || owner->code == nullptr) return false;
  const Binding& binding = owner->bindings[name];
  return binding.declared == Declared::kLocal && !binding.is_assigned &&
         binding.slot < owner->code->parameters.size();
}

}  // namespace

void ResolveNames(Program& program, const std::function<uint32_t(const Value&)>& global_slot) {
  std::list<Namespace> spaces;
  spaces.push_back({Form::kFunction, nullptr, nullptr});
  for (Namespace& space : spaces) {  // The list grows as inner ones are found.
    Collect(spaces, space, space.code == nullptr ? program.body : space.code->body);
  }
  for (Namespace& space : spaces) {
    for (const Syntax* const node : space.names) {
      if (node->form == Form::kWalrus) NoteAssignment(space, &node->part(0).name());
      if (node->is_target) NoteAssignment(space, &node->name());
    }
  }
  for (Namespace& space : spaces) {
    for (Syntax* const node : space.names) {
      if (node->form != Form::kName) continue;
      const NameKey name = &node->name();
      const std::optional<uint32_t> slot = FindSlot(space, name, false);
      if (!slot && space.bindings[name].declared == Declared::kNonlocal) {
        Fail(*node, "no enclosing function has a variable `{}`", *name);
      }
      node->is_global = !slot;
      node->slot = slot ? *slot : global_slot(node->constant);
      node->is_forwarded = slot && IsForwarded(space, name);
    }
  }
}

}  // namespace shapewright::script
