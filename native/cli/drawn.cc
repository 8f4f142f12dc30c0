#include "native/cli/drawn.h"

#include <fmt/format.h>

#include "core/report/text.h"

namespace shapewright::cli {
namespace {

std::string Describe(const TensorMap& tensors, std::string_view noun) {
  if (tensors.empty()) return "";
  if (tensors.size() > 1) return fmt::format("{} {}s", tensors.size(), noun);
  return fmt::format("the {} `{}`", noun, Printable(tensors.begin()->first));
}

}  // namespace

std::string DescribeDrawn(const TensorMap& weights, const TensorMap& inputs, uint64_t seed) {
  if (weights.empty() && inputs.empty()) return "";
  return fmt::format("drawn from seed {}: {}{}{}\n", seed, Describe(weights, "weight"),
                     weights.empty() || inputs.empty() ? "" : " and ", Describe(inputs, "input"));
}

}  // namespace shapewright::cli
