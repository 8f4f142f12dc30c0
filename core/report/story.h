#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/infer/explain/explain.h"
#include "core/report/report.h"

namespace shapewright {

// How each dim of a tensor came about.
struct TensorStory {
  std::string name;
  std::optional<std::vector<DimStory>> dims;  // Nullopt where the rank is open.
  std::vector<std::string> requirements{};    // In words: those on the sizes that its dims use.
};

// Each dim's steps in order, with their source lines where there are any.
std::string RenderStory(const TensorStory& story, Colour colour = Colour::kNone);
std::string StoryJson(const TensorStory& story);

}  // namespace shapewright
