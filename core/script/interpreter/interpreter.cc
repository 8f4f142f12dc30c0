#include "core/script/interpreter/interpreter.h"

#include <utility>

namespace shapewright::script {
namespace {

// Frames differ several times over between builds, so the stack itself is measured. WebAssembly
// keeps a second stack that cannot be, which the count of levels guards.
constexpr uintptr_t kMaxStackBytes = 700 << 10;
#ifdef __wasm__
constexpr int kMaxNesting = 1000;  // A browser's worker has room for about 1,600.
#else
constexpr int kMaxNesting = 4000;
#endif

[[gnu::always_inline]] inline uintptr_t StackPosition() {
  return reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
}

}  // namespace

Interpreter::Nested::Nested(Interpreter& in) : in_(in) {
  const uintptr_t position = StackPosition();
  if (in.nesting_ == 0) in.stack_base_ = position;  // A shape rule may be called from any thread.
  if (in.nesting_ >= kMaxNesting ||
      (position < in.stack_base_ && in.stack_base_ - position > kMaxStackBytes)) {
    StopAtLimit("calls, expressions or values nest too deeply");
  }
  ++in.nesting_;
}

Interpreter::Interpreter(const Library& library, const ScriptLimits& limits)
    : heap(limits.memory_bytes, limits.steps),
      library_(library),
      printed_limit_(static_cast<size_t>(limits.printed_bytes)) {}

void Interpreter::Run(std::shared_ptr<const Source> source, std::string_view name) {
  if (!script_) script_ = heap.New<Module>(Kind::kModule);
  script_.as<Module>().Set(*this, Name("__name__"), Name(name));
  Frame frame;
  Execute(*Load(std::move(source), script_.as<Module>(), false).body, frame);
}

Value Interpreter::RunExpression(std::shared_ptr<const Source> source) {
  Frame frame;
  const Syntax& expression = *Load(std::move(source), script_.as<Module>(), true).body;
  Value value = Evaluate(expression, frame);
  calls.MoveTo(expression);
  return value;
}

Value Interpreter::Global(std::string_view name) {
  const Value* const value = script_.as<Module>().Find(*this, Name(name));
  return value != nullptr ? *value : Value();
}

const Value& Interpreter::Name(std::string_view name) {
  if (const auto known = names_.find(name); known != names_.end()) return known->second;
  const Value text = heap.NewText(name);
  return names_[text.text()] = text;
}

void Interpreter::Print(std::string_view text) {
  if (printed.size() + text.size() > printed_limit_) {
    StopAtLimit("a script may print at most {} bytes", {std::to_string(printed_limit_)});
  }
  printed += text;
}

}  // namespace shapewright::script
