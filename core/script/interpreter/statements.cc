#include <algorithm>
#include <span>
#include <utility>

#include "core/script/interpreter/interpreter.h"
#include "core/script/interpreter/protocols.h"

namespace shapewright::script {

Interpreter::Flow Interpreter::Execute(const Syntax& node, Frame& frame) {
  heap.Spend(1);
  switch (node.form) {
    case Form::kBlock:
      for (const Syntax* const statement : node.parts) {
        if (const Flow flow = Execute(*statement, frame); flow != Flow::kNext) return flow;
      }
      return Flow::kNext;
    case Form::kIf: {
      const Nested nested(*this);
      size_t at = 0;
      while (at + 1 < node.parts.size() && !Test(node.part(at), frame)) at += 2;
      if (at == node.parts.size()) return Flow::kNext;
      return Execute(node.part(std::min(at + 1, node.parts.size() - 1)), frame);
    }
    case Form::kWhile:
    case Form::kFor:
      return ExecuteLoop(node, frame);
    case Form::kTry:
      return ExecuteTry(node, frame);
    case Form::kWith:
      return ExecuteWith(node, frame);
    case Form::kBreak:
      return Flow::kBreak;
    case Form::kContinue:
      return Flow::kContinue;
    case Form::kReturn:
      frame.result = EvaluateOrNone(node.parts[0], frame);
      Show(node, frame.result);
      return Flow::kReturn;
    default:
      ExecuteSimple(node, frame);
      return Flow::kNext;
  }
}

[[gnu::noinline]] Interpreter::Flow Interpreter::ExecuteLoop(const Syntax& node, Frame& frame) {
  const Nested nested(*this);
  const Value iterator = node.form == Form::kFor ? IterateOver(node.part(1), frame) : Value();
  while (true) {
    if (iterator) {
      calls.MoveTo(node.part(1));
      Value item = Next(*this, iterator);
      if (!item) break;
      Assign(node.part(0), std::move(item), frame);
    } else if (!Test(node.part(0), frame)) {
      break;
    }
    const Flow flow = Execute(node.part(node.parts.size() - 2), frame);
    if (flow == Flow::kBreak) return Flow::kNext;
    if (flow == Flow::kReturn) return flow;
  }
  return node.parts.back() != nullptr ? Execute(*node.parts.back(), frame) : Flow::kNext;
}

[[gnu::noinline]] void Interpreter::ExecuteSimple(const Syntax& node, Frame& frame) {
  switch (node.form) {
    case Form::kAugmented:
      return ExecuteAugmented(node, frame);
    case Form::kAssert:
      if (Test(node.part(0), frame)) return;
      [[fallthrough]];
    case Form::kRaise:
      ExecuteRaise(node, frame);
    case Form::kDelete:
      return Delete(node.part(0), frame);
    case Form::kGlobal:
    case Form::kNonlocal:
      return;
    default:
      break;
  }
  const Value value = Evaluate(node.form < Form::kBlock ? node : node.part(0), frame);
  Show(node, value);
  if (node.form == Form::kAssign) {
    for (size_t i = 1; i < node.parts.size(); ++i) Assign(node.part(i), value, frame);
  } else if (node.form == Form::kEcho && value.is_given()) {
    Print(Repr(*this, value) + '\n');
  } else if (node.form == Form::kImportAll) {
    Module& module = *node.program->module;
    heap.Spend(module.fallbacks.size());
    heap.Keep(sizeof(Value));
    module.star_imports.push_back(value);
    std::ranges::fill(module.fallbacks, Value());
  }
}

[[gnu::noinline]] void Interpreter::ExecuteAugmented(const Syntax& node, Frame& frame) {
  const Syntax& target = node.part(0);
  const auto update = [&](const Value& old) {
    const Value operand = Evaluate(node.part(1), frame);
    calls.MoveTo(node);
    // A string that only this variable holds can grow in place, so that building one is linear.
    if (node.op == Op::kAdd && old.is(Kind::kText) && operand.is(Kind::kText) &&
        target.form == Form::kName && Variable(target, frame).IsSame(old) &&
        HeaderOf(old.as<Text>()).references == 2) {
      auto& text = old.as<Text>();
      Append(*this, text.utf8, operand.text());
      text.length += operand.as<Text>().length;
      heap.Hold(text, text.utf8.capacity());
      return old;
    }
    Value result = OperateInPlace(*this, node.op, old, operand);
    Show(node, result);
    return result;
  };
  if (target.form == Form::kName) return Assign(target, update(Evaluate(target, frame)), frame);
  const Value object = Evaluate(target.part(0), frame);
  const bool is_item = target.form == Form::kSubscript;
  const Value key = is_item ? Evaluate(target.part(1), frame) : target.constant;
  calls.MoveTo(target);
  (is_item ? SetItem : SetAttribute)(
      *this, object, key, update((is_item ? GetItem : GetAttribute)(*this, object, key)));
}

void Interpreter::Assign(const Syntax& target, Value value, Frame& frame) {
  if (target.form == Form::kName) {
    Variable(target, frame) = std::move(value);
    return;
  }
  if (!target.is_target) return Unpack(target, value, frame);
  const Value object = Evaluate(target.part(0), frame);
  const bool is_item = target.form == Form::kSubscript;
  const Value key = is_item ? Evaluate(target.part(1), frame) : target.constant;
  calls.MoveTo(target);
  (is_item ? SetItem : SetAttribute)(*this, object, key, std::move(value));
}

void Interpreter::Unpack(const Syntax& targets, const Value& value, Frame& frame) {
  const Nested nested(*this);
  calls.MoveTo(targets);
  const size_t count = targets.parts.size();
  const auto star = static_cast<size_t>(
      std::ranges::find(targets.parts, Form::kStar, &Syntax::form) - targets.parts.begin());
  const bool has_star = star < count;
  Values items;
  if (value.is_sequence() || has_star) {
    items = Collect(*this, value);
  } else {
    const Value iterator = Iterate(*this, value);
    for (Value item; items.size() <= count && (item = Next(*this, iterator));)
      items.push_back(item);
  }
  const size_t least = has_star ? count - 1 : count;
  if (items.size() < least) {
    RaiseValueError(
        "not enough values to unpack (expected {}{}, got {})",
        {has_star ? "at least " : "", std::to_string(least), std::to_string(items.size())});
  }
  if (!has_star && items.size() > count) {
    RaiseValueError("too many values to unpack (expected {})", {std::to_string(count)});
  }
  const size_t spare = items.size() - least;
  for (size_t i = 0; i < count; ++i) {
    if (i == star) {
      const auto rest = std::span(items).subspan(star, spare);
      Assign(targets.part(i).part(0), heap.NewList({rest.begin(), rest.end()}), frame);
    } else {
      Assign(targets.part(i), items[i < star ? i : i + spare - 1], frame);
    }
  }
}

void Interpreter::Delete(const Syntax& target, Frame& frame) {
  if (!target.is_target) {
    for (const Syntax* const item : target.parts) Delete(*item, frame);
  } else if (target.form == Form::kSubscript) {
    const Value container = Evaluate(target.part(0), frame);
    const Value index = Evaluate(target.part(1), frame);
    calls.MoveTo(target);
    DeleteItem(*this, container, index);
  } else {
    if (target.form == Form::kName && !Variable(target, frame)) ReadUnbound(target, frame);
    Assign(target, Value(), frame);
  }
}

}  // namespace shapewright::script
