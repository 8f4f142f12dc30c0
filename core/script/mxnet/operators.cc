// The functions of `mx.sym`: those that make nodes.

#include <algorithm>
#include <span>

#include "core/ops/mxnet/dialect.h"
#include "core/script/interpreter/protocols.h"
#include "core/script/mxnet/conversions.h"
#include "core/script/mxnet/session.h"
#include "core/script/mxnet/symbols.h"

namespace shapewright::script {
namespace {

using In = Interpreter;

// `mx.sym.contrib.X` is `_contrib_X`.
std::string PrefixOf(std::string_view module) {
  const std::string_view last = module.substr(module.rfind('.') + 1);
  return last == "symbol" ? "" : Fill("_{}_", {last});
}

class Operator : public Extension {
 public:
  // Without `info` it is `Custom`, which takes anything.
  Operator(std::string op, std::string stem, const OperatorInfo* info)
      : op_(std::move(op)),
        stem_(std::move(stem)),
        is_variadic_(info == nullptr || info->variadic) {
    if (is_variadic_) return;
    parameters_ = info->inputs;
    input_count_ = parameters_.size();
    for (const AttributeInfo& attribute : info->attributes) parameters_.push_back(attribute.name);
    parameters_.insert(parameters_.end(), {"name", "attr"});
  }

  std::string_view TypeName() const override { return "function"; }
  std::string Repr(In& /*in*/) override { return Fill("<function {}>", {stem_}); }
  Value Attribute(In& in, const Value& name) override {
    return name.text() == "__name__" ? in.heap.NewText(stem_) : Value();
  }
  bool is_callable() const override { return true; }

  Value Call(In& in, Arguments& arguments) override {
    shapewright::Call call{.op = op_, .name_stem = stem_};
    if (is_variadic_) call.find_custom = Session::Of(in).find_custom;
    call.attributes.reserve(arguments.keywords.size());
    if (!is_variadic_ && arguments.size() > parameters_.size()) {
      RaiseTypeError("{}() takes at most {} arguments",
                     {stem_, std::to_string(parameters_.size())});
    }
    for (size_t i = 0; i < arguments.size(); ++i) {
      is_variadic_ ? call.inputs.push_back(Input(arguments[i], "an input"))
                   : Add(in, call, parameters_[i], arguments[i]);
    }
    const auto positional = std::span(parameters_).first(is_variadic_ ? 0 : arguments.size());
    for (const auto& [name, value] : arguments.keywords) {
      if (std::ranges::find(positional, name.text()) != positional.end()) {
        RaiseTypeError("{}() got multiple values for argument '{}'", {stem_, name.text()});
      }
      Add(in, call, name.text(), value);
    }
    size_t text_bytes = call.name.size();
    for (const auto& [name, value] : call.attributes) text_bytes += value.size();
    NodeMaking making(in, arguments, {parameters_, is_variadic_});
    return making.Finish(Session::Of(in).scope.Apply(std::move(call)), text_bytes);
  }

 private:
  const Symbol& Input(const Value& value, std::string_view role) const {
    if (const auto* const known = As<SymbolValue>(value)) return known->symbol;
    RaiseTypeError("{}() needs a Symbol as {}, not '{}'{}",
                   {stem_, role, script::TypeName(value),
                    is_variadic_ && value.is_sequence() ? "; put `*` before it" : ""});
  }

  void Add(In& in, shapewright::Call& call, std::string_view key, const Value& value) const {
    const auto inputs = std::span(parameters_).first(input_count_);
    if (key == "name") {
      if (value.is_given()) call.name = ToText(value);
    } else if (key == "attr") {
      call.user_attributes = ToAttributes(in, value);
    } else if (const auto* const known = As<SymbolValue>(value)) {
      call.named_inputs.emplace_back(key, known->symbol);
    } else if (key == "out" || std::ranges::find(inputs, key) != inputs.end()) {
      if (value.is_given()) Input(value, Fill("`{}`", {key}));
    } else if (key == "dtype" && value.is_given()) {
      call.attributes.push_back({"dtype", std::string(NameOf(ToDType(in, value)))});
    } else {
      call.attributes.push_back({std::string(key), ToAttributeText(in, value)});
    }
  }

