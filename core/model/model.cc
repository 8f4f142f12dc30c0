#include "core/model/model.h"

#include <fmt/format.h>

#include "core/formats/file_kind.h"
#include "core/formats/params.h"
#include "core/formats/symbol_json.h"
#include "core/model/weight_checks.h"
#include "core/script/script.h"

namespace shapewright {

struct Model::Contents {
  std::shared_ptr<const Graph> graph;  // Either this or `script`.
  std::shared_ptr<const Source> script;
  ScriptOptions script_options;
  TensorMap params;
  std::string params_name;
  bool has_params = false;
};

namespace {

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
  return {std::move(graph), std::move(result.given), std::move(result.printed),
          std::move(result.error)};
}

// Some checkpoints hold the last batch's labels, which would pin the batch size.
void DropLabels(const Graph& graph, TensorMap& params) {
  for (const VariableUse& variable : ListVariables(graph)) {
    if (variable.role == Role::kLabel) params.erase(graph.NameOf(variable.value));
  }
}

}  // namespace

Model Model::Open(const File& file, const OpenOptions& options) {
  auto contents = std::make_shared<Contents>();
  const FileKind kind = KindOf(file.bytes);
  if (kind == FileKind::kScript) {
    contents->script = std::make_shared<const Source>(file.name, std::string(file.bytes));
    contents->script_options = {
        .call = options.call, .runner = options.runner, .seed = options.seed};
  } else if (kind != FileKind::kJson) {
    ThrowWrongKind(file, "a symbol JSON or a script");
  } else if (!options.call.empty()) {
    throw Error("bad-option", file.name + ": this is a symbol JSON, so there is nothing to call");
  } else {
    contents->graph = std::make_shared<const Graph>(ReadSymbolJson(file));
  }
  if (options.params) {
    contents->params = ReadParams(*options.params);
    contents->params_name = options.params->name;
    contents->has_params = true;
    if (contents->graph) DropLabels(*contents->graph, contents->params);
  }
  return Model(std::move(contents));
}

const TensorMap& Model::params() const { return contents_->params; }

const std::string& Model::params_name() const { return contents_->params_name; }

Built Model::Build(Given given) const {
  given.params = contents_->has_params ? &contents_->params : nullptr;
  if (contents_->graph) return {contents_->graph, std::move(given)};
  ScriptOptions options = contents_->script_options;
  options.given = std::move(given);
  return BuildFromScript(contents_->script, options);
}

Analysis Model::Analyze(const Built& built) const {
  // After a conflict in a script, the graph is only a part of the network.
  const bool checks_names = built.given.params != nullptr && !built.conflict;
  std::optional<Diagnostic> missing;
  if (checks_names) missing = CheckWeightNames(*built.graph, built.given, params_name());
  Inference inference = shapewright::Infer(*built.graph, built.given);
  if (missing) inference.warnings.push_back(std::move(*missing));
  if (built.given.params != nullptr && !inference.errors.empty()) {
    CheckWeightShapes(*built.graph, built.given, params_name());
  }
  if (built.conflict && inference.errors.empty()) {
    inference.errors.push_back(*built.conflict);
    inference.complete = false;
  }
  return {built.graph, WithoutInputs(params(), built.given), std::move(inference), built.printed};
}

std::string Analysis::Table(Colour colour) const {
  return TableReport(*graph, inference, colour, weights);
}

std::string Analysis::Json() const { return JsonReport(*graph, inference, printed, weights); }

std::string Analysis::Dot() const { return DotReport(*graph, inference, weights); }

}  // namespace shapewright
