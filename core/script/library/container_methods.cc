#include <algorithm>
#include <span>
#include <utility>

#include "core/script/interpreter/protocols.h"
#include "core/script/library/library.h"

namespace shapewright::script {
namespace {

using In = Interpreter;

// For the methods that only change their object.
template <void (*kChange)(In&, Arguments&)>
Value Changing(In& in, Arguments& a) {
  kChange(in, a);
  return Value::None();
}

Value Slice(In& in, const Value& start, const Value& stop) {
  return in.heap.NewSequence(Kind::kSlice, {start, stop, Value()});
}

Value IndexOf(In& in, Arguments& a) {
  const Stride stride = StrideOf(Slice(in, a[2], a[3]), Length(in, a[0]));
  for (int64_t at = stride.start; at < std::min(stride.At(stride.count), Length(in, a[0])); ++at) {
    if (Equals(in, Value(a[0].items()[at]), a[1])) return Value::Int(at);
  }
  RaiseValueError("{} is not in {}", {Repr(in, a[1]), TypeName(a[0])});
}

Value Count(In& in, Arguments& a) {
  return Value::Int(std::ranges::count_if(
      Collect(in, a[0]), [&](const Value& item) { return Equals(in, item, a[1]); }));
}

Value Pop(In& in, Arguments& a) {
  if (a[0].items().empty()) Raise("IndexError", "pop from empty list");
  const Value index = Value::Int(PositionOf(a[1] ? a[1] : Value::Int(-1), Length(in, a[0]), "pop"));
  Value item = GetItem(in, a[0], index);
  DeleteItem(in, a[0], index);
  return item;
}

void AppendItem(In& in, Arguments& a) { in.heap.Append(a[0], a[1]); }
void Extend(In& in, Arguments& a) { OperateInPlace(in, Op::kAdd, a[0], a[1]); }
void Insert(In& in, Arguments& a) {
  const Value at = Value::Int(ToInt(a[1]));
  SetItem(in, a[0], Slice(in, at, at), in.heap.NewTuple({a[2]}));
}
void Remove(In& in, Arguments& a) {
  a.positional.resize(4);
  DeleteItem(in, a[0], IndexOf(in, a));
}
void Reverse(In& in, Arguments& a) {
  in.heap.Spend(a[0].items().size());
  std::ranges::reverse(a[0].items());
}
void SortList(In& in, Arguments& a) {
  Values items = Collect(in, a[0]);
  Sort(in, items, a[1], Truth(in, a[2]));
  a[0].items() = std::move(items);
}
void Clear(In& /*in*/, Arguments& a) {
  a[0].is(Kind::kList) ? a[0].items().clear() : a[0].as<Dict>().Clear();
}
Value Copy(In& in, Arguments& a) { return in.Call(TypeOf(in, a[0]), Values{a[0]}); }

enum class Part : uint8_t { kKeys, kValues, kItems };

class DictView : public Extension {
 public:
  DictView(Value dict, Part part) : dict_(std::move(dict)), part_(part) {}

  std::string_view TypeName() const override {
    return part_ == Part::kKeys     ? "dict_keys"
           : part_ == Part::kValues ? "dict_values"
                                    : "dict_items";
  }
  std::string Repr(In& in) override {
    const Interpreter::Nested nested(in);
    return Fill("{}({})", {TypeName(), script::Repr(in, in.heap.NewList(Collect(in, self())))});
  }
  std::optional<int64_t> Length() override { return std::ssize(dict_.as<Dict>()); }
  Value Iterate(In& in) override {
    auto next = [dict = dict_, part = part_, keys = script::Iterate(in, dict_)](In& in) {
      Value key = Next(in, keys);
      if (!key || part == Part::kKeys) return key;
      const Value value = GetItem(in, dict, key);
      return part == Part::kValues ? value : in.heap.NewPair(key, value);
    };
    return NewIterator(in.heap, "dict_iterator", std::move(next));
  }
  std::optional<bool> Contains(In& in, const Value& item) override {
    if (part_ != Part::kKeys) return {};
    return script::Contains(in, dict_, item);
  }
  // Keys and items act as sets.
  Value Operate(In& in, Op op, const Value& left, const Value& right) override {
    const auto as_set = [&](const Value& each) {
      return As<DictView>(each) != nullptr ? NewSet(in, Collect(in, each)) : each;
    };
    if (part_ == Part::kValues || !right) return {};
    return script::Operate(in, op, as_set(left), as_set(right));
  }

