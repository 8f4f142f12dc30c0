#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/infer/inference.h"
#include "core/model/model.h"
#include "core/runtime/backend.h"
#include "native/cli/command.h"

namespace shapewright::cli {

// The arguments that say which model, and at what shapes. Every command takes them.
class ModelArguments {
 public:
  void Declare(Syntax& syntax);
  // For a command that can draw what is missing.
  void DeclareSeed(Syntax& syntax, const char* help);

  std::optional<uint64_t> seed() const { return seed_; }
  // For the random operators: the seed, or without one a new number at each call.
  uint64_t RandomSeed() const;
  Given ParseGiven() const;
  // A script that runs a network does so on `backend`.
  Model Open(std::shared_ptr<Backend> backend);
  // After Open: that of the script or the symbol JSON.
  const std::string& path() const { return path_; }
  // After Open: whether the files are regular ones, and not pipes.
  bool CanBeReadAgain() const;

 private:
  void ResolvePrefix();

  std::string path_;
  std::string params_;
  std::string call_;
  std::vector<std::string> shapes_;
  std::vector<std::string> dtypes_;
  std::vector<std::string> sizes_;
  std::optional<uint64_t> seed_;
};

// Splits the NAME=VALUE arguments of `option`. A bare VALUE is for `data`. Throws Error where a
// name comes twice.
std::vector<std::pair<std::string, std::string>> SplitAssignments(
    const char* option, const std::vector<std::string>& arguments);

// Builds the model, and passes on what its script prints, also where that then fails.
Built BuildAndPrint(const Model& model, Given given, bool prints_aside);

}  // namespace shapewright::cli
