#include "core/script/script.h"

#include <utility>

#include "core/script/interpreter/interpreter.h"
#include "core/script/interpreter/protocols.h"
#include "core/script/mxnet/modules.h"
#include "core/script/mxnet/runner.h"
#include "core/script/mxnet/session.h"
#include "core/script/mxnet/statement_log.h"
#include "core/script/mxnet/symbols.h"

namespace shapewright {
namespace script {
namespace {

struct ScriptRun {
  explicit ScriptRun(ScriptOptions chosen)
      : options(std::move(chosen)),
        in(options.runner ? *options.runner->library : InferringLibrary(), options.limits),
        session(options, result) {
    in.host = &session;
  }

  ScriptOptions options;
  Interpreter in;
  ScriptResult result;
  Session session;
  std::vector<std::shared_ptr<const Rule>> rules;
};

// The rule of a Custom node is the script's code, so it has to keep the interpreter alive.
void ShareRunWithRules(const std::shared_ptr<ScriptRun>& run, Graph& graph) {
  for (NodeId id = 0; id < graph.nodes().size(); ++id) {
    const std::shared_ptr<const Operation>& operation = graph.node(id).operation;
    if (!operation->rule || operation->op != "Custom") continue;
    auto shared = std::make_shared<Operation>(*operation);
    shared->rule = {run, run->rules.emplace_back(operation->rule).get()};
    graph.SetOperation(id, std::move(shared));
  }
}

// A symbol, or the symbols in a list or a tuple such as `(net, data_names, label_names)`.
std::optional<Symbol> SymbolIn(const Value& value) {
  std::vector<Symbol> symbols;
  for (const Value& item : value.is_sequence() ? value.items() : Values{value}) {
    if (const auto* const known = As<SymbolValue>(item)) symbols.push_back(known->symbol);
  }
  return symbols.empty() ? std::nullopt : std::optional(Symbol::Group(symbols));
}

// The `net` of an earlier script gives way to any symbol that this one makes.
std::optional<Symbol> RunToResult(Interpreter& in, std::shared_ptr<const Source> source,
                                  const std::string& call) {
  const Value& last_symbol = Session::Of(in).last_symbol;
  const Value earlier_symbol = last_symbol;
  const Value earlier_net = earlier_symbol ? in.Global("net") : Value();
  in.Run(std::move(source), call.empty() ? "__main__" : "script");
  if (call.empty()) {
    const Value named = in.Global("net");
    const bool is_outdated =
        earlier_net && named.IsSame(earlier_net) && !last_symbol.IsSame(earlier_symbol);
    const std::optional<Symbol> net = is_outdated ? std::nullopt : SymbolIn(named);
    return net ? net : SymbolIn(last_symbol);
  }
  const Value value = in.RunExpression(std::make_shared<const Source>("<call>", call));
  std::optional<Symbol> symbol = SymbolIn(value);
  if (!symbol) RaiseTypeError("the call gives a '{}', not a Symbol", {TypeName(value)});
  return symbol;
}

}  // namespace
}  // namespace script

ScriptResult RunScript(std::shared_ptr<const Source> source, const ScriptOptions& options) {
  const auto run = std::make_shared<script::ScriptRun>(options);
  script::Interpreter& in = run->in;
  ScriptResult& result = run->result;
  script::StatementLog log;
  try {
    for (const auto& earlier : options.earlier) in.Run(earlier, "__main__");
    in.printed.clear();
    if (options.logs_statements) {
      in.watch = [&](const script::Syntax& statement, const script::Value& value) {
        if (statement.program->source == source) log.Note(statement, value);
      };
    }
    const std::optional<Symbol> symbol = script::RunToResult(in, source, options.call);
    result.graph.reset();
    if (symbol) result.graph.emplace(symbol->ToGraph());
    if (symbol && in.watch) result.statements = log.Tensors(symbol, result.graph->value_count());
  } catch (...) {
    script::Failure failure = in.Caught();
    result.error = std::move(failure.diagnostic);
    // Where a shape was None, that is the likely cause, and a front end may show only the error.
    if (!result.warnings.empty() && failure.message.contains("NoneType")) {
      result.error->message += " (" + result.warnings.back().message + ")";
    }
    result.is_conflict = failure.is_conflict && result.graph;
    if (!result.is_conflict) result.graph.reset();
    if (result.is_conflict) result.statements = log.Tensors(std::nullopt, 0);
  }
  if (!result.is_conflict) result.given = options.given;
  result.printed = std::move(in.printed);
  in.watch = nullptr;
  run->options.given = {};  // It may point at the caller's weights.
  ScriptResult finished = std::exchange(result, {});
  if (finished.graph) script::ShareRunWithRules(run, *finished.graph);
  return finished;
}

}  // namespace shapewright
