#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "core/infer/inference.h"

namespace shapewright {

using SizeValues = std::map<std::string, int64_t>;

// Reads a report as an outside check would: from its text, with numbers for the named sizes.
class Evaluator {
 public:
  Evaluator(const Inference& inference, SizeValues sizes);

  // Nullopt where the text uses a size that has no value, or divides by zero.
  std::optional<int64_t> ValueOf(std::string_view expression) const;
  bool Holds(std::string_view condition) const;
  bool MeetsRequirements() const;

 private:
  const Inference& inference_;
  SizeValues sizes_;
};

// "(N, 8)", or "?" for an open rank.
std::string ShapeText(const Graph& graph, const Inference& inference, std::string_view tensor);

}  // namespace shapewright
