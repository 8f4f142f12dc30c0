#include "core/model/model.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "core/dims/pool.h"
#include "core/formats/file_kind.h"
#include "core/formats/params.h"
#include "core/formats/symbol_edits.h"
#include "core/formats/symbol_json.h"
#include "core/infer/explain/explain.h"
#include "core/infer/ports.h"
#include "core/model/square_sizes.h"
#include "core/model/weight_checks.h"
#include "core/ops/mxnet/remedies.h"
#include "core/report/text.h"
#include "core/script/script.h"
#include "core/symbol/scope.h"

namespace shapewright {

struct Model::Contents {
  static std::shared_ptr<const Source> SourceOf(const File& file) {
    return std::make_shared<const Source>(file.name, std::string(file.bytes));
  }

  explicit Contents(const OpenOptions& options)
      : script_options{.call = options.call,
                       .runner = options.runner,
                       .seed = options.seed,
                       .limits = options.limits} {
    for (const File& file : options.earlier) script_options.earlier.push_back(SourceOf(file));
  }

  void SetText(const File& file, bool is_script) {
    if (is_script) {
      script = SourceOf(file);
      return;
    }
    symbol = std::make_shared<const SymbolFile>(ReadSymbolFile(file));
    symbol_text = file.owner ? file : File::Holding(file.name, std::string(file.bytes));
  }

