#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/script/interpreter/objects.h"
#include "core/script/values/op.h"
#include "core/script/values/value.h"

// What Python can do with any value. Each raises what Python raises.
namespace shapewright::script {

// types.cc
std::string_view TypeName(const Value& value);
Value TypeOf(Interpreter& in, const Value& value);
// `types` is a class or a tuple of them.
bool IsSubclass(Interpreter& in, const Value& type, const Value& types);
void SetAncestors(Interpreter& in, Class& type);
// A bool, an int or a float; unset where the value is not a number.
Value NumberOf(const Value& value);
int64_t ToInt(const Value& value);
double ToFloat(const Value& value);
const std::string& ToText(const Value& value);
bool Truth(Interpreter& in, const Value& value);

// attributes.cc
Value FindAttribute(Interpreter& in, const Value& object, const Value& name);  // Or unset.
Value GetAttribute(Interpreter& in, const Value& object, const Value& name);
void SetAttribute(Interpreter& in, const Value& object, const Value& name, Value value);
// Calls a method such as `__len__`. Unset unless the value is an instance whose class has it.
Value CallSpecial(Interpreter& in, const Value& object, std::string_view name, Values others = {});
Value FindInClass(Interpreter& in, const Value& type, const Value& name);
Value NewSuper(Interpreter& in, Value type, Value self);

// operators.cc. `right` is unset for an operator of one operand.
Value Operate(Interpreter& in, Op op, const Value& left, const Value& right = {});
Value OperateInPlace(Interpreter& in, Op op, const Value& left, const Value& right);
// numbers.cc. Unset where the operator does not apply to such numbers.
Value OperateOnNumbers(Op op, const Value& left, const Value& right);

// comparisons.cc
bool Equals(Interpreter& in, const Value& a, const Value& b);
uint64_t Hash(Interpreter& in, const Value& value);
Value CompareContainers(Interpreter& in, Op op, const Value& a, const Value& b);  // Or unset.
bool Contains(Interpreter& in, const Value& container, const Value& item);
// As std::string_view::find, but it counts its steps.
size_t FindText(Interpreter& in, std::string_view text, std::string_view part, size_t from = 0);
void Sort(Interpreter& in, Values& items, const Value& key, bool reverse);

// iteration.cc
Value Iterate(Interpreter& in, const Value& iterable);
Value Next(Interpreter& in, const Value& iterator);  // Unset at the end.
Values Collect(Interpreter& in, const Value& iterable);
int64_t Length(Interpreter& in, const Value& value);
Value NewDict(Interpreter& in);
Value NewSet(Interpreter& in, const Values& items);
// From a dict or from pairs.
void Update(Interpreter& in, Dict& dict, const Value& source);
Values KeysInOrder(Interpreter& in, const Value& dict_or_set);

// subscripts.cc
struct Stride {
  int64_t At(int64_t index) const { return start + index * step; }

  int64_t start;
  int64_t step;
  int64_t count;
  int64_t stop;  // As it was given, so perhaps not a whole step past the last.
};
Stride StrideBetween(int64_t start, int64_t stop, int64_t step);
Stride StrideOf(const Value& slice, int64_t length);
// Counts a negative index from the end, and checks it.
int64_t PositionOf(const Value& index, int64_t length, std::string_view type_name);
Value GetItem(Interpreter& in, const Value& container, const Value& index);
void SetItem(Interpreter& in, const Value& container, const Value& index, Value item);
void DeleteItem(Interpreter& in, const Value& container, const Value& index);
[[noreturn]] void RaiseKeyError(Interpreter& in, const Value& key);

// repr.cc
std::string Repr(Interpreter& in, const Value& value);
std::string Str(Interpreter& in, const Value& value);
// Appends, within the limit on strings.
void Append(Interpreter& in, std::string& text, std::string_view more);

// format.cc
// `format(value, spec)`, after the conversion 'r' or 's', unless that is 0.
std::string Format(Interpreter& in, const Value& value, std::string_view spec, char conversion = 0);
std::string FormatWithPercent(Interpreter& in, std::string_view pattern, const Value& values);

}  // namespace shapewright::script
