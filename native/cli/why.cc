#include <memory>
#include <string>

#include "core/model/model.h"
#include "core/report/story.h"
#include "native/cli/command.h"
#include "native/cli/device_arguments.h"
#include "native/cli/model_arguments.h"
#include "native/cli/terminal.h"

namespace shapewright::cli {
namespace {

constexpr const char* kExamples = R"(  shapewright why net.py pool3 --shape data=N,3,224,224
  shapewright why net-symbol.json data --params net-0000.params --json)";

class WhyCommand final : public Command {
 public:
  void Declare(Syntax& syntax) override {
    syntax.Describe("why", "Show how each dim of a tensor comes about", kExamples);
    model_.Declare(syntax);
    syntax.RequiredText({"TENSOR", " ", "A tensor's name, or that of a layer with one output"},
                        tensor_);
    syntax.Flag("--json", "Print the steps as JSON, and nothing else", [this] { json_ = true; });
  }

  ExitStatus Run() override {
    const Model model = model_.Open(DeviceArguments().MakeBackend());
    const Built built = BuildAndPrint(model, model_.ParseGiven(), true);
    const Inference inference = model.Analyze(built).inference;
    const std::string_view name = tensor_;
    // A script that stopped at a conflict may not have come to the tensor.
    if (!built.conflict || !FindValues(*built.graph, {&name, 1})[0].empty()) {
      const TensorStory story = built.Why(name);
      Print(json_ ? StoryJson(story) : RenderStory(story, OutputColour()));
    }
    ShowDiagnostics(inference.errors);
    return inference.errors.empty() ? ExitStatus::kDone : ExitStatus::kConflict;
  }

 private:
  ModelArguments model_;
  std::string tensor_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeWhyCommand() { return std::make_unique<WhyCommand>(); }

}  // namespace shapewright::cli
