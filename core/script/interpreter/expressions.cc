#include <span>
#include <utility>

#include "core/script/interpreter/interpreter.h"
#include "core/script/interpreter/protocols.h"

// The functions that recurse keep few locals, and leave the rest to ones that are not inlined: the
// size of their frames is what limits a script's recursion.
namespace shapewright::script {

// Runs a comprehension's loops, one item at a time.
class Interpreter::Generator : public Iterator {
 public:
  Generator(Frame frame, Value first_iterator) : frame_(std::move(frame)) {
    type_name = "generator";
    iterators_.push_back(std::move(first_iterator));
  }

  Value Next(Interpreter& in) override {
    // Taken out meanwhile, so that one that raises, or that is asked from within, has ended.
    Values iterators = std::exchange(iterators_, {});
    const CallStack::Mark mark = in.calls.mark();
    Value item = Advance(in, iterators);
    in.calls.ReturnTo(mark);
    iterators_ = std::move(iterators);
    return item;
  }

 private:
  Value Advance(Interpreter& in, Values& iterators) {
    const std::vector<Syntax*>& parts = frame_.code->body->parts;
    while (!iterators.empty()) {
      const Syntax& clause = *parts[iterators.size()];
      Value item = script::Next(in, iterators.back());
      if (!item) {
        iterators.pop_back();
        continue;
      }
      in.Assign(clause.part(0), std::move(item), frame_);
      size_t passed = 2;
      while (passed < clause.parts.size() && in.Test(clause.part(passed), frame_)) ++passed;
      if (passed < clause.parts.size()) continue;
      if (iterators.size() + 1 == parts.size()) return in.Evaluate(*parts[0], frame_);
      iterators.push_back(in.IterateOver(parts[iterators.size() + 1]->part(1), frame_));
    }
    return {};
  }

