#include <algorithm>
#include <utility>

#include "core/dims/checked.h"
#include "core/script/interpreter/interpreter.h"
#include "core/script/interpreter/protocols.h"
#include "core/script/values/utf8.h"

namespace shapewright::script {
namespace {

Stride Select(const Value& container, const Value& index, int64_t length) {
  if (index.is(Kind::kSlice)) return StrideOf(index, length);
  const int64_t at = PositionOf(index, length, TypeName(container));
  return {at, 1, 1, at + 1};
}

Value SliceText(Heap& heap, const Text& text, Stride stride) {
  std::vector<uint32_t> offsets;  // Of each code point, and of the end.
  if (!text.is_ascii()) {
    heap.Spend(text.length);
    for (size_t at = 0; at < text.utf8.size(); NextCodePoint(text.utf8, at)) offsets.push_back(at);
    offsets.push_back(text.utf8.size());
  }
  heap.Spend(stride.count / 4);
  std::string part;
  for (int64_t i = 0; i < stride.count; ++i) {
    const auto at = static_cast<size_t>(stride.At(i));
    if (offsets.empty()) {
      part += text.utf8[at];
    } else {
      part.append(text.utf8, offsets[at], offsets[at + 1] - offsets[at]);
    }
  }
  return heap.NewText(std::move(part));
}

void SetSlice(Interpreter& in, const Value& list, const Value& slice, Values replacement) {
  Values& items = list.items();
  const Stride stride = StrideOf(slice, std::ssize(items));
  if (stride.step == 1) {
    in.heap.Spend((items.size() - stride.start) / 4);
    const auto first = items.begin() + stride.start;
    items.insert(items.erase(first, first + stride.count), replacement.begin(), replacement.end());
    return in.heap.HoldItems(list);
  }
  if (std::ssize(replacement) != stride.count) {
    RaiseValueError("attempt to assign sequence of size {} to extended slice of size {}",
                    {std::to_string(replacement.size()), std::to_string(stride.count)});
  }
  for (int64_t i = 0; i < stride.count; ++i) items[stride.At(i)] = std::move(replacement[i]);
}

}  // namespace

Stride StrideBetween(int64_t start, int64_t stop, int64_t step) {
  const int64_t count = CheckedSub(0, CheckedFloorDiv(CheckedSub(start, stop), step));
  return {start, step, std::max<int64_t>(count, 0), stop};
}

Stride StrideOf(const Value& slice, int64_t length) {
  const Values& parts = slice.items();
  const int64_t step = parts[2].is_given() ? ToInt(parts[2]) : 1;
  if (step == 0) RaiseValueError("slice step cannot be zero");
  const int64_t first = step > 0 ? 0 : -1;
  const auto bound = [&](const Value& part, bool is_low) {
    if (!part.is_given()) return is_low ? first : first + length;
    const int64_t at = ToInt(part);
    return std::clamp(at < 0 ? at + length : at, first, first + length);
  };
  return StrideBetween(bound(parts[0], step > 0), bound(parts[1], step < 0), step);
}

int64_t PositionOf(const Value& index, int64_t length, std::string_view type_name) {
  if (!NumberOf(index).is_integer()) {
    RaiseTypeError("{} indices must be integers or slices, not {}", {type_name, TypeName(index)});
  }
  const int64_t at = ToInt(index);
  if (at < -length || at >= length) {
    Raise("IndexError", "{} index out of range", {type_name == "str" ? "string" : type_name});
  }
  return at < 0 ? at + length : at;
}

void RaiseKeyError(Interpreter& in, const Value& key) {
  const Value exception = in.Call(in.Builtin("KeyError"), Values{key});
  throw Failure{.type = "KeyError", .message = Repr(in, key), .exception = exception};
}

Value GetItem(Interpreter& in, const Value& container, const Value& index) {
  if (container.is_sequence()) {
    const Values& items = container.items();
    const Stride stride = Select(container, index, std::ssize(items));
    if (!index.is(Kind::kSlice)) return items[stride.start];
    Values part(static_cast<size_t>(stride.count));
    for (int64_t i = 0; i < stride.count; ++i) part[i] = items[stride.At(i)];
    return in.heap.NewSequence(container.kind(), std::move(part));
  }
  if (container.is(Kind::kDict)) {
    const Value* const item = container.as<Dict>().Find(in, index);
    if (item == nullptr) RaiseKeyError(in, index);
    return *item;
  }
  if (container.is(Kind::kText)) {
    return SliceText(in.heap, container.as<Text>(),
                     Select(container, index, Length(in, container)));
  }
  if (container.is(Kind::kClass)) return container;  // A type hint: `list[int]`.
  Value item = container.is(Kind::kExtension) ? container.as<Extension>().Item(in, index)
                                              : CallSpecial(in, container, "__getitem__", {index});
  if (!item) RaiseTypeError("'{}' object is not subscriptable", {TypeName(container)});
  return item;
}

void SetItem(Interpreter& in, const Value& container, const Value& index, Value item) {
  if (container.is(Kind::kDict)) return container.as<Dict>().Set(in, index, std::move(item));
  if (container.is(Kind::kList)) {
    if (index.is(Kind::kSlice)) return SetSlice(in, container, index, Collect(in, item));
    container.items()[PositionOf(index, Length(in, container), "list")] = std::move(item);
    return;
  }
  if (container.is(Kind::kExtension) && container.as<Extension>().SetItem(in, index, item)) return;
  if (!CallSpecial(in, container, "__setitem__", {index, item})) {
    RaiseTypeError("'{}' object does not support item assignment", {TypeName(container)});
  }
}

void DeleteItem(Interpreter& in, const Value& container, const Value& index) {
  if (container.is(Kind::kDict)) {
    if (!container.as<Dict>().Erase(in, index)) RaiseKeyError(in, index);
  } else if (container.is(Kind::kList)) {
    Values& items = container.items();
    const Stride stride = Select(container, index, std::ssize(items));
    for (int64_t i = 0; i < stride.count; ++i) items[stride.At(i)] = Value();
    const auto first = items.begin() + (stride.step > 0 ? stride.start : 0);
    in.heap.Spend((items.end() - first) / 4);
    items.erase(std::remove_if(first, items.end(), [](const Value& item) { return !item; }),
                items.end());
  } else if (!CallSpecial(in, container, "__delitem__", {index})) {
    RaiseTypeError("'{}' object doesn't support item deletion", {TypeName(container)});
  }
}

}  // namespace shapewright::script
