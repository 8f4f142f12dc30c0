#include <algorithm>
#include <new>
#include <span>
#include <stdexcept>
#include <utility>

#include "core/script/interpreter/interpreter.h"
#include "core/script/interpreter/protocols.h"
#include "core/script/values/utf8.h"

namespace shapewright::script {
namespace {

constexpr uint64_t kStepsPerUnwoundCall = 2000;
constexpr size_t kMaxMessageLength = 500;

Failure FailureFrom(const Error& error, bool is_conflict) {
  // A part of the program that is not loaded yet is no business of the script's.
  for (const char* const code : {"no-extras", "no-executor"}) {
    if (error.diagnostic().code == code)
      return {.message = error.diagnostic().message, .code = code};
  }
  return {.type = "MXNetError",
          .message = error.diagnostic().message,
          .diagnostic = error.diagnostic(),
          .is_conflict = is_conflict};
}

Failure CurrentFailure() {
  try {
    throw;
  } catch (const Failure& failure) {
    return failure;
  } catch (const Conflict& conflict) {
    return FailureFrom(conflict, true);
  } catch (const Error& error) {
    return FailureFrom(error, false);
  } catch (const std::overflow_error&) {
    return {.type = "OverflowError", .message = "the result does not fit in 64 bits"};
  } catch (const std::domain_error&) {
    return {.type = "ZeroDivisionError", .message = "integer division or modulo by zero"};
  } catch (const std::invalid_argument& error) {
    return {.type = "ValueError", .message = error.what()};
  } catch (const std::bad_alloc&) {
    return {.message = "the script ran out of memory", .code = "limit-exceeded"};
  }
}

std::string OneLine(std::string text) {
  if (const size_t end = OffsetOfCodePoint(text, kMaxMessageLength); end < text.size()) {
    text.replace(end, std::string::npos, "...");
  }
  std::ranges::replace_if(text, IsSpace, ' ');
  return text;
}

}  // namespace

Failure Interpreter::Caught() {
  Failure failure = CurrentFailure();
  if (!failure.diagnostic) {
    const bool has_both = !failure.type.empty() && !failure.message.empty();
    failure.diagnostic = {.code = failure.code,
                          .message = failure.type + (has_both ? ": " : "") + failure.message};
  }
  Diagnostic& diagnostic = *failure.diagnostic;
  diagnostic.message = OneLine(std::move(diagnostic.message));
  if (!diagnostic.location.source) diagnostic.location = calls.location();
  if (!failure.is_conflict && diagnostic.causes.empty()) diagnostic.causes = calls.Trace();
  return failure;
}

const Value& Interpreter::ExceptionOf(Failure& failure) {
  if (!failure.exception) {
    failure.exception = Call(Builtin(failure.type), Values{heap.NewText(failure.message)});
  }
  return failure.exception;
}

Interpreter::Flow Interpreter::Attempt(const Syntax& block, std::unique_ptr<Failure>& failure,
                                       Frame& frame) {
  const CallStack::Mark mark = calls.mark();
  try {
    return Execute(block, frame);
  } catch (...) {
    failure = std::make_unique<Failure>(Caught());
  }
  if (failure->type.empty()) throw Failure(*failure);
  Recover(mark);
  return Flow::kNext;
}

void Interpreter::Recover(CallStack::Mark mark) {
  heap.Spend(kStepsPerUnwoundCall * (1 + calls.mark().depth - mark.depth));
  calls.ReturnTo(mark);
}

[[gnu::noinline]] Interpreter::Flow Interpreter::ExecuteTry(const Syntax& node, Frame& frame) {
  const Nested nested(*this);
  std::unique_ptr<Failure> failure;
  Flow flow = Attempt(node.part(0), failure, frame);
  if (failure) {
    flow = Handle(node, failure, frame);
  } else if (flow == Flow::kNext && node.parts[1] != nullptr) {
    flow = Attempt(node.part(1), failure, frame);
  }
  if (node.parts[2] != nullptr) {
    if (const Flow last = Execute(node.part(2), frame); last != Flow::kNext) return last;
  }
  if (failure) throw Failure(*failure);
  return flow;
}

// Leaves `failure` as it is where no handler matches, and else replaces it with the handler's own.
Interpreter::Flow Interpreter::Handle(const Syntax& node, std::unique_ptr<Failure>& failure,
                                      Frame& frame) {
  const Value exception = ExceptionOf(*failure);
  for (const Syntax* const handler : std::span(node.parts).subspan(3)) {
    if (handler->parts[0] != nullptr &&
        !IsSubclass(*this, TypeOf(*this, exception), Evaluate(handler->part(0), frame))) {
      continue;
    }
    const std::unique_ptr<Failure> handled = std::move(failure);
    if (handler->parts[1] != nullptr) Assign(handler->part(1), exception, frame);
    being_handled_.push_back(handled.get());
    const Flow flow = Attempt(handler->part(2), failure, frame);
    being_handled_.pop_back();
    if (handler->parts[1] != nullptr) Assign(handler->part(1), Value(), frame);
    return flow;
  }
  return Flow::kNext;
}

[[gnu::noinline]] Interpreter::Flow Interpreter::ExecuteWith(const Syntax& node, Frame& frame) {
  const Nested nested(*this);
  const Value manager = Evaluate(node.part(0), frame);
  calls.MoveTo(node.part(0));
  const Value leave = FindAttribute(*this, manager, Name("__exit__"));
  Value entered = leave ? CallSpecial(*this, manager, "__enter__") : Value();
  if (!entered) {
    RaiseTypeError("'{}' object does not support the context manager protocol",
                   {TypeName(manager)});
  }
  if (node.parts[1] != nullptr) Assign(node.part(1), std::move(entered), frame);
  std::unique_ptr<Failure> failure;
  const Flow flow = Attempt(node.part(2), failure, frame);
  const Value exception = failure ? ExceptionOf(*failure) : Value::None();
  const Value type = failure ? TypeOf(*this, exception) : Value::None();
  const Value is_handled = Call(leave, Values{type, exception, Value::None()});
  if (failure && !Truth(*this, is_handled)) throw Failure(*failure);
  return flow;
}

[[gnu::noinline]] void Interpreter::ExecuteRaise(const Syntax& node, Frame& frame) {
  const Syntax* const operand = node.parts.back();
  Value exception = EvaluateOrNone(operand, frame);
  calls.MoveTo(node);
  if (node.form == Form::kAssert) {
    exception = Call(Builtin("AssertionError"), operand != nullptr ? Values{exception} : Values());
  } else if (!being_handled_.empty() &&
             (operand == nullptr || exception.IsSame(being_handled_.back()->exception))) {
    throw Failure(*being_handled_.back());
  } else if (operand == nullptr) {
    Raise("RuntimeError", "No active exception to reraise");
  }
  if (exception.is(Kind::kClass)) exception = Call(exception, Values());
  if (!IsSubclass(*this, TypeOf(*this, exception), Builtin("BaseException"))) {
    RaiseTypeError("exceptions must derive from BaseException");
  }
  std::string message = Str(*this, exception);
  throw Failure{.type = std::string(TypeName(exception)),
                .message = std::move(message),
                .exception = exception};
}

}  // namespace shapewright::script