 private:
  Value dict_;
  Part part_;
};

template <Part kPart>
Value View(In& in, Arguments& a) {
  return NewExtension<DictView>(in.heap, a[0], kPart);
}

Value OrNone(const Value& value) { return value ? value : Value::None(); }

Value Get(In& in, Arguments& a) {
  const Value* const value = a[0].as<Dict>().Find(in, a[1]);
  return value != nullptr ? *value : OrNone(a[2]);
}

Value SetDefault(In& in, Arguments& a) {
  Value value = Get(in, a);
  a[0].as<Dict>().Set(in, a[1], value);
  return value;
}

Value PopKey(In& in, Arguments& a) {
  const Value value = a[0].as<Dict>().Erase(in, a[1]);
  if (!value && !a[2]) RaiseKeyError(in, a[1]);
  return value ? value : a[2];
}

Value PopLast(In& in, Arguments& a) {
  auto& dict = a[0].as<Dict>();
  if (dict.size() == 0) Raise("KeyError", "pop from an empty {}", {TypeName(a[0])});
  const Dict::Entry last = dict.entries().back();
  dict.Erase(in, last.key);
  return a[0].is(Kind::kSet) ? last.key : in.heap.NewPair(last.key, last.value);
}

void UpdateDict(In& in, Arguments& a) {
  if (a.size() > 2) RaiseTypeError("dict expected at most 1 argument");
  if (a.size() == 2) Update(in, a[0].as<Dict>(), a[1]);
  for (const NamedValue& keyword : a.keywords) a[0].as<Dict>().Set(in, keyword.name, keyword.value);
}

Value FromKeys(In& in, Arguments& a) {
  Value dict = NewDict(in);
  for (const Value& key : Collect(in, a[0])) dict.as<Dict>().Set(in, key, OrNone(a[1]));
  return dict;
}

void Add(In& in, Arguments& a) { a[0].as<Dict>().Set(in, a[1], Value::None()); }
void Discard(In& in, Arguments& a) { a[0].as<Dict>().Erase(in, a[1]); }
void RemoveKey(In& in, Arguments& a) { DeleteItem(in, {Kind::kDict, a[0].as<Dict>()}, a[1]); }
void UpdateSet(In& in, Arguments& a) {
  for (const Value& other : std::span(a.positional).subspan(1)) {
    OperateInPlace(in, Op::kBitOr, a[0], NewSet(in, Collect(in, other)));
  }
}

template <Op kOp>
Value WithSets(In& in, Arguments& a) {
  Value result = Copy(in, a);
  for (const Value& other : std::span(a.positional).subspan(1)) {
    result = Operate(in, kOp, result, NewSet(in, Collect(in, other)));
  }
  return result;
}

// A tuple has the first two.
constexpr Native kListMethods[] = {
    {"index", "self value start? stop?", IndexOf},
    {"count", "self value", Count},
    {"append", "self object", Changing<AppendItem>},
    {"extend", "self iterable", Changing<Extend>},
    {"insert", "self index object", Changing<Insert>},
    {"pop", "self index?", Pop},
    {"remove", "self value", Changing<Remove>},
    {"reverse", "self", Changing<Reverse>},
    {"sort", "self key? reverse?", Changing<SortList>},
    {"clear", "self", Changing<Clear>},
    {"copy", "self", Copy},
};

constexpr Native kDictMethods[] = {
    {"get", "self key default?", Get},
    {"keys", "self", View<Part::kKeys>},
    {"values", "self", View<Part::kValues>},
    {"items", "self", View<Part::kItems>},
    {"update", "self * **", Changing<UpdateDict>},
    {"setdefault", "self key default?", SetDefault},
    {"pop", "self key default?", PopKey},
    {"popitem", "self", PopLast},
    {"clear", "self", Changing<Clear>},
    {"copy", "self", Copy},
    {"fromkeys", "iterable value?", FromKeys},
    // Python 2's.
    {"iteritems", "self", View<Part::kItems>},
    {"has_key", "self key",
     [](In& in, Arguments& a) { return Value::Bool(Contains(in, a[0], a[1])); }},
};

constexpr Native kSetMethods[] = {
    {"add", "self item", Changing<Add>},
    {"discard", "self item", Changing<Discard>},
    {"remove", "self item", Changing<RemoveKey>},
    {"update", "self *", Changing<UpdateSet>},
    {"pop", "self", PopLast},
    {"clear", "self", Changing<Clear>},
    {"copy", "self", Copy},
    {"union", "self *", WithSets<Op::kBitOr>},
    {"intersection", "self *", WithSets<Op::kBitAnd>},
    {"difference", "self *", WithSets<Op::kSubtract>},
    {"symmetric_difference", "self other", WithSets<Op::kBitXor>},
    {"issubset", "self other", WithSets<Op::kLessEqual>},
    {"issuperset", "self other", WithSets<Op::kGreaterEqual>},
};

}  // namespace

Natives ListMethods() { return kListMethods; }
Natives TupleMethods() { return ListMethods().first(2); }
Natives DictMethods() { return kDictMethods; }
Natives SetMethods() { return kSetMethods; }

}  // namespace shapewright::script
