// `mx.operator`: the shape rules of a script's own Custom operators.

#include <utility>

#include "core/ops/mxnet/custom.h"
#include "core/script/interpreter/protocols.h"
#include "core/script/mxnet/conversions.h"
#include "core/script/mxnet/modules.h"
#include "core/script/mxnet/named_size.h"
#include "core/script/mxnet/session.h"

namespace shapewright::script {
namespace {

// The Python package has this text as a module too.
constexpr std::string_view kOperator = R"py("""What users derive their Custom operators from."""

from typing import Any


class CustomOp:
    """It can be defined, but is never run."""

    def assign(self, dst: Any, req: str, src: Any) -> None:
        if req != "null":
            dst[:] = dst + src if req == "add" else src


class CustomOpProp:
    """The inputs, outputs and rules of an operator. By default, each output is like the data."""

    def __init__(self, need_top_grad: bool = True) -> None:
        self.need_top_grad_ = need_top_grad

    def list_arguments(self) -> list[str]:
        return ["data"]

    def list_outputs(self) -> list[str]:
        return ["output"]

    def list_auxiliary_states(self) -> list[str]:
        return []

    def infer_shape(self, in_shape: Any) -> Any:
        return in_shape, in_shape[:1] * len(self.list_outputs()), []

    def infer_type(self, in_type: Any) -> Any:
        first = in_type[:1] or ["float32"]
        return in_type, first * len(self.list_outputs()), first * len(self.list_auxiliary_states())
)py";

constexpr std::string_view kRegistering = R"py(
from mxnet._custom import CustomOp, CustomOpProp
_registered = {}
def register(reg_name):
    def note(prop):
        _registered[reg_name] = prop
        _use_rules()
        return prop
    return note
def get_all_registered_operators(): return list(_registered)
)py";

class ScriptProperties final : public mxnet::CustomProperties {
 public:
  ScriptProperties(Interpreter& in, Value properties)
      : in_(in), properties_(std::move(properties)) {}

  Reply Call(std::string_view method, const Texts& items) const override {
    const CallStack::Mark mark = in_.calls.mark();
    const Value last_symbol = Session::Of(in_).last_symbol;
    Reply reply;
    try {
      reply.lists = Lists(method, items);
    } catch (...) {
      const Failure failure = in_.Caught();
      reply.has_raised = true;
      reply.exception =
          Fill("{} ({})", {failure.diagnostic->message, ToString(failure.diagnostic->location)});
      in_.calls.ReturnTo(mark);
    }
    Session::Of(in_).last_symbol = last_symbol;
    return reply;
  }

 private:
  std::vector<Texts> Lists(std::string_view method, const Texts& items) const {
    const Interpreter::Nested nested(in_);
    const Value function = GetAttribute(in_, properties_, in_.Name(method));
    std::vector<Texts> lists;
    if (method.starts_with("list_")) {
      Texts& names = lists.emplace_back();
      for (const Value& name : Collect(in_, in_.Call(function, Values())))
        names.push_back(ToText(name));
      return lists;
    }
    const bool is_shape = method == "infer_shape";
    const Value given = in_.heap.NewList();
    for (const std::string& item : items) {
      in_.heap.Append(given, is_shape ? ShapeIn(item)
                                      : ValueOf(in_, DTypeNamed(item).value_or(DType::kFloat32)));
    }
    for (const Value& list : Collect(in_, in_.Call(function, Values{given}))) {
      Texts& texts = lists.emplace_back();
      for (const Value& item : Collect(in_, list)) {
        texts.push_back(is_shape ? ToString(ParseShapeSpec(ToString(ToShape(in_, item))))
                                 : std::string(NameOf(ToDType(in_, item))));
      }
    }
    return lists;
  }

  Value ShapeIn(const std::string& text) const {
    Values dims;
    for (const DimSpec& dim : ParseShapeSpec(text)) {
      dims.push_back(dim.is_constant()
                         ? Value::Int(dim.size())
                         : ValueOf(in_.heap, Session::Of(in_).pool.Parse(dim.expression())));
    }
    return in_.heap.NewList(std::move(dims));
  }

  Interpreter& in_;
  Value properties_;
};

Value UseRules(Interpreter& in, Arguments& /*arguments*/) {
  Session::Of(in).find_custom = [&in](const std::string& op_type, const Attributes& attributes) {
    const Value registered = in.Import("mxnet.operator._registered");
    const Value name = in.heap.NewText(op_type);
    if (!Contains(in, registered, name)) return std::shared_ptr<const Operation>();
    Arguments arguments;
    for (const auto& [key, value] : mxnet::CustomKeywords(attributes)) {
      arguments.keywords.push_back({in.heap.NewText(key), in.heap.NewText(value)});
    }
    Value properties = in.Call(GetItem(in, registered, name), arguments);
    return mxnet::CustomOperation(attributes,
                                  std::make_shared<ScriptProperties>(in, std::move(properties)));
  };
  return Value::None();
}

constexpr Native kFunctions[] = {{"_use_rules", "", UseRules}};

}  // namespace

ModuleDefinition CustomClassesModule() { return {"mxnet._custom", {}, kOperator}; }

ModuleDefinition OperatorModule() { return {"mxnet.operator", kFunctions, kRegistering}; }

}  // namespace shapewright::script
