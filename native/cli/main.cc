#include <exception>
#include <memory>
#include <new>
#include <string_view>
#include <utility>

#include "core/graph/diagnostic.h"
#include "core/model/model.h"
#include "native/cli/command.h"
#include "native/cli/command_line.h"
#include "native/cli/terminal.h"

namespace shapewright::cli {
namespace {

// The library says what is lacking, but cannot know the options that supply it.
Diagnostic WithOptions(Diagnostic diagnostic) {
  constexpr std::pair<std::string_view, std::string_view> kOptions[] = {
      {"missing-weights", " (see --params and --seed)"},
      {"missing-input", " (see --input and --seed)"},
      {"open-shape", " (see --shape and --size)"},
  };
  for (const auto& [code, options] : kOptions) {
    if (diagnostic.code == code) diagnostic.message += options;
  }
  return diagnostic;
}

ExitStatus RunCommandLine(int argc, char** argv) {
  const std::unique_ptr<Command> commands[] = {MakeInferCommand(), MakeWhyCommand(),
                                               MakeFixCommand(),   MakeRunCommand(),
                                               MakeBenchCommand(), MakeSaveCommand()};
  Command* const command = ParseCommandLine(argc, argv, commands);
  return command != nullptr ? command->Run() : ExitStatus::kDone;
}

ExitStatus Main(int argc, char** argv) {
  try {
    return RunCommandLine(argc, argv);
  } catch (const Conflict& conflict) {
    ShowDiagnostics({&conflict.diagnostic(), 1});
    return ExitStatus::kConflict;
  } catch (const ScriptError& error) {
    ShowScriptFault(error.diagnostic());
  } catch (const Error& error) {
    ShowBadInput(WithOptions(error.diagnostic()));
  } catch (const std::bad_alloc&) {
    ShowBadInput({.message = "there is not enough memory"});
  } catch (const std::exception& error) {
    ShowBadInput({.message = error.what()});
  }
  return ExitStatus::kBadInput;
}

}  // namespace
}  // namespace shapewright::cli

int main(int argc, char** argv) { return static_cast<int>(shapewright::cli::Main(argc, argv)); }
