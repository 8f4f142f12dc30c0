#include <algorithm>
#include <map>
#include <span>

#include "core/report/report.h"
#include "core/script/interpreter/protocols.h"
#include "core/script/mxnet/conversions.h"
#include "core/script/mxnet/named_size.h"
#include "core/script/mxnet/session.h"
#include "core/script/mxnet/symbols.h"

namespace shapewright::script {

// What one inference of a symbol settles of the tensors inside it, by their names. The shape is
// unset for one that is open, or that shares its name.
struct InnerShapes {
  std::map<std::string, Value, std::less<>> shapes;
  uint32_t edits = 0;
};

namespace {

using In = Interpreter;

constexpr uint64_t kStepsPerNodeInferred = 40;
constexpr size_t kBytesPerInnerShape = 128;
constexpr size_t kMaxWarnings = 100;

template <class T>
void KeepKnownTensors(const Graph& graph, std::vector<std::pair<std::string, T>>& entries) {
  if (entries.empty()) return;
  std::vector<std::string_view> names;
  for (const auto& entry : entries) names.emplace_back(entry.first);
  const auto found = FindValues(graph, names);
  for (size_t i = entries.size(); i-- > 0;) {
    if (found[i].empty()) entries.erase(entries.begin() + i);
  }
}

// A symbol's graph, with as much of the caller's word as applies to it.
struct Question {
  Question(In& in, const Symbol& symbol)
      : in(in), symbol(symbol), graph(GraphOf(in, symbol)), given(Session::Of(in).options.given) {
    in.heap.Spend(kStepsPerNodeInferred * graph.value_count());
    KeepKnownTensors(graph, given.shapes);
    KeepKnownTensors(graph, given.dtypes);
  }

  // What the script gives, by position or by name, overrides that.
  template <class T>
  void Add(Arguments& a, std::vector<std::pair<std::string, T>>& entries,
           T (*convert)(In&, const Value&)) {
    const auto names = a.size() > 1 ? symbol.ListArguments() : std::vector<std::string>();
    if (a.size() > names.size() + 1) {
      RaiseValueError("{} are given by position, but the symbol has {} arguments",
                      {std::to_string(a.size() - 1), std::to_string(names.size())});
    }
    for (size_t i = 1; i < a.size(); ++i) {
      if (a[i].is_given()) entries.emplace_back(names[i - 1], convert(in, a[i]));
    }
    for (const auto& [name, value] : a.keywords) {
      if (value.is_given()) entries.emplace_back(name.text(), convert(in, value));
    }
  }

