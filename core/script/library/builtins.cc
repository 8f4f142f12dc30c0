#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "core/dims/checked.h"
#include "core/script/interpreter/protocols.h"
#include "core/script/library/library.h"
#include "core/script/values/numerals.h"
#include "core/script/values/utf8.h"

namespace shapewright::script {
namespace {

Value Print(Interpreter& in, Arguments& a) {
  const Value separator = a.Take("sep");
  const Value end = a.Take("end");
  a.Take("flush");
  if (!a.keywords.empty()) StopUnsupported("`print({}=...)`", {a.keywords[0].name.text()});
  for (size_t i = 0; i < a.size(); ++i) {
    if (i > 0) in.Print(separator.is_given() ? ToText(separator) : " ");
    in.Print(Str(in, a[i]));
  }
  in.Print(end.is_given() ? ToText(end) : "\n");
  return Value::None();
}

Value Extreme(Interpreter& in, Arguments& a, Op op) {
  const Value key = a.Take("key");
  const Value fallback = a.Take("default");
  if (!a.keywords.empty()) RaiseTypeError("{} takes only `key` and `default`", {InfoOf(op).symbol});
  const Value iterator = Iterate(in, a.size() == 1 ? a[0] : in.heap.NewList(a.positional));
  Value best;
  Value best_rank;
  while (Value item = Next(in, iterator)) {
    if (!key.is_given()) {
      best = best ? Operate(in, op, best, item) : item;
      continue;
    }
    Value rank = in.Call(key, Values{item});
    if (!best ||
        Truth(in, Operate(in, op == Op::kMin ? Op::kLess : Op::kGreater, rank, best_rank))) {
      best = std::move(item);
      best_rank = std::move(rank);
    }
  }
  if (!best && !fallback) RaiseValueError("{} arg is an empty sequence", {InfoOf(op).symbol});
  return best ? best : fallback;
}

// To the nearest multiple of 10 ** -digits, and to the even one from a tie.
int64_t RoundInt(int64_t integer, int64_t digits) {
  if (digits >= 0) return integer;
  if (digits < -18) return 0;
  const int64_t unit = OperateOnNumbers(Op::kPower, Value::Int(10), Value::Int(-digits)).integer();
  const int64_t units = CheckedFloorDiv(integer, unit);
  const int64_t twice = 2 * CheckedMod(integer, unit);
  return CheckedMul(units + (twice > unit || (twice == unit && units % 2 != 0) ? 1 : 0), unit);
}

Value Round(Interpreter& in, Arguments& a) {
  if (TypeName(a[0]) == "int" && !a[1].is_given()) return a[0];
  const double real = ToFloat(a[0]);
  const Value number = NumberOf(a[0]);
  if (!a[1].is_given()) return Operate(in, Op::kTruncate, Value::Float(std::nearbyint(real)));
  const int64_t digits = std::clamp<int64_t>(ToInt(a[1]), -308, 400);
  if (number.is_integer()) return Value::Int(RoundInt(number.integer(), digits));
  if (digits >= 0) {
    return Value::Float(ReadFloat(FloatText(real, 'f', static_cast<int>(digits))).value_or(real));
  }
  const double unit = std::pow(10.0, static_cast<double>(-digits));
  return Value::Float(std::nearbyint(real / unit) * unit);
}

Value Zip(Interpreter& in, Arguments& a) {
  const bool is_strict = Truth(in, a.Take("strict"));
  if (!a.keywords.empty()) RaiseTypeError("zip() takes only `strict`");
  for (Value& iterable : a.positional) iterable = Iterate(in, iterable);
  const Value iterators = in.heap.NewTuple(std::move(a.positional));
  return NewIterator(in.heap, "zip", [iterators, is_strict](Interpreter& in) {
    Values items;
    for (const Value& iterator : iterators.items()) {
      if (Value item = Next(in, iterator)) {
        items.push_back(std::move(item));
      } else if (!is_strict) {
        return Value();
      }
    }
    if (items.empty()) return Value();
    if (items.size() < iterators.items().size())
      RaiseValueError("zip() arguments differ in length");
    return in.heap.NewTuple(std::move(items));
  });
}

Value Enumerate(Interpreter& in, Arguments& a) {
  auto next = [iterator = Iterate(in, a[0]), at = a[1] ? ToInt(a[1]) : 0](Interpreter& in) mutable {
    const Value item = Next(in, iterator);
    return item ? in.heap.NewPair(Value::Int(std::exchange(at, CheckedAdd(at, 1))), item) : item;
  };
  return NewIterator(in.heap, "enumerate", std::move(next));
}

Value Reversed(Interpreter& in, Arguments& a) {
  Length(in, a[0]);  // Raises for an iterator, which has no end to start from.
  Values items = Collect(in, a[0]);
  std::ranges::reverse(items);
  return Iterate(in, in.heap.NewList(std::move(items)));
}

Value Sum(Interpreter& in, Arguments& a) {
  Value total = a[1] ? a[1] : Value::Int(0);
  const Value iterator = Iterate(in, a[0]);
  while (const Value item = Next(in, iterator)) total = Operate(in, Op::kAdd, total, item);
  return total;
}

Value NextItem(Interpreter& in, Arguments& a) {
  if (a[0].is_sequence() || a[0].is(Kind::kExtension)) {
    RaiseTypeError("'{}' object is not an iterator", {TypeName(a[0])});
  }
  Value item = Next(in, Iterate(in, a[0]));
  if (!item && !a[1]) Raise("StopIteration", "");
  return item ? item : a[1];
}

const Value& AttributeName(const Value& name) {
  ToText(name);
  return name;
}

bool IsCallable(Interpreter& in, const Value& value) {
  if (value.is(Kind::kExtension)) return value.as<Extension>().is_callable();
  if (value.is(Kind::kInstance)) return bool(FindAttribute(in, value, in.Name("__call__")));
  return value.is(Kind::kNative) ||
         (value.kind() >= Kind::kFunction && value.kind() <= Kind::kClass);
}

Value Character(Interpreter& in, Arguments& a) {
  const int64_t code = ToInt(a[0]);
  if (code < 0 || code > 0x10FFFF || !IsCodePoint(static_cast<char32_t>(code))) {
    RaiseValueError("chr() arg is not a character");
  }
  std::string text;
  AppendCodePoint(text, static_cast<char32_t>(code));
  return in.heap.NewText(std::move(text));
}

Value Ordinal(Interpreter& /*in*/, Arguments& a) {
  if (CountCodePoints(ToText(a[0])) != 1) RaiseTypeError("ord() expected a character");
  size_t offset = 0;
  return Value::Int(NextCodePoint(a[0].text(), offset));
}

Value MakeInt(Interpreter& in, Arguments& a) {
  if (!a[0].is(Kind::kText)) return a[0] ? Operate(in, Op::kTruncate, a[0]) : Value::Int(0);
  const int64_t base = a[1] ? ToInt(a[1]) : 10;
  if (base < 0 || base == 1 || base > 36)
    RaiseValueError("int() base must be >= 2 and <= 36, or 0");
  in.heap.Spend(a[0].text().size());
  if (const auto integer = ReadInt(a[0].text(), static_cast<int>(base)))
    return Value::Int(*integer);
  RaiseValueError("invalid literal for int() with base {}: {}",
                  {std::to_string(base), Repr(in, a[0])});
}

Value MakeFloat(Interpreter& in, Arguments& a) {
  if (Value own = CallSpecial(in, a[0], "__float__")) a[0] = std::move(own);
  if (!a[0].is(Kind::kText)) return Value::Float(a[0] ? ToFloat(a[0]) : 0);
  in.heap.Spend(a[0].text().size());
  if (const auto real = ReadFloat(a[0].text())) return Value::Float(*real);
  RaiseValueError("could not convert string to float: {}", {Repr(in, a[0])});
}

Value MakeDict(Interpreter& in, Arguments& a) {
  Value dict = NewDict(in);
  a.Prepend(dict);
  in.Call(FindNative(DictMethods(), "update"), a);
  return dict;
}

Value MakeSlice(Interpreter& in, Arguments& a) {
  if (!a[1]) std::swap(a[0], a[1]);
  std::ranges::replace_if(a.positional, std::logical_not<>(), Value::None());
  return in.heap.NewSequence(Kind::kSlice, a.positional);
}

Values ItemsOf(Interpreter& in, const Value& iterable) {
  return iterable ? Collect(in, iterable) : Values();
}

using In = Interpreter;

constexpr Native kFunctions[] = {
    {"print", "* **", Print},
    {"len", "obj", [](In& in, Arguments& a) { return Value::Int(Length(in, a[0])); }},
    {"min", "first * **", [](In& in, Arguments& a) { return Extreme(in, a, Op::kMin); }},
    {"max", "first * **", [](In& in, Arguments& a) { return Extreme(in, a, Op::kMax); }},
    {"abs", "x", [](In& in, Arguments& a) { return Operate(in, Op::kAbs, a[0]); }},
    {"round", "number ndigits?", Round},
    {"sum", "iterable start?", Sum},
    {"zip", "* **", Zip},
    {"enumerate", "iterable start?", Enumerate},
    {"reversed", "sequence", Reversed},
    {"sorted", "iterable key? reverse?",
     [](In& in, Arguments& a) {
       Values items = Collect(in, a[0]);
       Sort(in, items, a[1], Truth(in, a[2]));
       return in.heap.NewList(std::move(items));
     }},
    {"iter", "iterable", [](In& in, Arguments& a) { return Iterate(in, a[0]); }},
    {"next", "iterator default?", NextItem},
    {"repr", "obj", [](In& in, Arguments& a) { return in.heap.NewText(Repr(in, a[0])); }},
    {"format", "value format_spec?",
     [](In& in, Arguments& a) {
       return in.heap.NewText(Format(in, a[0], a[1] ? ToText(a[1]) : ""));
     }},
    {"chr", "i", Character},
    {"ord", "c", Ordinal},
    {"hash", "obj", [](In& in, Arguments& a) { return Value::Int(int64_t(Hash(in, a[0]))); }},
    {"callable", "obj", [](In& in, Arguments& a) { return Value::Bool(IsCallable(in, a[0])); }},
    {"isinstance", "obj class_or_tuple",
     [](In& in, Arguments& a) { return Value::Bool(IsSubclass(in, TypeOf(in, a[0]), a[1])); }},
    {"issubclass", "cls class_or_tuple",
     [](In& in, Arguments& a) { return Value::Bool(IsSubclass(in, a[0], a[1])); }},
    {"super", "type obj", [](In& in, Arguments& a) { return NewSuper(in, a[0], a[1]); }},
    {"getattr", "obj name default?",
     [](In& in, Arguments& a) {
       const Value found = (a[2] ? FindAttribute : GetAttribute)(in, a[0], AttributeName(a[1]));
       return found ? found : a[2];
     }},
    {"hasattr", "obj name",
     [](In& in, Arguments& a) {
       return Value::Bool(bool(FindAttribute(in, a[0], AttributeName(a[1]))));
     }},
    {"setattr", "obj name value",
     [](In& in, Arguments& a) {
       SetAttribute(in, a[0], AttributeName(a[1]), a[2]);
       return Value::None();
     }},
    {"_bound", "function self",
     [](In& in, Arguments& a) { return in.heap.New<Method>(Kind::kMethod, a[0], a[1]); }},
};

constexpr Native kConstructors[] = {
    {"int", "x? base?", MakeInt},
    {"float", "x?", MakeFloat},
    {"bool", "x?", [](In& in, Arguments& a) { return Value::Bool(Truth(in, a[0])); }},
    {"str", "object?",
     [](In& in, Arguments& a) { return in.heap.NewText(a[0] ? Str(in, a[0]) : ""); }},
    {"list", "iterable?", [](In& in, Arguments& a) { return in.heap.NewList(ItemsOf(in, a[0])); }},
    {"tuple", "iterable?",
     [](In& in, Arguments& a) { return in.heap.NewTuple(ItemsOf(in, a[0])); }},
    {"set", "iterable?", [](In& in, Arguments& a) { return NewSet(in, ItemsOf(in, a[0])); }},
    {"dict", "* **", MakeDict},
    {"range", "start stop? step?", NewRange},
    {"slice", "start stop? step?", MakeSlice},
    {"type", "obj", [](In& in, Arguments& a) { return TypeOf(in, a[0]); }},
    {"object", "",
     [](In& in, Arguments&) {
       return in.heap.New<Instance>(Kind::kInstance, in.NativeClass("object"));
     }},
};

}  // namespace

Natives BuiltinFunctions() { return kFunctions; }
Natives BuiltinConstructors() { return kConstructors; }

}  // namespace shapewright::script
