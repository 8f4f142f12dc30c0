#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/script/interpreter/dict.h"
#include "core/script/syntax/tree.h"
#include "core/script/values/op.h"
#include "core/script/values/value.h"

namespace shapewright::script {

class Interpreter;

struct NamedValue {
  Value name;
  Value value;
};

struct Arguments {
  Value& operator[](size_t index) { return positional[index]; }
  size_t size() const { return positional.size(); }
  // Removes a keyword argument and gives it, or unset.
  Value Take(std::string_view keyword);
  void Prepend(Value self);

  Values positional{};
  std::vector<NamedValue> keywords{};
  const Syntax* written = nullptr;  // The user's call, where these are its own arguments.
  uint32_t prepended = 0;           // How many at the front are not written there, as `self` isn't.
};

// A function or method written in C++.
struct Native {
  std::string_view name;
  // "self sep? maxsplit?": the function gets just these, by position, and unset for an optional one
  // that was left out. After a final "*" or "**" it also gets any further positional or keyword
  // arguments.
  std::string_view signature;
  Value (*function)(Interpreter& in, Arguments& arguments);
};

using Natives = std::span<const Native>;

// Unset where there is none.
Value FindNative(Natives natives, std::string_view name);

struct Function : Object {
  const Syntax* definition = nullptr;
  Values defaults;  // For each parameter.
  Values cells;     // For each capture.
};

struct Method : Object {
  Method(Value function, Value self) : function(std::move(function)), self(std::move(self)) {}
  Value function;
  Value self;
};

struct Class : Dict {
  std::string name;
  std::string_view qualifier;  // What its repr puts before the name.
  Values bases;
  Values ancestors;  // The order of method resolution, without the class itself.
  bool is_native = false;
  Value constructor;  // Of a native class, where it has one.
};

struct Instance : Dict {
  explicit Instance(Value type) : type(std::move(type)) {}
  Value type;
};

// A member is looked for among the globals, the natives, what `find` gives and the submodules. Only
// then is the source run, so that a script pays for no more of a library than it uses. Last come
// `find_rare` and its `__getattr__`, which gives None for a name that it lacks.
struct ModuleDefinition {
  std::string_view names;  // "mxnet.symbol mxnet.sym": the first, then its aliases.
  Natives natives{};
  std::string_view source{};
  Value (*find)(Interpreter& in, std::string_view module, std::string_view name) = nullptr;
  // Adds the names that `find` knows, for suggestions.
  void (*list)(std::string_view module, std::vector<std::string_view>& names) = nullptr;
  Value (*find_rare)(Interpreter& in, std::string_view module, std::string_view name) = nullptr;
};

// Its entries are its globals, and none is ever erased.
struct Module : Dict {
  std::string name;
  const ModuleDefinition* definition = nullptr;  // Null for the script.
  bool has_run = false;
  Values star_imports;
  Values fallbacks;  // By slot: the built-in that an unbound global stands for.
};

struct Iterator : Object {
  // Unset at the end.
  virtual Value Next(Interpreter& in) = 0;
  std::string_view type_name = "iterator";
};

// Any other kind of value. A method that gives unset or nullopt does not apply to it.
struct Extension : Object {
  virtual std::string_view TypeName() const = 0;
  virtual std::string Repr(Interpreter& in) = 0;
  virtual std::string Str(Interpreter& in) { return Repr(in); }
  virtual Natives Methods() const { return {}; }
  virtual Value Attribute(Interpreter& /*in*/, const Value& /*name*/) { return {}; }
  virtual bool is_callable() const { return false; }
  virtual Value Call(Interpreter& /*in*/, Arguments& /*arguments*/) { return {}; }
  // This is one of the operands. `right` is unset for an operator of one operand.
  virtual Value Operate(Interpreter& /*in*/, Op /*op*/, const Value& /*left*/,
                        const Value& /*right*/) {
    return {};
  }
  // As a key or an item, where `==` must give a bool. Identity has been tried.
  virtual bool Equals(Interpreter& /*in*/, const Value& /*other*/) { return false; }
  // What it hashes as, where that is not its identity.
  virtual Value Key(Interpreter& /*in*/) { return {}; }
  virtual Value Number() { return {}; }
  virtual bool Truth(Interpreter& /*in*/) { return Length().value_or(1) != 0; }
  // With these two it can also be iterated over.
  virtual std::optional<int64_t> Length() { return {}; }
  virtual Value Item(Interpreter& /*in*/, const Value& /*index*/) { return {}; }
  virtual bool SetItem(Interpreter& /*in*/, const Value& /*index*/, const Value& /*item*/) {
    return false;
  }
  virtual Value Iterate(Interpreter& /*in*/) { return {}; }
  virtual std::optional<bool> Contains(Interpreter& /*in*/, const Value& /*item*/) { return {}; }

  Value self() { return {Kind::kExtension, *this}; }
};

// Null unless the value is a T.
template <class T>
T* As(const Value& value) {
  return value.is(Kind::kExtension) ? dynamic_cast<T*>(&value.as<Extension>()) : nullptr;
}

template <class T, class... Fields>
Value NewExtension(Heap& heap, Fields&&... fields) {
  return heap.New<T>(Kind::kExtension, std::forward<Fields>(fields)...);
}

// An iterator whose items `next(in)` gives.
template <class Step>
Value NewIterator(Heap& heap, std::string_view type_name, Step next) {
  struct Stepping : Iterator {
    explicit Stepping(Step&& step) : step(std::move(step)) {}
    Value Next(Interpreter& in) override { return step(in); }
    Step step;
  };
  Value iterator = heap.New<Stepping>(Kind::kIterator, std::move(next));
  iterator.as<Iterator>().type_name = type_name;
  return iterator;
}

}  // namespace shapewright::script
