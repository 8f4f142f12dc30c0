#include "native/cli/model_arguments.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <random>
#include <system_error>

#include "core/graph/tuple_text.h"
#include "core/script/script.h"
#include "native/cli/disk.h"
#include "native/cli/terminal.h"

namespace shapewright::cli {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void Refuse(const char* option, std::string_view name, std::string_view value,
                         std::string_view why) {
  throw Error("bad-option", fmt::format("{} {}={}: {}", option, name, value, why));
}

std::optional<int64_t> ParseCount(std::string_view text) {
  int64_t count = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (error != std::errc() || stop != text.data() + text.size() || count < 0) return std::nullopt;
  return count;
}

// Of PREFIX-0001.params, PREFIX-0002.params..., the last; or "".
std::string LastEpochOf(const fs::path& prefix) {
  constexpr std::string_view kExtension = ".params";
  const std::string start = prefix.filename().string() + "-";
  std::string last;
  int64_t last_epoch = -1;
  std::error_code error;
  for (const auto& entry : fs::directory_iterator(fs::path(".") / prefix.parent_path(), error)) {
    const std::string name = entry.path().filename().string();
    if (!name.starts_with(start) || !name.ends_with(kExtension)) continue;
    const auto epoch =
        ParseCount(name.substr(start.size(), name.size() - start.size() - kExtension.size()));
    if (epoch > last_epoch) {
      last_epoch = *epoch;
      last = (prefix.parent_path() / name).string();
    }
  }
  return last;
}

DType ParseDType(const std::string& name, const std::string& text) {
  if (const std::optional<DType> dtype = DTypeNamed(text)) return *dtype;
  std::string known;
  for (int code = 0; code < kDTypeCount; ++code) {
    known.append(code == 0 ? "" : ", ").append(NameOf(static_cast<DType>(code)));
  }
  Refuse("--dtype", name, text, "the dtypes are " + known);
}

}  // namespace

void ModelArguments::Declare(Syntax& syntax) {
  syntax.RequiredText({"MODEL", " ",
                       "A symbol JSON, a script, or a checkpoint's prefix (`net` for "
                       "net-symbol.json and its last net-NNNN.params)"},
                      path_);
  syntax.Repeated({"--shape", "NAME=DIMS",
                   "A tensor's shape, such as data=N,3,224,224. A dim is a number, a name, or ? "
                   "for open. Once for each tensor"},
                  shapes_);
  syntax.Repeated({"--dtype", "NAME=TYPE", "A tensor's dtype, such as data=float16"}, dtypes_);
  syntax.Repeated({"--size", "NAME=N", "The value of a named size, such as N=8"}, sizes_);
  syntax.Text({"--params", "FILE", "Weights: a .params or an .npz"}, params_);
  syntax.Text(
      {"--call", "EXPRESSION", "For a script, what gives the network: \"get_symbol(1000)\""},
      call_);
}

void ModelArguments::DeclareSeed(Syntax& syntax, const char* help) {
  syntax.Number({"--seed", "N", help}, 0, UINT64_MAX, seed_);
}

Given ModelArguments::ParseGiven() const {
  Given given;
  for (const auto& [name, text] : SplitAssignments("--shape", shapes_)) {
    try {
      given.shapes.emplace_back(name, ParseShapeSpec(text));
    } catch (const Error& error) {
      Refuse("--shape", name, text, error.what());
    }
  }
  for (const auto& [name, text] : SplitAssignments("--dtype", dtypes_)) {
    given.dtypes.emplace_back(name, ParseDType(name, text));
  }
  for (const auto& [name, text] : SplitAssignments("--size", sizes_)) {
    const std::optional<int64_t> size = ParseCount(text);
    if (!size) Refuse("--size", name, text, "a size is a whole number");
    given.sizes.emplace_back(name, *size);
  }
  return given;
}

void ModelArguments::ResolvePrefix() {
  const std::string symbol = path_ + "-symbol.json";
  std::error_code error;
  if (fs::is_regular_file(path_, error) || !fs::exists(symbol, error)) return;
  if (params_.empty()) {
    params_ = LastEpochOf(path_);
    if (!params_.empty()) ShowNote("the weights are those of " + params_);
  }
  path_ = symbol;
}

uint64_t ModelArguments::RandomSeed() const {
  if (seed_) return *seed_;
  std::random_device entropy;
  return std::uniform_int_distribution<uint64_t>()(entropy);
}

Model ModelArguments::Open(std::shared_ptr<Backend> backend) {
  ResolvePrefix();
  const File file = ReadFile(path_);
  OpenOptions options{
      .call = call_, .runner = RunScriptsOn(std::move(backend)), .seed = RandomSeed()};
  if (!params_.empty()) options.params = ReadFile(params_);
  return Model::Open(file, options);
}

bool ModelArguments::CanBeReadAgain() const {
  return fs::is_regular_file(path_) && (params_.empty() || fs::is_regular_file(params_));
}

std::vector<std::pair<std::string, std::string>> SplitAssignments(
    const char* option, const std::vector<std::string>& arguments) {
  std::vector<std::pair<std::string, std::string>> assignments;
  for (const std::string& argument : arguments) {
    const size_t equals = argument.find('=');
    std::string name(
        equals == std::string::npos ? "data" : Trim(std::string_view(argument).substr(0, equals)));
    std::string value = equals == std::string::npos ? argument : argument.substr(equals + 1);
    if (name.empty() || value.empty()) Refuse(option, name, value, "expected NAME=VALUE");
    if (std::ranges::any_of(assignments, [&](const auto& known) { return known.first == name; })) {
      Refuse(option, name, value, fmt::format("`{}` is given twice", name));
    }
    assignments.emplace_back(std::move(name), std::move(value));
  }
  return assignments;
}

Built BuildAndPrint(const Model& model, Given given, bool prints_aside) {
  try {
    Built built = model.Build(std::move(given));
    PrintScriptOutput(built.printed, prints_aside);
    return built;
  } catch (const ScriptError& error) {
    PrintScriptOutput(error.printed(), prints_aside);
    throw;
  }
}

}  // namespace shapewright::cli
