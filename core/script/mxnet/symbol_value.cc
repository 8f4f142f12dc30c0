#include <span>

#include "core/formats/symbol_json.h"
#include "core/script/interpreter/protocols.h"
#include "core/script/mxnet/conversions.h"
#include "core/script/mxnet/named_size.h"
#include "core/script/mxnet/session.h"
#include "core/script/mxnet/symbols.h"
#include "core/script/values/utf8.h"
#include "core/symbol/arithmetic.h"

namespace shapewright::script {
namespace {

using In = Interpreter;

constexpr size_t kBytesPerNode = 200;
constexpr uint64_t kStepsPerNodeMade = 24;
constexpr uint64_t kStepsPerNodeWalked = 12;

std::optional<Arithmetic> ArithmeticOf(Op op) {
  constexpr std::pair<Op, Arithmetic> kPairs[] = {
      {Op::kAdd, Arithmetic::kAdd},           {Op::kSubtract, Arithmetic::kSubtract},
      {Op::kMultiply, Arithmetic::kMultiply}, {Op::kDivide, Arithmetic::kDivide},
      {Op::kModulo, Arithmetic::kModulo},     {Op::kPower, Arithmetic::kPower},
      {Op::kEqual, Arithmetic::kEqual},       {Op::kNotEqual, Arithmetic::kNotEqual},
      {Op::kLess, Arithmetic::kLess},         {Op::kLessEqual, Arithmetic::kLessEqual},
      {Op::kGreater, Arithmetic::kGreater},   {Op::kGreaterEqual, Arithmetic::kGreaterEqual}};
  for (const auto& [known, arithmetic] : kPairs) {
    if (known == op) return arithmetic;
  }
  return {};
}

// Unset unless each operand is a symbol or a number, and one is a symbol.
Value CombineValues(In& in, const Arguments& site, Arithmetic how, const Value& left,
                    const Value& right) {
  const auto* const a = As<SymbolValue>(left);
  const auto* const b = As<SymbolValue>(right);
  const Value& other = a != nullptr ? right : left;
  const bool has_scalar = (a == nullptr) != (b == nullptr) && (other.is_number() || DimOf(other));
  if (!has_scalar && (a == nullptr || b == nullptr)) return {};
  const std::string scalar = has_scalar ? Str(in, Operate(in, Op::kPlus, other)) : "";
  NodeMaking making(in, site);
  return making.Finish(!has_scalar    ? Combine(how, a->symbol, b->symbol)
                       : a != nullptr ? Combine(how, a->symbol, scalar)
                                      : Combine(how, scalar, b->symbol));
}

// The symbol of a method that walks the whole graph.
const Symbol& Walked(In& in, const Arguments& a) {
  const Symbol& symbol = ToSymbol(a.positional[0]);
  GraphOf(in, symbol);
  return symbol;
}

template <std::vector<std::string> (Symbol::*kList)() const>
Value ListNames(In& in, Arguments& a) {
  return ValueOf(in, (Walked(in, a).*kList)());
}

Value TextOrNone(Heap& heap, const std::optional<std::string>& text) {
  return text ? heap.NewText(*text) : Value::None();
}

Value AttrDict(In& in, Arguments& a) {
  Value dict = NewDict(in);
  for (const auto& [node, attributes] : Walked(in, a).AttrDict()) {
    dict.as<Dict>().Set(in, in.heap.NewText(node), ValueOf(in, attributes));
  }
  return dict;
}

Value SetAttr(In& in, Arguments& a) {
  for (const auto& [key, value] : a.keywords) {
    in.heap.Keep(kBytesPerNode + ToText(value).size());
    in.heap.Spend(kStepsPerNodeMade * (1 + ToSymbol(a[0]).ListAttr().size()));
    ToSymbol(a[0]).SetAttr(key.text(), value.text());
  }
  ++Session::Of(in).edits;
  return Value::None();
}

constexpr Native kMethods[] = {
    {"list_arguments", "self", ListNames<&Symbol::ListArguments>},
    {"list_auxiliary_states", "self", ListNames<&Symbol::ListAuxiliaryStates>},
    {"list_inputs", "self", ListNames<&Symbol::ListInputs>},
    {"list_outputs", "self",
     [](In& in, Arguments& a) { return ValueOf(in, ToSymbol(a[0]).ListOutputs()); }},
    {"get_internals", "self",
     [](In& in, Arguments& a) {
       return a[0].as<SymbolValue>().Part(in.heap, Walked(in, a).GetInternals());
     }},
    {"get_children", "self",
     [](In& in, Arguments& a) {
       const std::optional<Symbol> children = ToSymbol(a[0]).GetChildren();
       return children ? a[0].as<SymbolValue>().Part(in.heap, *children) : Value::None();
     }},
    {"attr", "self key",
     [](In& in, Arguments& a) { return TextOrNone(in.heap, ToSymbol(a[0]).Attr(ToText(a[1]))); }},
    {"list_attr", "self",
     [](In& in, Arguments& a) { return ValueOf(in, ToSymbol(a[0]).ListAttr()); }},
    {"attr_dict", "self", AttrDict},
    {"_set_attr", "self **", SetAttr},
    {"infer_shape", "self * **", InferShape},
    {"infer_shape_partial", "self * **", InferShapePartial},
    {"infer_type", "self * **", InferType},
    {"infer_type_partial", "self * **", InferType},
    {"debug_str", "self", DebugText},
    {"tojson", "self",
     [](In& in, Arguments& a) {
       return in.heap.NewText(WriteSymbolJson(GraphOf(in, ToSymbol(a[0]))));
     }},
    {"save", "self fname", [](In&, Arguments&) -> Value { StopUnsupported("writing files"); }},
};

}  // namespace

Value ValueOf(Heap& heap, Symbol symbol) {
  const size_t count = symbol.output_count();
  heap.Spend(count);
  Value value = NewExtension<SymbolValue>(heap, std::move(symbol));
  heap.Hold(value.as<Object>(), count * sizeof(SymbolOutput));
  return value;
}

Symbol& ToSymbol(const Value& value) {
  auto* const known = As<SymbolValue>(value);
  if (known == nullptr) RaiseTypeError("expected a Symbol, not {}", {TypeName(value)});
  return known->symbol;
}

Graph GraphOf(Interpreter& in, const Symbol& symbol) {
  Graph graph = symbol.ToGraph();
  in.heap.Spend(kStepsPerNodeWalked * graph.value_count());
  return graph;
}

Value CombineBy(Interpreter& in, Arithmetic how, Arguments& arguments) {
  Value result = CombineValues(in, arguments, how, arguments[0], arguments[1]);
  if (!result) RaiseTypeError("expected a Symbol, and a Symbol or a number");
  return result;
}

NodeMaking::NodeMaking(Interpreter& in, const Arguments& arguments, Positions positions)
    : in_(in), nodes_before_(Session::Of(in).scope.node_count()) {
  Session::Of(in).scope.SetOrigin(in.calls.SiteOf(arguments, positions));
}

Value NodeMaking::Finish(Symbol symbol, size_t text_bytes) {
  Session& session = Session::Of(in_);
  const uint64_t made = session.scope.node_count() - nodes_before_;
  const uint64_t bytes = made * (kBytesPerNode + session.scoped_bytes.back() + text_bytes);
  in_.heap.CheckRoom(bytes);
  in_.heap.Keep(static_cast<size_t>(bytes));
  in_.heap.Spend(made * kStepsPerNodeMade);
  return session.last_symbol = ValueOf(in_.heap, std::move(symbol));
}

Value SymbolValue::Part(Heap& heap, Symbol part) {
  Value value = ValueOf(heap, std::move(part));
  value.as<SymbolValue>().whole = whole ? whole : self();
  return value;
}

std::string SymbolValue::Repr(Interpreter& in) {
  if (const std::optional<std::string> name = symbol.name()) return Fill("<Symbol {}>", {*name});
  std::string names;
  for (size_t i = 0; i < symbol.output_count(); ++i) {
    Append(in, names, (i > 0 ? ", " : "") + symbol[i].name().value_or(""));
  }
  return Fill("<Symbol group [{}]>", {names});
}

Natives SymbolValue::Methods() const { return kMethods; }

Value SymbolValue::Attribute(Interpreter& in, const Value& name) {
  if (name.text() == "shape") return ShapeOf(in, *this);
  if (name.text() == "name") return TextOrNone(in.heap, symbol.name());
  // MXNet's fluent methods are its lower-case operators.
  const bool is_fluent = IsLower(name.text()[0]);
  Value method =
      is_fluent ? FindOperator(in, "", name.text() == "astype" ? "cast" : name.text()) : Value();
  if (!method) method = FindAttribute(in, in.Import("mxnet.symbol._SymbolMethods"), name);
  return method.is(Kind::kFunction) || method.is(Kind::kExtension)
             ? in.heap.New<Method>(Kind::kMethod, std::move(method), self())
             : Value();
}

Value SymbolValue::Call(Interpreter& in, Arguments& arguments) {
  const Value name = arguments.Take("name");
  const size_t size = GraphOf(in, symbol).nodes().size();
  std::vector<std::pair<std::string, Symbol>> replacements;
  if (arguments.size() > 0) {
    const std::vector<std::string> names = symbol.ListInputs();
    if (arguments.size() > names.size()) RaiseTypeError("this symbol has fewer inputs than that");
    for (size_t i = 0; i < arguments.size(); ++i)
      replacements.emplace_back(names[i], ToSymbol(arguments[i]));
  }
  for (const auto& [key, value] : arguments.keywords)
    replacements.emplace_back(key.text(), ToSymbol(value));
  in.heap.Keep(size * kBytesPerNode);
  NodeMaking making(in, arguments);
  return making.Finish(symbol.Compose(replacements, name.is_given() ? ToText(name) : ""));
}

Value SymbolValue::Operate(Interpreter& in, Op op, const Value& left, const Value& right) {
  if (op == Op::kNegate) return Operate(in, Op::kMultiply, left, Value::Float(-1));
  if (op == Op::kAbs) return in.Call(GetAttribute(in, left, in.Name("abs")), Values());
  const std::optional<Arithmetic> how = ArithmeticOf(op);
  return how ? CombineValues(in, {}, *how, left, right) : Value();
}

bool SymbolValue::Truth(Interpreter& /*in*/) {
  RaiseTypeError("a Symbol is neither true nor false; to see if there is one, write `is not None`");
}

Value SymbolValue::Item(Interpreter& in, const Value& index) {
  if (index.is(Kind::kText)) {
    in.heap.Spend(symbol.output_count() * 4);
    return Part(in.heap, symbol[std::string_view(index.text())]);
  }
  const auto count = static_cast<int64_t>(symbol.output_count());
  if (!index.is(Kind::kSlice)) {
    if (index.is(Kind::kTuple)) {
      RaiseTypeError("indexing a Symbol picks an output; `slice` and `slice_axis` pick elements");
    }
    return Part(in.heap, symbol[static_cast<size_t>(PositionOf(index, count, "output"))]);
  }
  const Stride stride = StrideOf(index, count);
  std::vector<Symbol> chosen;
  for (int64_t i = 0; i < stride.count; ++i)
    chosen.push_back(symbol[static_cast<size_t>(stride.At(i))]);
  return Part(in.heap, Symbol::Group(chosen));
}

}  // namespace shapewright::script