  Frame frame_;
  Values iterators_;
};

Value& Interpreter::Variable(const Syntax& name, Frame& frame) {
  if (name.is_global) return name.program->module->entries()[name.slot].value;
  Value& slot = frame.slots[name.slot];
  return slot.is(Kind::kCell) ? slot.as<Cell>().value : slot;
}

Value Interpreter::Evaluate(const Syntax& node, Frame& frame) {
  heap.Spend(1);
  if (node.form == Form::kConstant) return node.constant;
  if (node.form != Form::kName) return EvaluateCompound(node, frame);
  const Value& value = Variable(node, frame);
  if (!value || value.is(Kind::kMissingImport)) return ReadUnbound(node, frame);
  return value;
}

Value Interpreter::EvaluateOrNone(const Syntax* node, Frame& frame) {
  return node != nullptr ? Evaluate(*node, frame) : Value::None();
}

Value Interpreter::EvaluateCompound(const Syntax& node, Frame& frame) {
  const Nested nested(*this);
  switch (node.form) {
    case Form::kCall:
      return EvaluateCall(node, frame);
    case Form::kAttribute:
    case Form::kSubscript:
    case Form::kUnary:
    case Form::kBinary:
      return EvaluateOperation(node, frame);
    case Form::kConditional:
      return Evaluate(node.part(Test(node.part(0), frame) ? 1 : 2), frame);
    case Form::kAnd:
    case Form::kOr:
    case Form::kWalrus:
      return EvaluateLogic(node, frame);
    case Form::kChain:
      return EvaluateChain(node, frame);
    case Form::kDict:
      return EvaluateDict(node, frame);
    case Form::kJoinedText:
      return EvaluateText(node, frame);
    case Form::kFunction:
      return MakeFunction(node, frame);
    case Form::kClass:
      return MakeClass(node, frame);
    case Form::kListComprehension:
    case Form::kSetComprehension:
    case Form::kDictComprehension:
    case Form::kGenerator:
      return EvaluateComprehension(node, frame);
    case Form::kImport:
    case Form::kRequiredImport:
      calls.MoveTo(node);
      return ImportAt(node);
    default:
      return EvaluateDisplay(node, frame);
  }
}

[[gnu::noinline]] Value Interpreter::EvaluateOperation(const Syntax& node, Frame& frame) {
  const Value left = Evaluate(node.part(0), frame);
  const Value right = node.parts.size() == 2 ? Evaluate(node.part(1), frame) : Value();
  calls.MoveTo(node);
  if (node.form == Form::kAttribute) return GetAttribute(*this, left, node.constant);
  if (node.form == Form::kSubscript) return GetItem(*this, left, right);
  return Operate(*this, node.op, left, right);
}

[[gnu::noinline]] Value Interpreter::EvaluateLogic(const Syntax& node, Frame& frame) {
  if (node.form == Form::kWalrus) {
    Value value = Evaluate(node.part(1), frame);
    return Variable(node.part(0), frame) = std::move(value);
  }
  Value left = Evaluate(node.part(0), frame);
  calls.MoveTo(node.part(0));
  if (Truth(*this, left) == (node.form == Form::kOr)) return left;
  return Evaluate(node.part(1), frame);
}

[[gnu::noinline]] Value Interpreter::EvaluateChain(const Syntax& node, Frame& frame) {
  Value left = Evaluate(node.part(0).part(0), frame);
  Value outcome;
  for (const Syntax* const link : node.parts) {
    if (outcome && !Truth(*this, outcome)) break;
    Value right = Evaluate(link->part(1), frame);
    calls.MoveTo(*link);
    outcome = Operate(*this, link->op, left, right);
    left = std::move(right);
  }
  return outcome;
}

void Interpreter::EvaluateItem(const Syntax& item, Frame& frame, Values& items) {
  if (item.form != Form::kStar) return items.push_back(Evaluate(item, frame));
  for (Value& each : Collect(*this, IterateOver(item.part(0), frame))) {
    items.push_back(std::move(each));
  }
  Heap::CheckItemCount(items.size());
}

[[gnu::noinline]] Value Interpreter::EvaluateDisplay(const Syntax& node, Frame& frame) {
  if (node.form == Form::kStar) {
    calls.MoveTo(node);
    Raise("SyntaxError", "a starred expression cannot stand here");
  }
  Values items;
  items.reserve(node.parts.size());
  for (const Syntax* const item : node.parts) {
    item != nullptr ? EvaluateItem(*item, frame, items) : items.push_back(Value::None());
  }
  calls.MoveTo(node);
  if (node.form == Form::kSet) return NewSet(*this, items);
  const Kind kind = node.form == Form::kList    ? Kind::kList
                    : node.form == Form::kSlice ? Kind::kSlice
                                                : Kind::kTuple;
  return heap.NewSequence(kind, std::move(items));
}

[[gnu::noinline]] Value Interpreter::EvaluateDict(const Syntax& node, Frame& frame) {
  Value dict = NewDict(*this);
  for (const Syntax* const entry : node.parts) {
    const Value first = Evaluate(entry->part(0), frame);
    const Value second = entry->form == Form::kPair ? Evaluate(entry->part(1), frame) : Value();
    calls.MoveTo(*entry);
    second ? dict.as<Dict>().Set(*this, first, second) : Update(*this, dict.as<Dict>(), first);
  }
  return dict;
}

[[gnu::noinline]] Value Interpreter::EvaluateText(const Syntax& node, Frame& frame) {
  std::string text;
  for (const Syntax* const part : node.parts) {
    if (part->form == Form::kConstant) {
      text += part->constant.text();
      continue;
    }
    const Value value = Evaluate(part->part(0), frame);
    const Value spec = EvaluateOrNone(part->parts[1], frame);
    calls.MoveTo(*part);
    Append(*this, text,
           Format(*this, value, spec.is_given() ? spec.text() : std::string_view(),
                  static_cast<char>(part->constant.integer())));
  }
  return heap.NewText(std::move(text));
}

[[gnu::noinline]] Value Interpreter::EvaluateComprehension(const Syntax& node, Frame& frame) {
  Value first = IterateOver(node.part(0), frame);
  Value generator = heap.New<Generator>(
      Kind::kIterator, OpenFrame(*node.code, Capture(*node.code, frame)), std::move(first));
  calls.MoveTo(node);
  if (node.form == Form::kGenerator) return generator;
  if (node.form == Form::kListComprehension) return heap.NewList(Collect(*this, generator));
  if (node.form == Form::kSetComprehension) return NewSet(*this, Collect(*this, generator));
  Value dict = NewDict(*this);
  Update(*this, dict.as<Dict>(), generator);
  return dict;
}

bool Interpreter::Test(const Syntax& condition, Frame& frame) {
  const Value value = Evaluate(condition, frame);
  calls.MoveTo(condition);
  return Truth(*this, value);
}

Value Interpreter::IterateOver(const Syntax& iterable, Frame& frame) {
  const Value value = Evaluate(iterable, frame);
  calls.MoveTo(iterable);
  return Iterate(*this, value);
}

}  // namespace shapewright::script
