#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "core/graph/dtype.h"
#include "core/graph/operation.h"
#include "core/graph/shape_spec.h"
#include "core/script/interpreter/objects.h"

// Between a script's values and the core's.
namespace shapewright::script {

// Python's `str`, but a dtype is its name and a named size in a tuple has no quotes.
std::string ToAttributeText(Interpreter& in, const Value& value);
// Nothing for None.
Attributes ToAttributes(Interpreter& in, const Value& dict);
ShapeSpec ToShape(Interpreter& in, const Value& value);
DType ToDType(Interpreter& in, const Value& value);

Value ValueOf(Interpreter& in, DType dtype);  // `np.float32`
Value ValueOf(Interpreter& in, std::span<const int64_t> sizes);
Value ValueOf(Interpreter& in, std::span<const std::string> names);
Value ValueOf(Interpreter& in, const Attributes& attributes);

}  // namespace shapewright::script
