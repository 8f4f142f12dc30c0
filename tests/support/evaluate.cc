#include "tests/support/evaluate.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "core/dims/pool.h"

namespace shapewright {

Evaluator::Evaluator(const Inference& inference, SizeValues sizes)
    : inference_(inference), sizes_(std::move(sizes)) {
  for (const auto& [name, expression] : inference.definitions) {
    if (const std::optional<int64_t> value = ValueOf(expression)) sizes_[name] = *value;
  }
}

std::optional<int64_t> Evaluator::ValueOf(std::string_view expression) const {
  DimPool pool;
  for (const auto& [name, value] : sizes_) pool.Alias(name, value);
  try {
    const Dim dim = pool.Parse(expression);
    return pool.symbol_count() == 0 ? std::optional(dim.value()) : std::nullopt;
  } catch (const std::invalid_argument& error) {
    if (!std::string_view(error.what()).ends_with("divides by zero")) throw;
    return std::nullopt;
  }
}

bool Evaluator::Holds(std::string_view condition) const {
  if (const size_t at = condition.find(" or "); at != std::string_view::npos) {
    return Holds(condition.substr(0, at)) || Holds(condition.substr(at + 4));
  }
  const size_t at = condition.find_first_of("<>=");
  const std::string_view rest = condition.substr(at + 2);
  const size_t next = rest.find_first_of("<>=");
  const std::optional<int64_t> a = ValueOf(condition.substr(0, at));
  const std::optional<int64_t> b = ValueOf(rest.substr(0, next));
  if (!a || !b || (next != std::string_view::npos && !Holds(rest))) return false;
  if (condition[at] == '=') return *a == *b;
  return condition[at] == '<' ? *a <= *b : *a >= *b;
}

bool Evaluator::MeetsRequirements() const {
  return std::ranges::all_of(inference_.requirements, [&](auto& text) { return Holds(text); });
}

std::string ShapeText(const Graph& graph, const Inference& inference, std::string_view tensor) {
  const auto shape = inference.ShapeOf(FindValue(graph, tensor));
  return shape ? ToString(*shape) : "?";
}

}  // namespace shapewright
