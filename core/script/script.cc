#include "core/script/script.h"

#include <utility>

#include "core/script/interpreter/interpreter.h"
#include "core/script/interpreter/protocols.h"
#include "core/script/mxnet/modules.h"
#include "core/script/mxnet/runner.h"
#include "core/script/mxnet/session.h"
#include "core/script/mxnet/symbols.h"

namespace shapewright {
namespace script {
namespace {

// A symbol, or the symbols in a list or a tuple such as `(net, data_names, label_names)`.
std::optional<Symbol> SymbolIn(const Value& value) {
  std::vector<Symbol> symbols;
  for (const Value& item : value.is_sequence() ? value.items() : Values{value}) {
    if (const auto* const known = As<SymbolValue>(item)) symbols.push_back(known->symbol);
  }
  return symbols.empty() ? std::nullopt : std::optional(Symbol::Group(symbols));
}

std::optional<Symbol> FindResult(Interpreter& in, const std::string& call) {
  if (call.empty()) {
    const std::optional<Symbol> net = SymbolIn(in.Global("net"));
    return net ? net : SymbolIn(Session::Of(in).last_symbol);
  }
  const Value value = in.RunExpression(std::make_shared<const Source>("<call>", call));
  std::optional<Symbol> symbol = SymbolIn(value);
  if (!symbol) RaiseTypeError("the call gives a '{}', not a Symbol", {TypeName(value)});
  return symbol;
}

}  // namespace
}  // namespace script

ScriptResult RunScript(std::shared_ptr<const Source> source, const ScriptOptions& options) {
  ScriptResult result;
  script::Interpreter in(options.runner ? *options.runner->library : script::InferringLibrary(),
                         options.limits);
  script::Session session(options, result);
  in.host = &session;
  try {
    in.Run(std::move(source), options.call.empty() ? "__main__" : "script");
    const std::optional<Symbol> symbol = script::FindResult(in, options.call);
    result.graph.reset();
    if (symbol) result.graph.emplace(symbol->ToGraph());
  } catch (...) {
    script::Failure failure = in.Caught();
    result.error = std::move(failure.diagnostic);
    // Where a shape was None, that is the likely cause, and a front end may show only the error.
    if (!result.warnings.empty() && failure.message.find("NoneType") != std::string::npos) {
      result.error->message += " (" + result.warnings.back().message + ")";
    }
    result.is_conflict = failure.is_conflict && result.graph;
    if (!result.is_conflict) result.graph.reset();
  }
  if (!result.is_conflict) result.given = options.given;
  result.printed = std::move(in.printed);
  return result;
}

}  // namespace shapewright