  In& in;
  const Symbol& symbol;
  Graph graph;
  Given given;
};

// Rethrows the Conflict being handled.
[[noreturn]] void StopAtConflict(In& in, Graph& graph, const Given& given) {
  Session::Of(in).result.graph.emplace(std::move(graph));
  Session::Of(in).result.given = given;
  throw;
}

// Whoever runs the script explains a conflict that stops it.
template <class Answer, class... Rest>
Answer Ask(Question& question, Answer (Symbol::*ask)(const Given&, Rest...) const, Rest... rest) {
  try {
    return (question.symbol.*ask)(question.given, rest...);
  } catch (const Conflict&) {
    StopAtConflict(question.in, question.graph, question.given);
  }
}

void Warn(In& in, Diagnostic warning) {
  std::vector<Diagnostic>& warnings = Session::Of(in).result.warnings;
  warning.severity = Severity::kWarning;
  warning.location = in.calls.location();
  const bool is_new = std::ranges::none_of(warnings, [&](const Diagnostic& known) {
    return known.location.span == warning.location.span;
  });
  if (is_new && warnings.size() < kMaxWarnings) warnings.push_back(std::move(warning));
}

Value ValueOf(In& in, const std::optional<DType>& dtype) {
  return dtype ? script::ValueOf(in, *dtype) : Value::None();
}
using script::ValueOf;

template <class T>
Value ThreeLists(In& in, const Listed<T>& listed) {
  Values lists;
  for (const std::vector<T>* const part :
       {&listed.arguments, &listed.outputs, &listed.auxiliary_states}) {
    lists.push_back(in.heap.NewList());
    for (const T& item : *part) in.heap.Append(lists.back(), ValueOf(in, item));
  }
  return in.heap.NewTuple(std::move(lists));
}

// None for a rank or a dim that nothing settles.
Value ShapeOfValue(In& in, const Graph& graph, const Inference& inference, ValueId value) {
  const auto shape = inference.ShapeOf(value);
  if (!shape) {
    Warn(in, {.code = "undecided-shapes",
              .message = Fill("the shape of `{}` is None, since its inputs have none yet",
                              {graph.NameOf(value)})});
    return Value::None();
  }
  Values dims;
  for (const Dim dim : *shape) {
    if (dim.is_constant()) {
      dims.push_back(Value::Int(dim.value()));
    } else {
      dims.push_back(inference.IsSettled(dim)
                         ? ValueOf(in.heap, Session::Of(in).pool.Parse(ToString(dim)))
                         : Value::None());
    }
  }
  return in.heap.NewTuple(std::move(dims));
}

// Of the first `count`: one shape, or a tuple of several.
Value ShapesOfOutputs(In& in, const Graph& graph, const Inference& inference, size_t count) {
  Values shapes;
  for (const ValueId output : std::span(graph.outputs).first(count)) {
    shapes.push_back(ShapeOfValue(in, graph, inference, output));
  }
  return count == 1 ? shapes[0] : in.heap.NewTuple(std::move(shapes));
}

// Spares a loop over `get_internals()` an inference for each tensor.
Value ShapeWithin(In& in, SymbolValue& whole, const std::string& name) {
  const uint32_t edits = Session::Of(in).edits;
  if (!whole.inner_shapes || whole.inner_shapes->edits != edits) {
    const Question question(in, whole.symbol);
    const Graph& graph = question.graph;
    const Inference inference = Infer(graph, question.given);
    auto inner = std::make_shared<InnerShapes>(InnerShapes{{}, edits});
    for (ValueId value = 0; inference.errors.empty() && value < graph.value_count(); ++value) {
      const auto [entry, is_new] = inner->shapes.try_emplace(graph.NameOf(value));
      const bool is_known = is_new && inference.IsSettled(value);
      entry->second = is_known ? ShapeOfValue(in, graph, inference, value) : Value();
    }
    in.heap.Hold(whole, inner->shapes.size() * kBytesPerInnerShape);
    whole.inner_shapes = std::move(inner);
  }
  const auto found = whole.inner_shapes->shapes.find(name);
  return found == whole.inner_shapes->shapes.end() ? Value() : found->second;
}

}  // namespace

Inference InferOrStop(Interpreter& in, Graph& graph, const Given& given) {
  Inference inference = Infer(graph, given);
  try {
    ThrowIfConflict(inference);
  } catch (const Conflict&) {
    StopAtConflict(in, graph, given);
  }
  return inference;
}

// What feeds a symbol usually settles it. A weight or noise needs what it feeds as well.
Value ShapeOf(Interpreter& in, SymbolValue& symbol) {
  const Session& session = Session::Of(in);
  if (symbol.shape && symbol.edits_at_shape == session.edits) return symbol.shape;
  const size_t count = symbol.symbol.output_count();
  if (symbol.whole && count == 1) {
    Value shape = ShapeWithin(in, symbol.whole.as<SymbolValue>(), symbol.symbol.ListOutputs()[0]);
    if (shape) return shape;
  }
  Question own(in, symbol.symbol);
  const Inference inference = InferOrStop(in, own.graph, own.given);
  const auto is_settled = [&](ValueId output) { return inference.IsSettled(output); };
  if (std::ranges::all_of(own.graph.outputs, is_settled)) {
    symbol.edits_at_shape = session.edits;
    return symbol.shape = ShapesOfOutputs(in, own.graph, inference, count);
  }
  const Symbol around = Symbol::Group(
      std::vector{symbol.symbol, ToSymbol(symbol.whole ? symbol.whole : session.last_symbol)});
  Question wider(in, around);
  return ShapesOfOutputs(in, wider.graph, InferOrStop(in, wider.graph, wider.given), count);
}

Value InferShape(Interpreter& in, Arguments& arguments) {
  Question question(in, ToSymbol(arguments[0]));
  question.Add(arguments, question.given.shapes, ToShape);
  const ShapeAnswer answer = Ask(question, &Symbol::InferShape, &Infer);
  if (answer.warning) Warn(in, *answer.warning);
  return answer.shapes ? ThreeLists(in, *answer.shapes)
                       : in.heap.NewTuple(Values(3, Value::None()));
}

Value InferShapePartial(Interpreter& in, Arguments& arguments) {
  Question question(in, ToSymbol(arguments[0]));
  question.Add(arguments, question.given.shapes, ToShape);
  return ThreeLists(in, Ask(question, &Symbol::InferShapePartial, &Infer));
}

Value InferType(Interpreter& in, Arguments& arguments) {
  Question question(in, ToSymbol(arguments[0]));
  question.Add(arguments, question.given.dtypes, ToDType);
  return ThreeLists(in, Ask(question, &Symbol::InferType));
}

Value DebugText(Interpreter& in, Arguments& arguments) {
  const Question question(in, ToSymbol(arguments[0]));
  return in.heap.NewText(DebugString(question.graph, Infer(question.graph, question.given)));
}

Value PrintSummary(Interpreter& in, Arguments& arguments) {
  Question question(in, ToSymbol(arguments[0]));
  if (arguments[1].is_given()) {
    for (const Value& name : Collect(in, arguments[1])) {
      question.given.shapes.emplace_back(ToText(name),
                                         ToShape(in, GetItem(in, arguments[1], name)));
    }
  }
  in.Print(TableReport(question.graph, InferOrStop(in, question.graph, question.given)));
  return Value::None();
}

}  // namespace shapewright::script
