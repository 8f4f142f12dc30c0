#include "core/infer/explain/rearranged_shapes.h"

#include <algorithm>
#include <utility>

namespace shapewright {
namespace {

constexpr int64_t kMostColours = 4;

bool IsFewerThan(const DimSpec& colours, const DimSpec& pixels) {
  return colours.size() > 0 && colours.size() <= kMostColours &&
         (!pixels.is_constant() || pixels.size() > kMostColours);
}

ShapeSpec WithLastAt(ShapeSpec shape, int axis) {
  std::rotate(shape.begin() + axis, shape.end() - 1, shape.end());
  return shape;
}

ShapeSpec WithOneAt(ShapeSpec shape, int axis) {
  shape.push_back(1);
  return WithLastAt(std::move(shape), axis);
}

}  // namespace

std::vector<RearrangedShape> RearrangeShape(const ShapeSpec& given, const Failure& failure) {
  std::vector<RearrangedShape> shapes;
  if (given.empty()) return shapes;
  const bool ends_in_colours = given.size() >= 3 && IsFewerThan(given.back(), given[1]);
  if (!failure.is_about_rank()) {
    if (ends_in_colours) shapes.push_back({WithLastAt(given, 1), "with its channels first"});
    const auto find = [&](Dim dim) {
      return dim.is_constant() ? std::ranges::find(given, DimSpec(dim.value())) - given.begin()
                               : std::ssize(given);
    };
    const auto [a, b] = std::pair(find(failure.claim->a), find(failure.claim->b));
    if (a == b || std::max(a, b) == std::ssize(given)) return shapes;
    ShapeSpec swapped = given;
    std::swap(swapped[a], swapped[b]);
    shapes.push_back({std::move(swapped), "with two axes swapped"});
    return shapes;
  }
  if (const auto one = std::ranges::find(given, DimSpec(1));
      one != given.end() && given.size() > 1) {
    ShapeSpec squeezed = given;
    squeezed.erase(squeezed.begin() + (one - given.begin()));
    shapes.push_back({std::move(squeezed), "without an axis of 1"});
  }
  if (ends_in_colours) {
    shapes.push_back(
        {WithOneAt(WithLastAt(given, 0), 0), "with a batch axis and its channels first"});
    return shapes;
  }
  const bool starts_with_colours = given.size() > 1 && IsFewerThan(given[0], given[1]);
  if (!starts_with_colours) shapes.push_back({WithOneAt(given, 1), "with a channel axis"});
  shapes.push_back({WithOneAt(given, 0), "with a batch axis"});
  return shapes;
}

}  // namespace shapewright
