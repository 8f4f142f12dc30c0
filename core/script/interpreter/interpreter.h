#pragma once

#include <cstdint>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/graph/source.h"
#include "core/script/interpreter/call_stack.h"
#include "core/script/interpreter/objects.h"
#include "core/script/script.h"
#include "core/script/syntax/tree.h"
#include "core/script/values/failure.h"
#include "core/script/values/value.h"

namespace shapewright::script {

// The variables of running code. A slot that a closure shares holds a Cell.
struct Frame {
  const Code* code = nullptr;  // Null at the top level.
  Values slots{};
  Value result{};
};

struct TypeMethods {
  std::string_view type_name;
  Natives methods;
};

// All that the language leaves to its library.
struct Library {
  std::vector<ModuleDefinition> modules;  // One is "builtins".
  std::vector<TypeMethods> methods;
  Natives constructors;  // `int`, `list` and the like: built-in names that are types.
  // Names that a script may use without importing them, each with its module.
  std::map<std::string_view, std::string_view> preimported;
};

// Runs one script by walking its tree. It knows nothing of networks: modules bring those.
class Interpreter {
 public:
  // Counts one level of the interpreter's own recursion, and stops the script before the stack
  // ends.
  class Nested {
   public:
    explicit Nested(Interpreter& in);
    ~Nested() { --in_.nesting_; }
    Nested(const Nested&) = delete;
    Nested& operator=(const Nested&) = delete;

   private:
    Interpreter& in_;
  };

  Interpreter(const Library& library, const ScriptLimits& limits);

  // Runs a script with `name` as its `__name__`. It sees the variables of those that ran before.
  void Run(std::shared_ptr<const Source> source, std::string_view name);
  Value RunExpression(std::shared_ptr<const Source> source);
  // Of the script; unset where it is unbound.
  Value Global(std::string_view name);

  // Call this while handling any exception. Gives it as a Failure with its diagnostic.
  Failure Caught();
  // Goes on from `mark`, after a failure has been handled.
  void Recover(CallStack::Mark mark);
  // The Python object of a failure that a script may catch.
  const Value& ExceptionOf(Failure& failure);

  Value Call(const Value& callee, Arguments& arguments);
  Value Call(const Value& callee, Values positional);

  // A module, or a member of one, by its dotted name. Unset where there is none.
  Value Import(std::string_view path);
  Value MemberOf(Module& module, const Value& name);
  Value Builtin(std::string_view name);
  Value NativeClass(std::string_view name);
  Natives MethodsOf(std::string_view type_name) const;
  // The same Text each time, for a name that lives as long as the program does.
  const Value& Name(std::string_view name);
  std::string SuggestMember(Module& module, std::string_view name);

  void Print(std::string_view text);

  Heap heap;  // First, so that it outlives every value.
  CallStack calls{heap};
  std::string printed;
  Object* host = nullptr;  // What the modules of a dialect share.
  // Where set, it sees what each statement of the user's assigns, returns or gives.
  std::function<void(const Syntax& statement, const Value& value)> watch;

 private:
  enum class Flow : uint8_t { kNext, kBreak, kContinue, kReturn };
  class Generator;

  // modules.cc
  Program& Load(std::shared_ptr<const Source> source, Module& module, bool is_expression);
  Value FindModule(std::string_view name);
  Value OwnMemberOf(Module& module, const Value& name);
  Value ImportAt(const Syntax& node);
  Value FindFallback(Module& module, const Value& name);
  // For a variable that is unset, or that holds a missing import.
  Value ReadUnbound(const Syntax& name, Frame& frame);
  [[noreturn]] void RaiseUndefined(const Syntax& name, const Frame& frame);

  // expressions.cc
  Value Evaluate(const Syntax& node, Frame& frame);
  Value EvaluateOrNone(const Syntax* node, Frame& frame);
  Value EvaluateCompound(const Syntax& node, Frame& frame);
  Value EvaluateOperation(const Syntax& node, Frame& frame);
  Value EvaluateLogic(const Syntax& node, Frame& frame);
  Value EvaluateChain(const Syntax& node, Frame& frame);
  Value EvaluateDisplay(const Syntax& node, Frame& frame);
  Value EvaluateDict(const Syntax& node, Frame& frame);
  Value EvaluateText(const Syntax& node, Frame& frame);
  Value EvaluateComprehension(const Syntax& node, Frame& frame);
  void EvaluateItem(const Syntax& item, Frame& frame, Values& items);
  bool Test(const Syntax& condition, Frame& frame);
  Value IterateOver(const Syntax& iterable, Frame& frame);
  static Value& Variable(const Syntax& name, Frame& frame);

  // calls.cc
  Value EvaluateCall(const Syntax& node, Frame& frame);
  void EvaluateArguments(const Syntax& call, Frame& frame, Arguments& arguments);
  Value CallFunction(const Function& function, Arguments& arguments);
  Value Instantiate(const Value& type, Arguments& arguments);
  Value MakeFunction(const Syntax& node, Frame& frame);
  Value MakeClass(const Syntax& node, Frame& frame);
  Values Capture(const Code& code, Frame& outer);
  Frame OpenFrame(const Code& code, const Values& cells);

  // statements.cc
  Flow Execute(const Syntax& node, Frame& frame);
  Flow ExecuteLoop(const Syntax& node, Frame& frame);
  void ExecuteSimple(const Syntax& node, Frame& frame);
  void ExecuteAugmented(const Syntax& node, Frame& frame);
  void Show(const Syntax& statement, const Value& value) const {
    if (watch && !statement.program->is_library) watch(statement, value);
  }
  void Assign(const Syntax& target, Value value, Frame& frame);
  void Unpack(const Syntax& targets, const Value& value, Frame& frame);
  void Delete(const Syntax& target, Frame& frame);

  // exceptions.cc
  Flow ExecuteTry(const Syntax& node, Frame& frame);
  Flow ExecuteWith(const Syntax& node, Frame& frame);
  Flow Handle(const Syntax& node, std::unique_ptr<Failure>& failure, Frame& frame);
  // Runs the block, and sets `failure` to what it raised, if that may be caught.
  Flow Attempt(const Syntax& block, std::unique_ptr<Failure>& failure, Frame& frame);
  [[noreturn]] void ExecuteRaise(const Syntax& node, Frame& frame);

  const Library& library_;
  size_t printed_limit_;
  uintptr_t stack_base_ = 0;
  int nesting_ = 0;
  std::list<Program> programs_;
  Value script_;
  std::map<std::string_view, Value> modules_;
  std::map<std::string_view, Value> native_classes_;
  std::map<std::string_view, Value> names_;
  std::vector<const Failure*> being_handled_;
};

}  // namespace shapewright::script
