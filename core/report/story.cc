#include "core/report/story.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/report/excerpt.h"
#include "core/report/text.h"

namespace shapewright {
namespace {

int LineOf(const Location& place) { return place.source->PositionOf(place.span.begin).line; }

// Steps that follow one another on one line share it, unless that would show them out of order.
bool SharesLine(const Location& last, const Location& next, std::span<const Mark> marks) {
  if (IsSamePlace(last, next)) return true;
  return last.source == next.source && LineOf(last) == LineOf(next) &&
         std::ranges::find(marks, next.span, &Mark::span) == marks.end();
}

std::string RenderSteps(std::span<const Cause> steps, Colour colour) {
  size_t gutter = 1;
  for (const Cause& step : steps) {
    if (!step.location.source) continue;
    gutter = std::max(gutter, std::to_string(LineOf(step.location)).size());
  }
  std::string text;
  std::vector<Mark> marks;
  for (size_t i = 0; i < steps.size(); ++i) {
    const auto& [source, span] = steps[i].location;
    if (!source) {
      text += "  " + Printable(LabelOf(steps[i])) + "\n";
      continue;
    }
    marks.push_back({.span = span, .label = LabelOf(steps[i])});
    if (i + 1 < steps.size() && SharesLine(steps[i].location, steps[i + 1].location, marks))
      continue;
    text += RenderExcerpt(*source, marks, gutter, colour);
    marks.clear();
  }
  return text;
}

}  // namespace

std::string RenderStory(const TensorStory& story, Colour colour) {
  if (!story.dims)
    return Printable(fmt::format("nothing settles the rank of `{}`", story.name)) + "\n";
  ShapeSpec shape;
  for (const DimStory& dim : *story.dims) shape.emplace_back(dim.size);
  std::string text = Printable(fmt::format("`{}` is {}", story.name, ToString(shape))) + "\n";
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    const DimStory& dim = (*story.dims)[axis];
    text += "\n" +
            Paint(Printable(fmt::format("axis {} is {}", axis, dim.size)), Style::kStrong, colour);
    text += "\n" + RenderSteps(dim.steps, colour);
  }
  if (!story.requirements.empty())
    text += "\n" + Paint("the network requires", Style::kStrong, colour) + "\n";
  for (const std::string& requirement : story.requirements)
    text += "  " + Printable(requirement) + "\n";
  return text;
}

}  // namespace shapewright
