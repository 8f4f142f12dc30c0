// Prints the operator registry as JSON, for tools/write-operators.js.
#include <cstdio>
#include <span>
#include <string_view>

#include "core/formats/json_writer.h"
#include "core/ops/mxnet/dialect.h"
#include "core/script/mxnet/operator_paths.h"

namespace shapewright {
namespace {

void WriteStrings(JsonWriter& json, std::string_view key, const auto& strings) {
  json.Key(key).BeginArray();
  for (const std::string_view text : strings) json.String(text);
  json.End();
}

void WriteAttribute(JsonWriter& json, const AttributeInfo& attribute) {
  json.BeginObject().Key("name").String(attribute.name).Key("type").String(attribute.type);
  json.Key("required").Bool(attribute.required).Key("nullable").Bool(attribute.nullable);
  json.Key("default");
  attribute.required ? json.Null() : json.String(attribute.default_value);
  WriteStrings(json, "choices", attribute.choices);
  json.Key("doc").String(attribute.doc).End();
}

std::string OperatorsJson() {
  JsonWriter json;
  json.BeginArray();
  for (const OperatorInfo& op : mxnet::OperatorDocs()) {
    json.BeginObject().Key("name").String(op.name).Key("doc").String(op.doc);
    WriteStrings(json, "paths", script::PathsOf(op));
    WriteStrings(json, "inputs", op.inputs);
    json.Key("variadic").Bool(op.variadic).Key("attributes").BeginArray();
    for (const AttributeInfo& attribute : op.attributes) {
      const bool is_counted = op.variadic && attribute.name == op.count_attribute;
      if (attribute.type != "ignored" && !is_counted) WriteAttribute(json, attribute);
    }
    json.End().End();
  }
  return json.End().Finish();
}

}  // namespace
}  // namespace shapewright

int main() { return std::fputs(shapewright::OperatorsJson().c_str(), stdout) < 0 ? 1 : 0; }
