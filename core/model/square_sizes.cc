#include "core/model/square_sizes.h"

#include <algorithm>

#include "core/dims/expression.h"
#include "core/report/text.h"

namespace shapewright {
namespace {

// The first variable of rank 4 whose height and width are two sizes, with channels first or last.
std::optional<std::pair<ValueId, size_t>> FindImage(const Graph& graph,
                                                    const Inference& inference) {
  for (const VariableUse& variable : ListVariables(graph)) {
    const auto shape = inference.ShapeOf(variable.value);
    if (variable.role != Role::kData || !shape || shape->size() != 4) continue;
    for (const size_t axis : {2, 1}) {
      const Dim height = (*shape)[axis];
      const Dim width = (*shape)[axis + 1];
      if (SymbolOf(height) && SymbolOf(width) && height != width)
        return std::pair(variable.value, axis);
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<SquareSizes> FindSquareSizes(const Graph& graph, const Given& given,
                                           const Inference& inference) {
  if (!inference.errors.empty() || inference.requirements.empty()) return std::nullopt;
  const auto image = FindImage(graph, inference);
  if (!image) return std::nullopt;
  const auto [value, axis] = *image;
  ShapeSpec shape;
  const std::span<const Dim> dims = inference.ShapeOf(value).value_or(std::span<const Dim>());
  for (const Dim dim : dims)
    shape.push_back(dim.is_constant() ? DimSpec(dim.value()) : DimSpec(ToString(dim)));
  SquareSizes square = {shape[axis].expression(), shape[axis + 1].expression(), {}, {}};
  const auto ties_both = [&](const std::string& requirement) {
    const auto words = WordsOf(requirement);
    return words.contains(square.height) && words.contains(square.width);
  };
  if (std::ranges::none_of(inference.requirements, ties_both)) return std::nullopt;

  shape[axis + 1] = shape[axis];
  Given squared = given;
  squared.shapes.emplace_back(graph.NameOf(value), shape);
  try {
    const Inference again = Infer(graph, squared);
    if (!again.errors.empty()) return std::nullopt;
    for (size_t i = 0; i < again.requirements.size(); ++i) {
      if (!WordsOf(again.requirements[i]).contains(square.height)) continue;
      square.requirements.push_back(again.requirements[i]);
      square.requirements_in_words.push_back(again.requirements_in_words[i]);
    }
  } catch (const Error&) {
    return std::nullopt;  // Such as a name that two variables share.
  }
  return square;
}

}  // namespace shapewright
