#include <fmt/format.h>

#include <utility>

#include "core/graph/tuple_text.h"
#include "core/ops/mxnet/dialect.h"

namespace shapewright::mxnet {
namespace {

std::optional<ShapeSpec> DeclaredShape(const std::string& text, ShapeMode mode) {
  if (Trim(text) == "None") return std::nullopt;
  try {
    ShapeSpec shape = ParseShapeSpec(text);
    if (shape.empty() && mode == ShapeMode::kClassic) return std::nullopt;
    return shape;
  } catch (const Error& error) {
    throw Error(error.diagnostic().code, fmt::format("has a bad shape: {}", error.what()));
  }
}

std::optional<DType> DeclaredType(const std::string& text) {
  const std::optional<int64_t> code = ParseInteger(Trim(text));
  if (code == -1) return std::nullopt;
  const std::optional<DType> dtype = code ? DTypeWithCode(*code) : DTypeNamed(Trim(text));
  if (!dtype) throw Error("bad-attribute", fmt::format("has the unknown dtype `{}`", text));
  return dtype;
}

}  // namespace

std::shared_ptr<const Operation> VariableOperation(Attributes attributes, ShapeMode mode) {
  auto operation = std::make_shared<Operation>();
  operation->output_suffixes = {""};
  if (const std::string* const shape = FindAttribute(attributes, "__shape__")) {
    operation->declared_shape = DeclaredShape(*shape, mode);
  }
  if (const std::string* const dtype = FindAttribute(attributes, "__dtype__")) {
    operation->declared_dtype = DeclaredType(*dtype);
  }
  operation->attributes = std::move(attributes);
  return operation;
}

}  // namespace shapewright::mxnet