  std::string op_;
  std::string stem_;
  bool is_variadic_;
  std::vector<std::string_view> parameters_;  // Inputs, then the rest.
  size_t input_count_ = 0;
};

constexpr std::string_view kVariableSignature =
    "name attr? shape? lr_mult? wd_mult? dtype? init? stype? **";
constexpr std::string_view kVariableParameters[] = {"name",    "attr",  "shape", "lr_mult",
                                                    "wd_mult", "dtype", "init",  "stype"};

Value Variable(In& in, Arguments& a) {
  VariableOptions options{.attributes = ToAttributes(in, a[1])};
  size_t text_bytes = ToText(a[0]).size();
  const auto note = [&](std::string_view key, const Value& value) {
    if (!value.is_given()) return;
    std::string text = ToAttributeText(in, value);
    text_bytes += text.size();
    shapewright::SetAttribute(options.attributes, key, std::move(text));
  };
  if (a[2].is_given()) options.shape = ToShape(in, a[2]);
  note("__lr_mult__", a[3]);
  note("__wd_mult__", a[4]);
  if (a[5].is_given()) options.dtype = ToDType(in, a[5]);
  note("__init__", a[6]);
  if (a[7].is_given() && ToText(a[7]) != "default") StopUnsupported("sparse storage");
  for (const auto& [key, value] : a.keywords) {
    if (!key.text().starts_with("__") || !key.text().ends_with("__")) {
      RaiseValueError("a Variable has no parameter `{}`{}",
                      {key.text(), DidYouMean(key.text(), kVariableParameters)});
    }
    note(key.text(), value);
  }
  NodeMaking making(in, a, {kVariableParameters});
  return making.Finish(Session::Of(in).scope.Variable(a[0].text(), options), text_bytes);
}

Value Group(In& in, Arguments& a) {
  std::vector<Symbol> symbols;
  uint64_t output_count = 0;
  for (const Value& item : Collect(in, a[0])) {
    output_count += ToSymbol(item).output_count();
    Heap::CheckItemCount(output_count);
    symbols.push_back(ToSymbol(item));
  }
  return NodeMaking(in, a).Finish(Symbol::Group(symbols));
}

template <Arithmetic kHow>
Value Combining(In& in, Arguments& a) {
  return CombineBy(in, kHow, a);
}

// Opens a name scope for a string, and an attribute scope for a dict.
Value OpenScope(In& in, Arguments& a) {
  Session& session = Session::Of(in);
  const size_t bytes = session.scoped_bytes.back() + Str(in, a[0]).size();
  in.heap.Keep(bytes + sizeof(Attributes));
  session.scoped_bytes.push_back(bytes);
  a[0].is(Kind::kText) ? session.scope.PushNames(a[0].text())
                       : session.scope.PushAttributes(ToAttributes(in, a[0]));
  return Value::None();
}

Value CloseScope(In& in, Arguments& a) {
  Session& session = Session::Of(in);
  if (session.scoped_bytes.size() > 1) session.scoped_bytes.pop_back();
  a[0].is(Kind::kText) ? session.scope.PopNames() : session.scope.PopAttributes();
  return Value::None();
}

// Calls a function whose symbols are not the script's result.
Value Aside(In& in, Arguments& a) {
  const Value last_symbol = Session::Of(in).last_symbol;
  Value result = in.Call(a[0], Values());
  Session::Of(in).last_symbol = last_symbol;
  return result;
}

constexpr Native kFunctions[] = {
    {"Variable", kVariableSignature, Variable},
    {"var", kVariableSignature, Variable},
    {"Group", "symbols", Group},
    {"maximum", "left right", Combining<Arithmetic::kMaximum>},
    {"minimum", "left right", Combining<Arithmetic::kMinimum>},
    {"hypot", "left right", Combining<Arithmetic::kHypot>},
    {"pow", "base exp", Combining<Arithmetic::kPower>},
    {"power", "base exp", Combining<Arithmetic::kPower>},
    {"load", "fname", [](In&, Arguments&) -> Value { StopUnsupported("reading files"); }},
    {"_open_scope", "scope", OpenScope},
    {"_close_scope", "scope", CloseScope},
    {"_aside", "function", Aside},
};

Value FindIn(const Registry& registry, In& in, std::string_view prefix, std::string_view name) {
  auto& known = Session::Of(in).operators;
  const std::string key = Fill("{} {}", {prefix, name});
  if (const auto found = known.find(key); found != known.end()) return found->second;
  std::string op = std::string(prefix).append(name);
  const Registry::Entry* const entry = registry.Find(op);
  if (entry == nullptr && op != "Custom" && registry.WhyLeftOut(op).empty()) return {};
  return known[key] = NewExtension<Operator>(in.heap, std::move(op), std::string(name),
                                             entry != nullptr ? &entry->info : nullptr);
}

}  // namespace

Value FindOperator(Interpreter& in, std::string_view prefix, std::string_view name) {
  return FindIn(mxnet::CommonOperators(), in, prefix, name);
}

Value FindRareOperatorInModule(Interpreter& in, std::string_view module, std::string_view name) {
  return FindIn(mxnet::Operators(), in, PrefixOf(module), name);
}

Value FindOperatorInModule(Interpreter& in, std::string_view module, std::string_view name) {
  return name == "Symbol" ? in.NativeClass(name) : FindOperator(in, PrefixOf(module), name);
}

void ListOperatorsInModule(std::string_view module, std::vector<std::string_view>& names) {
  const std::string prefix = PrefixOf(module);
  const auto add = [&](std::string_view name) {
    if (name.starts_with(prefix)) names.push_back(name.substr(prefix.size()));
  };
  for (const Registry::Entry& entry : mxnet::Operators().entries()) {
    add(entry.info.name);
    std::ranges::for_each(entry.info.aliases, add);
  }
}

Natives SymbolFunctions() { return kFunctions; }

}  // namespace shapewright::script
