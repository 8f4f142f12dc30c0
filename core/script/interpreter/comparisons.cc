#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <numeric>
#include <utility>

#include "core/script/interpreter/interpreter.h"
#include "core/script/interpreter/protocols.h"

namespace shapewright::script {
namespace {

// Items are copied before they are compared, since `__eq__` may change their container.
Value CompareSequences(Interpreter& in, Op op, const Value& a, const Value& b) {
  const bool is_equality = op == Op::kEqual || op == Op::kNotEqual;
  const bool may_skip = is_equality && a.items().size() != b.items().size();
  for (size_t i = 0; !may_skip && i < a.items().size() && i < b.items().size(); ++i) {
    const Value x = a.items()[i];
    const Value y = b.items()[i];
    if (!Equals(in, x, y))
      return is_equality ? Value::Bool(op != Op::kEqual) : Operate(in, op, x, y);
  }
  return Value::Bool(Holds(op, a.items().size(), b.items().size()));
}

bool IsWithin(Interpreter& in, const Value& a, const Value& b) {
  return std::ranges::all_of(KeysInOrder(in, a), [&](const Value& key) {
    return Contains(in, b, key) &&
           (a.is(Kind::kSet) || Equals(in, GetItem(in, a, key), GetItem(in, b, key)));
  });
}

Value CompareTables(Interpreter& in, Op op, const Value& a, const Value& b) {
  if (op == Op::kNotEqual) return Value::Bool(CompareTables(in, Op::kEqual, a, b).integer() == 0);
  if (op != Op::kEqual && a.is(Kind::kDict)) return {};
  return Value::Bool(Holds(op, a.as<Dict>().size(), b.as<Dict>().size()) &&
                     (op >= Op::kGreater ? IsWithin(in, b, a) : IsWithin(in, a, b)));
}

bool AreOtherwiseEqual(Interpreter& in, const Value& a, const Value& b) {
  if (a.IsSame(b)) return true;
  if (a.is(Kind::kExtension) && a.as<Extension>().Equals(in, b)) return true;
  if (b.is(Kind::kExtension) && b.as<Extension>().Equals(in, a)) return true;
  return a.is(Kind::kMethod) && b.is(Kind::kMethod) &&
         a.as<Method>().function.IsSame(b.as<Method>().function) &&
         a.as<Method>().self.IsSame(b.as<Method>().self);
}

uint64_t HashOfObject(Interpreter& in, const Value& value) {
  const Interpreter::Nested nested(in);
  if (value.is(Kind::kTuple)) {
    uint64_t hash = value.items().size();
    for (const Value& item : value.items()) {
      hash = (std::rotl(hash, 23) ^ Hash(in, item)) * 0x100000001B3;
    }
    return hash;
  }
  if (value.kind() >= Kind::kList && value.kind() <= Kind::kSet) {
    RaiseTypeError("unhashable type: '{}'", {TypeName(value)});
  }
  const Value key = value.is(Kind::kExtension) ? value.as<Extension>().Key(in)
                                               : CallSpecial(in, value, "__hash__");
  return key ? Hash(in, key) : reinterpret_cast<uintptr_t>(&value.as<Object>());
}

}  // namespace

Value CompareContainers(Interpreter& in, Op op, const Value& a, const Value& b) {
  const Interpreter::Nested nested(in);
  if (a.kind() == b.kind()) {
    if (a.is(Kind::kText)) {
      in.heap.SpendOnBytes(std::min(a.text().size(), b.text().size()));
      return Value::Bool(Holds(op, a.text().compare(b.text()), 0));
    }
    if (a.is_sequence() || a.is(Kind::kSlice)) return CompareSequences(in, op, a, b);
    if (a.is(Kind::kDict) || a.is(Kind::kSet)) return CompareTables(in, op, a, b);
  }
  if (op != Op::kEqual && op != Op::kNotEqual) return {};
  return Value::Bool(AreOtherwiseEqual(in, a, b) == (op == Op::kEqual));
}

bool Equals(Interpreter& in, const Value& a, const Value& b) {
  in.heap.Spend(1);
  if (a.IsSame(b)) return true;
  if (a.is(Kind::kText) && b.is(Kind::kText)) {
    in.heap.SpendOnBytes(std::min(a.text().size(), b.text().size()));
    return a.text() == b.text();
  }
  if (a.is(Kind::kExtension) || b.is(Kind::kExtension)) return AreOtherwiseEqual(in, a, b);
  return Truth(in, Operate(in, Op::kEqual, a, b));
}

uint64_t Hash(Interpreter& in, const Value& value) {
  in.heap.Spend(1);
  if (value.is(Kind::kText)) {
    in.heap.SpendOnBytes(value.text().size());
    return std::hash<std::string>()(value.text());
  }
  if (value.is_object()) return HashOfObject(in, value);
  if (!value.is(Kind::kFloat)) return value.is_integer() ? value.integer() : 0;
  const double real = value.real();
  const bool is_whole = real == std::floor(real) && real >= -0x1p63 && real < 0x1p63;
  return is_whole ? static_cast<int64_t>(real) : std::bit_cast<int64_t>(real);
}

bool Contains(Interpreter& in, const Value& container, const Value& item) {
  if (container.is(Kind::kDict) || container.is(Kind::kSet)) {
    return container.as<Dict>().Find(in, item) != nullptr;
  }
  if (container.is(Kind::kText))
    return FindText(in, container.text(), ToText(item)) != std::string::npos;
  if (container.is(Kind::kExtension)) {
    if (const auto answer = container.as<Extension>().Contains(in, item)) return *answer;
  }
  if (const Value answer = CallSpecial(in, container, "__contains__", {item})) {
    return Truth(in, answer);
  }
  const Value iterator = Iterate(in, container);
  while (const Value each = Next(in, iterator)) {
    if (Equals(in, each, item)) return true;
  }
  return false;
}

size_t FindText(Interpreter& in, std::string_view text, std::string_view part, size_t from) {
  if (part.empty()) return from <= text.size() ? from : std::string::npos;
  while (from + part.size() <= text.size()) {
    const size_t at = text.find(part[0], from);
    in.heap.SpendOnBytes(std::min(at, text.size()) - from + part.size() + 16);
    if (at == std::string::npos || text.substr(at).starts_with(part)) return at;
    from = at + 1;
  }
  return std::string::npos;
}

// A merge sort of our own, since std::stable_sort may overrun on a script's inconsistent `<`.
void Sort(Interpreter& in, Values& items, const Value& key, bool reverse) {
  Values keys = items;
  if (key.is_given()) {
    for (Value& each : keys) each = in.Call(key, Values{each});
  }
  const auto comes_before = [&](size_t a, size_t b) {
    in.heap.Spend(2);
    return Truth(in, Operate(in, Op::kLess, keys[reverse ? b : a], keys[reverse ? a : b]));
  };
  const size_t count = items.size();
  std::vector<size_t> order(count);
  std::vector<size_t> merged(count);
  std::iota(order.begin(), order.end(), 0);
  for (size_t width = 1; width < count; width *= 2, order.swap(merged)) {
    for (size_t at = 0; at < count; at += 2 * width) {
      size_t* const middle = order.data() + std::min(at + width, count);
      std::merge(&order[at], middle, middle, order.data() + std::min(at + 2 * width, count),
                 &merged[at], comes_before);
    }
  }
  for (size_t i = 0; i < count; ++i) keys[i] = std::move(items[order[i]]);
  items = std::move(keys);
}

}  // namespace shapewright::script
