#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "core/model/mending.h"
#include "core/report/text.h"
#include "native/cli/command.h"
#include "native/cli/device_arguments.h"
#include "native/cli/disk.h"
#include "native/cli/model_arguments.h"
#include "native/cli/terminal.h"

namespace shapewright::cli {
namespace {

constexpr const char* kExamples = R"(  shapewright fix net.py
  shapewright fix net.py --pick 2 --apply
  shapewright fix net-symbol.json --shape data=1,3,224,224 > net.patch)";

class FixCommand final : public Command {
 public:
  void Declare(Syntax& syntax) override {
    syntax.Describe("fix", "Print the edits that mend a model's conflicts, or make them",
                    kExamples);
    model_.Declare(syntax);
    syntax.Number({"--pick", "N", "Take the first conflict's Nth fix, as `infer` lists them"}, 1,
                  UINT16_MAX, pick_);
    syntax.Flag("--apply", "Write the edits to the model's file", [this] { applies_ = true; });
  }

  ExitStatus Run() override {
    const Model model = model_.Open(DeviceArguments().MakeBackend());
    const Mending mending = Mend(model, model_.ParseGiven(), pick_);
    for (const Fix& fix : mending.made) ShowNote(fix.message);
    for (const Fix& fix : mending.advice) ShowNote("or, with no edit to the file: " + fix.message);
    if (applies_ && !mending.made.empty()) RewriteFile(model_.path(), mending.model.text());
    PrintDiff(mending.revision.Diff(Printable(model_.path())));
    if (mending.made.empty()) {
      if (mending.conflicts_left.empty()) ShowNote("there is no conflict");
    } else if (applies_) {
      ShowNote("wrote " + model_.path());
    }
    ShowDiagnostics(mending.conflicts_left);
    return mending.conflicts_left.empty() ? ExitStatus::kDone : ExitStatus::kConflict;
  }

 private:
  ModelArguments model_;
  std::optional<uint64_t> pick_;
  bool applies_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeFixCommand() { return std::make_unique<FixCommand>(); }

}  // namespace shapewright::cli
