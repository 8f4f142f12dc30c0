#include "core/graph/shape_spec.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "core/dims/pool.h"
#include "core/graph/diagnostic.h"
#include "core/graph/tuple_text.h"

namespace shapewright {
namespace {

// "1x3x224x224" and "Nx3xHxW", but not a size called "max_length" or "boxes".
TupleItems SplitAtCrosses(std::string_view text) {
  TupleItems items;
  bool has_number = false;
  for (size_t start = 0; start <= text.size();) {
    const size_t end = std::min({text.find('x', start), text.find("×", start), text.size()});
    items.push_back(Trim(text.substr(start, end - start)));
    has_number = has_number || ParseInteger(items.back());
    start = end + (text.substr(end).starts_with("×") ? std::string_view("×").size() : 1);
  }
  const bool has_gap = std::ranges::any_of(items, &std::string_view::empty);
  return has_number && !has_gap ? items : TupleItems{text};
}

DimSpec ParseDimSpec(std::string_view item) {
  if (item == "None" || item == "null" || item == "?") return {};
  std::optional<int64_t> size = ParseInteger(item);
  if (!size) {
    DimPool pool;
    const Dim dim = pool.Parse(item);
    if (!dim.is_constant()) return std::string(item);
    size = dim.value();
  }
  if (*size < -1) throw std::invalid_argument(fmt::format("a size cannot be {}", *size));
  return *size;
}

}  // namespace

ShapeSpec ParseShapeSpec(std::string_view text) {
  TupleItems items = SplitTuple(text);
  if (items.size() == 1 && text.find_first_of(",'\"") == std::string_view::npos) {
    items = SplitAtCrosses(items[0]);
  }
  if (items.size() > kMaxRank) {
    throw Error("bad-shape", fmt::format("a shape has {} axes, and at most {} are supported",
                                         items.size(), kMaxRank));
  }
  ShapeSpec shape;
  shape.reserve(items.size());
  try {
    for (const std::string_view item : items) shape.push_back(ParseDimSpec(item));
  } catch (const std::invalid_argument& error) {
    throw Error("bad-shape", fmt::format("cannot read the shape `{}`: {}", text, error.what()));
  } catch (const std::overflow_error& error) {
    throw Error("size-overflow", fmt::format("cannot read the shape `{}`: {}", text, error.what()));
  }
  return shape;
}

ShapeSpec ToShapeSpec(std::span<const int64_t> sizes) { return {sizes.begin(), sizes.end()}; }

std::string ToString(const ShapeSpec& shape) {
  std::string text = "(";
  for (const DimSpec& dim : shape) {
    if (text.size() > 1) text += ", ";
    if (dim.is_constant()) {
      text += std::to_string(dim.size());
    } else {
      text += dim.is_open() ? "None" : dim.expression();
    }
  }
  return text + (shape.size() == 1 ? ",)" : ")");
}

}  // namespace shapewright
