#include "native/cli/command_line.h"

#include <CLI/CLI.hpp>
#include <charconv>
#include <string>
#include <utility>
#include <vector>

#include "core/graph/diagnostic.h"
#include "native/cli/terminal.h"

namespace shapewright::cli {
namespace {

constexpr const char* kSummary =
    "Finds the shape of every tensor in a neural network, explains conflicts, and runs it.";

constexpr const char* kFooter = R"(Examples:
  shapewright infer net.py --shape data=N,3,224,224
  shapewright run net-symbol.json --params net-0000.params --input data=x.npy --output-dir out
  shapewright infer --help

Exit status: 0 done, 1 shapes conflict, 2 bad input.)";

// Prints a footer as it is, since wrapping would break the examples in it.
class HelpFormatter : public CLI::Formatter {
 public:
  std::string make_footer(const CLI::App* /*app*/) const override { return ""; }
  std::string make_help(const CLI::App* app, std::string name,
                        CLI::AppFormatMode mode) const override {
    std::string help = CLI::Formatter::make_help(app, std::move(name), mode);
    help.erase(help.find_last_not_of(" \n") + 1);
    return help + "\n\n" + app->get_footer() + "\n";
  }
};

class Subcommand final : public Syntax {
 public:
  explicit Subcommand(CLI::App& program) : program_(program) {}

  const CLI::App& app() const { return *app_; }

  void Describe(const char* name, const char* summary, const char* examples) override {
    app_ = program_.add_subcommand(name, summary)->footer(std::string("Examples:\n") + examples);
  }
  void Flag(const char* name, const char* help, std::function<void()> on_given) override {
    app_->add_flag_callback(name, std::move(on_given), help);
  }
  void Text(const Option& option, std::string& value) override { AddText(option, value); }
  void RequiredText(const Option& option, std::string& value) override {
    AddText(option, value)->required();
  }
  void Repeated(const Option& option, std::vector<std::string>& values) override {
    Add(option, [&values](const std::string& text) { values.push_back(text); })->trigger_on_parse();
  }
  void Choice(const Option& option, std::vector<std::string> choices, std::string& value) override {
    Add(option, [option, choices = std::move(choices), &value](const std::string& text) {
      if (std::ranges::find(choices, text) == choices.end()) {
        std::string list;
        for (const std::string& choice : choices) list += (list.empty() ? "" : ", ") + choice;
        Refuse(option, "one of " + list, text);
      }
      value = text;
    });
  }
  void Number(const Option& option, uint64_t least, uint64_t most,
              std::optional<uint64_t>& value) override {
    Add(option, [option, least, most, &value](const std::string& text) {
      const char* const end = text.data() + text.size();
      const auto [stop, error] = std::from_chars(text.data(), end, value.emplace());
      if (error != std::errc() || stop != end || *value < least || *value > most) {
        Refuse(option,
               "a whole number from " + std::to_string(least) + " to " + std::to_string(most),
               text);
      }
    });
  }

 private:
  [[noreturn]] static void Refuse(const Option& option, const std::string& wanted,
                                  const std::string& text) {
    throw Error("bad-option", option.name + (" takes " + wanted) + ", not `" + text + "`");
  }
  CLI::Option* Add(const Option& option, const std::function<void(const std::string&)>& on_value) {
    return app_->add_option_function<std::string>(option.name, on_value, option.help)
        ->option_text(option.placeholder);
  }
  CLI::Option* AddText(const Option& option, std::string& value) {
    return Add(option, [&value](const std::string& text) { value = text; });
  }

  CLI::App& program_;
  CLI::App* app_ = nullptr;
};

// The parser's own words for a mistyped name would be of little help.
[[noreturn]] void ThrowUnexpected(const CLI::App& app, const std::string& argument) {
  std::vector<std::string> known;
  for (const CLI::App* command : app.get_subcommands({})) known.push_back(command->get_name());
  for (const CLI::Option* option : app.get_options()) known.push_back(option->get_name());
  const bool is_program = app.get_parent() == nullptr;
  std::string hint = DidYouMean(argument.substr(0, argument.find('=')), known);
  if (hint.empty())
    hint = "; see `shapewright " + (is_program ? "" : app.get_name() + " ") + "--help`";
  const char* const what = argument.starts_with('-') ? "unknown option"
                           : is_program              ? "unknown command"
                                                     : "unexpected argument";
  throw Error("bad-option", what + (" `" + argument + "`") + hint);
}

void ThrowIfUnexpected(const CLI::App& program) {
  if (!program.remaining().empty()) ThrowUnexpected(program, program.remaining().front());
  for (const CLI::App* command : program.get_subcommands()) {
    if (!command->remaining().empty()) ThrowUnexpected(*command, command->remaining().front());
  }
}

}  // namespace

Command* ParseCommandLine(int argc, char** argv,
                          std::span<const std::unique_ptr<Command>> commands) {
  CLI::App program(kSummary, "shapewright");
  program.formatter(std::make_shared<HelpFormatter>())->footer(kFooter)->require_subcommand(0, 1);
  program.set_version_flag("--version", "shapewright " SHAPEWRIGHT_VERSION);
  std::vector<Subcommand> subcommands;
  for (const auto& command : commands) command->Declare(subcommands.emplace_back(program));
  try {
    program.parse(argc, argv);
  } catch (const CLI::CallForVersion& version) {
    Print(version.what() + std::string("\n"));
    return nullptr;
  } catch (const CLI::CallForHelp&) {
    Print(program.help());
    return nullptr;
  } catch (const CLI::ParseError& error) {
    ThrowIfUnexpected(program);
    throw Error("bad-option", error.what());
  }
  for (size_t i = 0; i < commands.size(); ++i) {
    if (subcommands[i].app().parsed()) return commands[i].get();
  }
  throw Error("bad-option", "a command is needed, such as `infer`; see `shapewright --help`");
}

}  // namespace shapewright::cli