  std::shared_ptr<const Source> script;  // Either this or `symbol`.
  ScriptOptions script_options;
  std::shared_ptr<const SymbolFile> symbol;
  File symbol_text;
  TensorMap params;
  std::string params_name;
  bool has_params = false;
};

namespace {

// MXNet infers such a network, and then refuses to bind it.
void WarnOfRepeatedNames(Graph& graph) {
  std::unordered_set<std::string_view> names;
  for (const Node& node : graph.nodes()) {
    if (!node.is_variable() || names.insert(node.name).second) continue;
    graph.warnings.push_back(DiagnosticAt(
        node, "repeated-name",
        "is the name of two variables; rename one, or share one by passing it to both layers"));
    graph.warnings.back().severity = Severity::kWarning;
    return;
  }
}

Built BuildFromScript(const std::shared_ptr<const Source>& script, const ScriptOptions& options) {
  ScriptResult result = RunScript(script, options);
  if (result.error && !result.is_conflict) {
    throw ScriptError(std::move(*result.error), std::move(result.printed));
  }
  if (!result.graph && !result.error) {
    throw ScriptError(
        {.code = "no-network",
         .message = fmt::format("{}: the script makes no network; assign one to `net`, or give a "
                                "call that makes one, as in --call \"get_symbol(1000)\"",
                                script->name())},
        std::move(result.printed));
  }
  if (!result.graph) result.given = {};
  auto graph = std::make_shared<Graph>(std::move(result.graph).value_or(Graph()));
  graph->warnings.insert(graph->warnings.begin(), result.warnings.begin(), result.warnings.end());
  WarnOfRepeatedNames(*graph);
  return {std::move(graph),        std::move(result.given), std::move(result.printed),
          std::move(result.error), options.given,           std::move(result.statements)};
}

// Some checkpoints hold the last batch's labels, which would pin the batch size.
void DropLabels(const Graph& graph, TensorMap& params) {
  for (const VariableUse& variable : ListVariables(graph)) {
    if (variable.role == Role::kLabel) params.erase(graph.NameOf(variable.value));
  }
}

// A script that stopped at a conflict gave only a part of its network. Once edited it gives more,
// whose own conflicts are not the edit's fault. Gives the same part of that, where it can be found.
Graph PartLike(const Graph& part, Graph whole) {
  std::vector<std::string> names;
  for (const ValueId output : part.outputs) names.push_back(part.NameOf(output));
  std::vector<ValueId> outputs;
  for (const auto& found :
       FindValues(whole, std::vector<std::string_view>(names.begin(), names.end()))) {
    if (found.size() != 1) return whole;
    outputs.push_back(found[0]);
  }
  whole.outputs = std::move(outputs);
  return Scope().Import(whole).ToGraph();
}

std::vector<std::string> RequirementsOn(const Inference& inference, ValueId value) {
  SymbolIds symbols;
  for (const Dim dim : inference.ShapeOf(value).value_or(std::span<const Dim>()))
    CollectSymbols(dim, symbols);
  std::vector<std::string> words;
  for (size_t i = 0; i < inference.requirements.size(); ++i) {
    const auto is_mentioned = [&, mentioned = WordsOf(inference.requirements[i])](SymbolId symbol) {
      return mentioned.contains(inference.pool->NameOf(symbol));
    };
    if (std::ranges::any_of(symbols, is_mentioned))
      words.push_back(inference.requirements_in_words[i]);
  }
  return words;
}

}  // namespace

Model Model::Open(const File& file, const OpenOptions& options) {
  const FileKind kind = KindOf(file.bytes);
  const bool is_script = kind == FileKind::kScript;
  if (!is_script && kind != FileKind::kJson) ThrowWrongKind(file, "a symbol JSON or a script");
  if (!is_script && !options.call.empty()) {
    throw Error("bad-option", file.name + ": this is a symbol JSON, so there is nothing to call");
  }
  auto contents = std::make_shared<Contents>(options);
  contents->SetText(file, is_script);
  if (options.params) {
    contents->params = ReadParams(*options.params);
    contents->params_name = options.params->name;
    contents->has_params = true;
    if (!is_script) DropLabels(contents->symbol->graph, contents->params);
  }
  return Model(std::move(contents));
}

Model Model::OpenScript(const File& file, const OpenOptions& options) {
  auto contents = std::make_shared<Contents>(options);
  contents->script = Contents::SourceOf(file);
  return Model(std::move(contents));
}

const TensorMap& Model::params() const { return contents_->params; }

const std::string& Model::params_name() const { return contents_->params_name; }

Built Model::Build(Given given, bool logs_statements) const {
  given.params = contents_->has_params ? &contents_->params : nullptr;
  if (const auto& symbol = contents_->symbol) return {{symbol, &symbol->graph}, std::move(given)};
  ScriptOptions options = contents_->script_options;
  options.given = std::move(given);
  options.logs_statements = logs_statements;
  return BuildFromScript(contents_->script, options);
}

Analysis Model::Analyze(const Built& built) const {
  // After a conflict in a script, the graph is only a part of the network.
  const bool checks_names = built.given.params != nullptr && !built.conflict;
  std::optional<Diagnostic> missing;
  if (checks_names) missing = CheckWeightNames(*built.graph, built.given, params_name());
  const auto rebuild = [&](const Fix& fix) { return Rebuild(built, fix); };
  Inference inference = Diagnose(*built.graph, built.given, mxnet::OperatorRemedies(), rebuild);
  if (contents_->symbol) {
    AddSymbolEdits(contents_->symbol_text, *contents_->symbol, built.given, inference.errors);
  }
  if (missing) inference.warnings.push_back(std::move(*missing));
  if (built.given.params != nullptr && !inference.errors.empty()) {
    CheckWeightShapes(*built.graph, built.given, params_name());
  }
  return Conclude(built, std::move(inference));
}

Analysis Model::AnalyzePlainly(const Built& built) const {
  return Conclude(built, shapewright::Infer(*built.graph, built.given));
}

Analysis Model::Conclude(const Built& built, Inference inference) const {
  if (built.conflict && inference.errors.empty()) {
    inference.errors.push_back(*built.conflict);
    inference.complete = false;
  }
  ReportContext context = {.weights = WithoutInputs(params(), built.given),
                           .printed = built.printed,
                           .if_square = FindSquareSizes(*built.graph, built.given, inference)};
  return {std::move(context), built.graph, std::move(inference)};
}

ValidSizes Model::FindValidSizes(Given given, const std::string& name, Range range,
                                 int64_t near) const {
  std::erase_if(given.sizes, [&](const auto& size) { return size.first == name; });
  const Built built = Build(std::move(given));
  if (built.conflict) return {};
  return shapewright::FindValidSizes(*built.graph, built.given, name, range, near);
}

std::optional<Graph> Model::Rebuild(const Built& built, const Fix& fix) const {
  try {
    const Built again = Edited(fix).Build(built.asked);
    if (built.conflict) return PartLike(*built.graph, *again.graph);
    if (!again.conflict) return *again.graph;
  } catch (const Error&) {
    // The edit breaks the script.
  }
  return std::nullopt;
}

std::string_view Model::text() const {
  return contents_->script ? std::string_view(contents_->script->text())
                           : contents_->symbol_text.bytes;
}

bool Model::CanEdit(const Fix& fix) const {
  return !fix.edits.empty() && (contents_->symbol || fix.source == contents_->script);
}

Model Model::Edited(const Fix& fix) const {
  auto contents = std::make_shared<Contents>(*contents_);
  if (CanEdit(fix)) {
    contents->SetText(File::Holding(fix.source->name(), ApplyEdits(fix)),
                      contents->script != nullptr);
  } else if (!fix.edits.empty()) {
    auto& earlier = contents->script_options.earlier;
    if (const auto edited = std::ranges::find(earlier, fix.source); edited != earlier.end()) {
      *edited = std::make_shared<const Source>(fix.source->name(), ApplyEdits(fix));
    } else {
      contents->script_options.call = ApplyEdits(fix);
    }
  }
  return Model(std::move(contents));
}

TensorStory Built::Why(std::string_view tensor) const {
  const ValueId value = FindValue(*graph, tensor);
  return {graph->NameOf(value), shapewright::Why(*graph, given, mxnet::OperatorRemedies(), value),
          RequirementsOn(shapewright::Infer(*graph, given), value)};
}

}  // namespace shapewright
