#include <fmt/format.h>

#include <cctype>
#include <cmath>
#include <cstdlib>
#include <memory>
#include <string>
#include <vector>

#include "core/model/largest_batch.h"
#include "core/model/model.h"
#include "core/report/tensor_kind.h"
#include "native/cli/command.h"
#include "native/cli/device_arguments.h"
#include "native/cli/model_arguments.h"
#include "native/cli/terminal.h"

namespace shapewright::cli {
namespace {

constexpr const char* kExamples = R"-(  shapewright infer net-symbol.json --shape data=N,3,H,W
  shapewright infer resnet.py --call "get_symbol(1000, 50, '3,224,224')" --shape data=1,3,224,224
  shapewright infer net.py --json
  shapewright infer net.py --shape data=N,3,224,224 --memory 8GiB --format markdown
  shapewright infer net.py --dot | dot -Tsvg > net.svg)-";

void SuggestShapeOption(const Analysis& analysis) {
  const Graph& graph = *analysis.graph;
  const std::vector<TensorKind> kinds = ClassifyTensors(graph, analysis.weights);
  for (ValueId value = 0; value < kinds.size(); ++value) {
    if (kinds[value] != TensorKind::kInput || analysis.inference.IsSettled(value)) continue;
    ShowNote(fmt::format("some shapes are still open; give that of `{0}` with --shape {0}=DIMS",
                         graph.NameOf(value)));
    return;
  }
}

// "8GiB", "1.5 GB", "512M", "4096". A bare K, M, G or T counts in 1024s.
int64_t ParseMemory(const std::string& text) {
  char* end = nullptr;
  double bytes = std::strtod(text.c_str(), &end);
  std::string unit;
  for (const char* at = end; *at != 0; ++at) {
    if (*at != ' ') unit += static_cast<char>(std::tolower(static_cast<unsigned char>(*at)));
  }
  if (const size_t power = std::string_view("kmgt").find(unit[0]); power != std::string::npos) {
    unit.erase(0, 1);
    bytes *= std::pow(unit == "b" ? 1000 : 1024, power + 1);
    if (unit.starts_with('i')) unit.erase(0, 1);
  }
  constexpr double kMostBytes = 1e18;
  if (!(unit.empty() || unit == "b") || !(bytes >= 1 && bytes <= kMostBytes)) {
    throw Error("bad-option",
                fmt::format("--memory takes a size such as 8GiB or 500MB, not `{}`", text));
  }
  return std::llround(bytes);
}

class InferCommand final : public Command {
 public:
  void Declare(Syntax& syntax) override {
    syntax.Describe("infer", "Print the shape of every tensor, and explain any conflict",
                    kExamples);
    model_.Declare(syntax);
    syntax.Text({"--memory", "SIZE", "Find the largest batch that fits in this much, such as 8GiB"},
                memory_);
    syntax.Choice(
        {"--format", "FORMAT", "table (the default), markdown, csv, json, dot or debug-str"},
        {"table", "markdown", "csv", "json", "dot", "debug-str"}, format_);
    syntax.Flag("--json", "Print the report as JSON, and nothing else",
                [this] { flags_.emplace_back("json"); });
    syntax.Flag("--dot", "Print a Graphviz graph with shapes on its edges",
                [this] { flags_.emplace_back("dot"); });
    syntax.Flag("--debug-str", "Print MXNet's debug_str, with shapes",
                [this] { flags_.emplace_back("debug-str"); });
  }

  ExitStatus Run() override {
    if (!format_.empty()) flags_.push_back(format_);
    if (flags_.size() > 1) {
      throw Error("bad-option", "only one of --format, --json, --dot and --debug-str may be given");
    }
    format_ = flags_.empty() ? "table" : flags_[0];
    const Analysis analysis = format_ == "json" ? PrintJson() : PrintOther();
    return analysis.inference.errors.empty() ? ExitStatus::kDone : ExitStatus::kConflict;
  }

 private:
  Model Open() { return model_.Open(DeviceArguments().MakeBackend()); }

  Analysis Analyze(const Model& model, const Built& built) const {
    Analysis analysis = model.Analyze(built);
    if (!memory_.empty() && analysis.inference.errors.empty()) {
      analysis.largest_batch = FindLargestBatch(built, analysis, ParseMemory(memory_));
    }
    return analysis;
  }

  // A program that reads the JSON finds bad input there too.
  Analysis PrintJson() {
    Analysis analysis;
    try {
      const Model model = Open();
      analysis = Analyze(model, model.Build(model_.ParseGiven()));
    } catch (const Error& error) {
      if (const auto* stopped = dynamic_cast<const ScriptError*>(&error))
        analysis.printed = stopped->printed();
      analysis.inference.errors = {error.diagnostic()};
      Print(JsonReport({}, analysis.inference, analysis));
      throw;
    }
    Print(analysis.Json());
    return analysis;
  }

  std::string Report(const Analysis& analysis) const {
    if (format_ == "markdown") return analysis.Markdown();
    if (format_ == "csv") return analysis.Csv();
    if (format_ == "dot") return analysis.Dot();
    return (analysis.printed.empty() ? "" : "\n") +
           (format_ == "table" ? analysis.Table(OutputColour())
                               : DebugString(*analysis.graph, analysis.inference)) +
           (analysis.inference.errors.empty() ? "" : "\n");
  }

  Analysis PrintOther() {
    const Model model = Open();
    const bool is_for_a_program = format_ != "table" && format_ != "debug-str";
    Analysis analysis = Analyze(model, BuildAndPrint(model, model_.ParseGiven(), is_for_a_program));
    const Inference& inference = analysis.inference;
    Print(Report(analysis));
    ShowDiagnostics(inference.warnings);
    ShowDiagnostics(inference.errors);
    if (inference.errors.empty() && !inference.complete) SuggestShapeOption(analysis);
    return analysis;
  }

  ModelArguments model_;
  std::string memory_;
  std::string format_;
  std::vector<std::string> flags_;  // The formats that were asked for.
};

}  // namespace

std::unique_ptr<Command> MakeInferCommand() { return std::make_unique<InferCommand>(); }

}  // namespace shapewright::cli
