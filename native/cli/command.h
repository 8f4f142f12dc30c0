#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace shapewright::cli {

enum class ExitStatus : uint8_t { kDone = 0, kConflict = 1, kBadInput = 2 };

struct Option {
  const char* name;         // "--params", or "MODEL" for one given by position.
  const char* placeholder;  // For the help: "FILE".
  const char* help;
};

// What a command declares itself to. It keeps the parser, which is slow to compile, in one file.
class Syntax {
 public:
  virtual ~Syntax() = default;

  virtual void Describe(const char* name, const char* summary, const char* examples) = 0;
  virtual void Flag(const char* name, const char* help, std::function<void()> on_given) = 0;
  virtual void Text(const Option& option, std::string& value) = 0;
  virtual void RequiredText(const Option& option, std::string& value) = 0;
  virtual void Repeated(const Option& option, std::vector<std::string>& values) = 0;
  virtual void Choice(const Option& option, std::vector<std::string> choices,
                      std::string& value) = 0;
  virtual void Number(const Option& option, uint64_t least, uint64_t most,
                      std::optional<uint64_t>& value) = 0;
};

class Command {
 public:
  virtual ~Command() = default;

  virtual void Declare(Syntax& syntax) = 0;
  // May throw Error or Conflict instead of returning their status.
  virtual ExitStatus Run() = 0;
};

std::unique_ptr<Command> MakeInferCommand();
std::unique_ptr<Command> MakeWhyCommand();
std::unique_ptr<Command> MakeFixCommand();
std::unique_ptr<Command> MakeRunCommand();
std::unique_ptr<Command> MakeBenchCommand();
std::unique_ptr<Command> MakeSaveCommand();

}  // namespace shapewright::cli
