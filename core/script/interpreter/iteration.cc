#include <algorithm>
#include <optional>
#include <utility>

#include "core/script/interpreter/interpreter.h"
#include "core/script/interpreter/protocols.h"
#include "core/script/values/utf8.h"

namespace shapewright::script {
namespace {

Value IterateText(Heap& heap, const Value& text) {
  return NewIterator(heap, "str_iterator", [text, at = size_t{0}](Interpreter& in) mutable {
    if (at == text.text().size()) return Value();
    const size_t begin = at;
    NextCodePoint(text.text(), at);
    return in.heap.NewText(text.text().substr(begin, at - begin));
  });
}

Value IterateKeys(Heap& heap, const Value& dict) {
  auto next = [dict, size = dict.as<Dict>().size(), at = size_t{0}](Interpreter& in) mutable {
    auto& table = dict.as<Dict>();
    if (table.size() != size) Raise("RuntimeError", "dictionary changed size during iteration");
    for (; at < table.entries().size(); ++at) {
      if (table.entries()[at].key) return table.entries()[at++].key;
      in.heap.Spend(1);
    }
    return Value();
  };
  return NewIterator(heap, "dict_keyiterator", std::move(next));
}

// By `__getitem__` or `__next__`, until it raises the exception that marks the end.
Value IterateByCalling(Heap& heap, const Value& object, bool is_indexed) {
  return NewIterator(heap, "iterator", [=, at = int64_t{0}](Interpreter& in) mutable {
    const CallStack::Mark mark = in.calls.mark();
    try {
      return is_indexed ? GetItem(in, object, Value::Int(at++))
                        : CallSpecial(in, object, "__next__");
    } catch (const Failure& failure) {
      if (failure.type != (is_indexed ? "IndexError" : "StopIteration")) throw;
    }
    in.Recover(mark);
    return Value();
  });
}

Value IterateInstance(Interpreter& in, const Value& object) {
  const auto has = [&](const Value& instance, std::string_view method) {
    return instance.is(Kind::kInstance) &&
           FindInClass(in, instance.as<Instance>().type, in.Name(method));
  };
  const Value iterator = CallSpecial(in, object, "__iter__");
  if (has(iterator, "__next__")) return IterateByCalling(in.heap, iterator, false);
  if (iterator) return iterator.is(Kind::kIterator) ? iterator : Value();
  return has(object, "__getitem__") ? IterateByCalling(in.heap, object, true) : Value();
}

Value IterateExtension(Interpreter& in, const Value& object) {
  if (Value own = object.as<Extension>().Iterate(in)) return own;
  const std::optional<int64_t> length = object.as<Extension>().Length();
  if (!length) return {};
  return NewIterator(in.heap, "iterator", [=, at = int64_t{0}](Interpreter& in) mutable {
    return at < *length ? object.as<Extension>().Item(in, Value::Int(at++)) : Value();
  });
}

}  // namespace

Value Iterate(Interpreter& in, const Value& iterable) {
  if (iterable.is(Kind::kIterator)) return iterable;
  if (iterable.is_sequence()) {
    return NewIterator(in.heap, "list_iterator", [iterable, at = size_t{0}](Interpreter&) mutable {
      return at < iterable.items().size() ? iterable.items()[at++] : Value();
    });
  }
  if (iterable.is(Kind::kText)) return IterateText(in.heap, iterable);
  if (iterable.is(Kind::kDict)) return IterateKeys(in.heap, iterable);
  if (iterable.is(Kind::kSet)) return Iterate(in, in.heap.NewList(KeysInOrder(in, iterable)));
  Value iterator = iterable.is(Kind::kExtension) ? IterateExtension(in, iterable)
                                                 : IterateInstance(in, iterable);
  if (!iterator) RaiseTypeError("'{}' object is not iterable", {TypeName(iterable)});
  return iterator;
}

Value Next(Interpreter& in, const Value& iterator) {
  const Interpreter::Nested nested(in);
  in.heap.Spend(1);
  return iterator.as<Iterator>().Next(in);
}

Values Collect(Interpreter& in, const Value& iterable) {
  if (iterable.is_sequence()) {
    in.heap.Spend(iterable.items().size());
    return iterable.items();
  }
  const Value iterator = Iterate(in, iterable);
  const Value list = in.heap.NewList();
  while (Value item = Next(in, iterator)) in.heap.Append(list, std::move(item));
  return std::move(list.items());
}

int64_t Length(Interpreter& in, const Value& value) {
  if (value.is(Kind::kText)) return static_cast<int64_t>(value.as<Text>().length);
  if (value.is_sequence()) return std::ssize(value.items());
  if (value.is(Kind::kDict) || value.is(Kind::kSet)) return std::ssize(value.as<Dict>());
  if (value.is(Kind::kExtension)) {
    if (const std::optional<int64_t> length = value.as<Extension>().Length()) return *length;
  }
  const Value length = CallSpecial(in, value, "__len__");
  if (!length) RaiseTypeError("object of type '{}' has no len()", {TypeName(value)});
  return ToInt(length);
}

Value NewDict(Interpreter& in) { return in.heap.New<Dict>(Kind::kDict); }

Value NewSet(Interpreter& in, const Values& items) {
  Value set = in.heap.New<Dict>(Kind::kSet);
  for (const Value& item : items) set.as<Dict>().Set(in, item, Value::None());
  return set;
}

void Update(Interpreter& in, Dict& dict, const Value& source) {
  const Value iterator = Iterate(in, source);
  while (const Value item = Next(in, iterator)) {
    if (source.is(Kind::kDict)) {
      dict.Set(in, item, GetItem(in, source, item));
      continue;
    }
    const Values pair = Collect(in, item);
    if (pair.size() != 2)
      RaiseValueError("a dict is made of pairs, not of {} items", {std::to_string(pair.size())});
    dict.Set(in, pair[0], pair[1]);
  }
}

// Python leaves the order of a set open. Small ints come out ascending there, so they do here.
Values KeysInOrder(Interpreter& in, const Value& dict_or_set) {
  in.heap.Spend(dict_or_set.as<Dict>().entries().size());
  Values keys = dict_or_set.as<Dict>().Keys();
  if (dict_or_set.is(Kind::kSet) && std::ranges::all_of(keys, &Value::is_integer)) {
    Sort(in, keys, {}, false);
  }
  return keys;
}

}  // namespace shapewright::script
