#include "core/script/mxnet/operator_paths.h"

#include <string_view>

#include "core/script/values/words.h"

namespace shapewright::script {
namespace {

constexpr std::string_view kModules[] = {"contrib", "image", "linalg", "random"};
// mxnet_modules.cc gives these a function without the `_`, and with the same parameters.
constexpr std::string_view kWrapped = "_zeros _ones _eye _arange _linspace";

std::string PathOf(std::string_view name) {
  if (HasWord(kWrapped, name)) return std::string(name.substr(1));
  // `random.exponential` takes a scale, where the operator takes a rate.
  if (name == "_random_exponential") return std::string(name);
  for (const std::string_view module : kModules) {
    const std::string prefix = "_" + std::string(module) + "_";
    if (name.starts_with(prefix))
      return std::string(module).append(".").append(name.substr(prefix.size()));
  }
  return std::string(name);
}

}  // namespace

std::vector<std::string> PathsOf(const OperatorInfo& op) {
  std::vector<std::string> paths = {PathOf(op.name)};
  for (const std::string_view alias : op.aliases) paths.push_back(PathOf(alias));
  std::erase_if(paths, [](const std::string& path) { return path.starts_with('_'); });
  if (paths.empty()) paths.emplace_back(op.name);
  return paths;
}

}  // namespace shapewright::script
