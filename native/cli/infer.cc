#include <fmt/format.h>

#include <memory>
#include <string>
#include <vector>

#include "core/model/model.h"
#include "core/report/summary.h"
#include "native/cli/command.h"
#include "native/cli/device_arguments.h"
#include "native/cli/model_arguments.h"
#include "native/cli/terminal.h"

namespace shapewright::cli {
namespace {

constexpr const char* kExamples = R"-(  shapewright infer net-symbol.json --shape data=N,3,H,W
  shapewright infer resnet.py --call "get_symbol(1000, 50, '3,224,224')" --shape data=1,3,224,224
  shapewright infer net.py --json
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

class InferCommand final : public Command {
 public:
  void Declare(Syntax& syntax) override {
    syntax.Describe("infer", "Print the shape of every tensor, and explain any conflict",
                    kExamples);
    model_.Declare(syntax);
    syntax.Flag("--json", "Print the report as JSON, and nothing else",
                [this] { Choose(Format::kJson); });
    syntax.Flag("--dot", "Print a Graphviz graph with shapes on its edges",
                [this] { Choose(Format::kDot); });
    syntax.Flag("--debug-str", "Print MXNet's debug_str, with shapes",
                [this] { Choose(Format::kDebugString); });
  }

  ExitStatus Run() override {
    const Inference inference = format_ == Format::kJson ? PrintJson() : PrintForPeople();
    return inference.errors.empty() ? ExitStatus::kDone : ExitStatus::kConflict;
  }

 private:
  enum class Format : uint8_t { kTable, kJson, kDot, kDebugString };

  void Choose(Format format) {
    if (format_ != Format::kTable) {
      throw Error("bad-option", "only one of --json, --dot and --debug-str may be given");
    }
    format_ = format;
  }

  Model Open() { return model_.Open(DeviceArguments().MakeBackend()); }

  // A program that reads the JSON finds bad input there too.
  Inference PrintJson() {
    Analysis analysis;
    try {
      analysis = Open().Infer(model_.ParseGiven());
    } catch (const Error& error) {
      const auto* const stopped = dynamic_cast<const ScriptError*>(&error);
      analysis.inference.errors = {error.diagnostic()};
      Print(JsonReport({}, analysis.inference, stopped != nullptr ? stopped->printed() : ""));
      throw;
    }
    Print(analysis.Json());
    return std::move(analysis.inference);
  }

  Inference PrintForPeople() {
    const Model model = Open();
    Analysis analysis =
        model.Analyze(BuildAndPrint(model, model_.ParseGiven(), format_ == Format::kDot));
    const Inference& inference = analysis.inference;
    if (format_ == Format::kDot) {
      Print(analysis.Dot());
    } else {
      if (!analysis.printed.empty()) Print("\n");
      Print(format_ == Format::kTable ? analysis.Table(OutputColour())
                                      : DebugString(*analysis.graph, inference));
    }
    if (format_ == Format::kTable && !inference.errors.empty()) Print("\n");
    ShowDiagnostics(inference.warnings);
    ShowDiagnostics(inference.errors);
    if (inference.errors.empty() && !inference.complete) SuggestShapeOption(analysis);
    return std::move(analysis.inference);
  }

  ModelArguments model_;
  Format format_ = Format::kTable;
};

}  // namespace

std::unique_ptr<Command> MakeInferCommand() { return std::make_unique<InferCommand>(); }

}  // namespace shapewright::cli
