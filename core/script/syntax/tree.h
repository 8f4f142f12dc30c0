#pragma once

#include <cstdint>
#include <list>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/graph/source.h"
#include "core/script/values/op.h"
#include "core/script/values/value.h"

namespace shapewright::script {

struct Code;
struct Module;
struct Program;

// Each with its parts. One in brackets is null where it was left out. `def`, `class` and `import`
// are assignments of an expression, and a decorator is a call.
enum class Form : uint8_t {
  kConstant,
  kName,
  kAttribute,    // object
  kSubscript,    // object, index
  kSlice,        // [start], [stop], [step]
  kCall,         // callee, arguments...
  kKeyword,      // value
  kStar,         // value
  kDoubleStar,   // value
  kTuple,        // items...
  kList,         // items...
  kSet,          // items...
  kDict,         // a kPair or kDoubleStar each
  kPair,         // key, value
  kUnary,        // operand
  kBinary,       // left, right
  kChain,        // a kBinary for each link of `a < b < c`, of which only the first has its left
  kAnd,          // left, right
  kOr,           // left, right
  kConditional,  // condition, then, otherwise
  kWalrus,       // target, value
  kJoinedText,   // a kConstant or kField each
  kField,        // value, [format]; the constant is the conversion's letter
  kFunction,     // [default] for each parameter
  kClass,        // bases...
  // The first iterable. The code's body is a kBlock of the element and then of a kClause each.
  kListComprehension,
  kSetComprehension,
  kDictComprehension,
  kGenerator,
  kClause,          // target, [iterable], conditions...
  kImport,          // The constant is the dotted name.
  kRequiredImport,  // The same inside `try`, where it fails at once.
  // Statements. An expression is a statement too.
  kBlock,      // statements...
  kEcho,       // value
  kAssign,     // value, targets...
  kAugmented,  // target, value
  kIf,         // condition and block for each branch, where the last may have no condition
  kWhile,      // condition, block, [otherwise]
  kFor,        // target, iterable, block, [otherwise]
  kBreak,
  kContinue,
  kReturn,     // [value]
  kTry,        // block, [otherwise], [finally], a kHandler each
  kHandler,    // [type], [name], block
  kRaise,      // [exception]
  kAssert,     // condition, [message]
  kWith,       // manager, [target], block
  kDelete,     // target
  kImportAll,  // module
  kGlobal,     // names...
  kNonlocal,   // names...
};

struct Syntax {
  const std::string& name() const { return constant.text(); }
  const Syntax& part(size_t index) const { return *parts[index]; }
  Location location() const;

  Form form = Form::kConstant;
  Op op = Op::kAdd;
  // Of a kName.
  bool is_target = false;
  bool is_global = false;
  bool is_forwarded = false;  // A parameter of the enclosing function that is never reassigned.
  uint32_t slot = 0;

  Span span{};
  Span mark{};       // The operator, or the name after the dot.
  Value constant{};  // The value, or the Text of the name.
  std::vector<Syntax*> parts{};
  Code* code = nullptr;
  const Program* program = nullptr;
};

enum class Passing : uint8_t { kPositionOnly, kEither, kRest, kKeywordOnly, kKeywords };

struct Parameter {
  Value name;
  Passing passing;
};

struct Capture {
  uint32_t outer_slot;
  uint32_t slot;
};

// A function, a class body or a comprehension: code with variables of its own.
struct Code {
  Value name{};
  std::vector<Parameter> parameters{};  // They take the first slots.
  std::vector<std::string_view> positional_names{};
  Syntax* body = nullptr;
  // The name of each slot. That of a captured one is unset, and a class's first is `__class__`.
  Values variables{};
  std::vector<Capture> captures{};
  Values annotated{};  // The names in a class that have a type hint.
  bool is_class = false;
};

// One parsed source.
struct Program {
  std::shared_ptr<const Source> source{};
  Module* module = nullptr;  // Holds its globals.
  bool is_library = false;   // Part of the interpreter: errors are reported at the user's call.
  Syntax* body = nullptr;
  std::list<Syntax> nodes{};
  std::list<Code> codes{};
};

inline Location Syntax::location() const { return {program->source, span}; }

}  // namespace shapewright::script
