#include <memory>
#include <string>

#include "core/formats/params.h"
#include "core/formats/symbol_json.h"
#include "core/model/model.h"
#include "core/ops/mxnet/dialect.h"
#include "core/report/text.h"
#include "core/runtime/stand_ins.h"
#include "native/cli/command.h"
#include "native/cli/device_arguments.h"
#include "native/cli/disk.h"
#include "native/cli/drawn.h"
#include "native/cli/model_arguments.h"
#include "native/cli/terminal.h"

namespace shapewright::cli {
namespace {

constexpr const char* kExamples =
    R"(  shapewright save net.py --output net
  shapewright save net.py --shape data=N,3,224,224 --seed 0 --output net
  shapewright save old-symbol.json --params weights.npz --output new)";

class SaveCommand final : public Command {
 public:
  void Declare(Syntax& syntax) override {
    syntax.Describe("save", "Write a model as a checkpoint that MXNet 1.9.1 loads", kExamples);
    model_.Declare(syntax);
    syntax.RequiredText({"--output", "PREFIX",
                         "Writes PREFIX-symbol.json, and PREFIX-0000.params if there are weights"},
                        prefix_);
    model_.DeclareSeed(syntax, "Draw missing weights from this seed, as `run` does");
  }

  ExitStatus Run() override {
    const Model model = model_.Open(DeviceArguments().MakeBackend());
    const Analysis analysis = model.Analyze(BuildAndPrint(model, model_.ParseGiven(), false));
    const Graph& graph = *analysis.graph;
    ShowDiagnostics(analysis.inference.warnings);
    ThrowIfConflict(analysis.inference);

    TensorMap weights = model.params();
    std::string report;
    if (const auto seed = model_.seed()) {
      TensorMap drawn = DrawWeights(graph, analysis.inference, mxnet::OperatorLowerings(), *seed);
      std::erase_if(drawn, [&](const auto& entry) { return !weights.insert(entry).second; });
      report = DescribeDrawn(drawn, {}, *seed);
    }
    OutputFiles files;
    const auto write = [&](const char* suffix,
                           const std::function<void(const ByteSink&)>& contents) {
      files.Write(prefix_ + suffix, contents);
      report += "wrote " + Printable(prefix_) + suffix + "\n";
    };
    write("-symbol.json", [&](const ByteSink& sink) { sink(WriteSymbolJson(graph)); });
    if (!weights.empty()) {
      write("-0000.params", [&](const ByteSink& sink) { WriteParams(graph, weights, sink); });
    }
    files.Commit();
    Print(report);
    return ExitStatus::kDone;
  }

 private:
  ModelArguments model_;
  std::string prefix_;
};

}  // namespace

std::unique_ptr<Command> MakeSaveCommand() { return std::make_unique<SaveCommand>(); }

}  // namespace shapewright::cli
