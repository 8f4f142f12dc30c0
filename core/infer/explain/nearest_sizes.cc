#include "core/infer/explain/nearest_sizes.h"

#include <algorithm>
#include <string>
#include <vector>

#include "core/infer/explain/trial.h"
#include "core/infer/valid_sizes.h"

namespace shapewright {
namespace {

class SizeSearch {
 public:
  SizeSearch(Knowledge& knowledge, Dims sizes, Ints given)
      : known_(knowledge), sizes_(std::move(sizes)), given_(std::move(given)) {}

  // `direction` is -1 or 1.
  std::optional<Ints> Nearest(int64_t direction) const {
    // Most requirements speak of one size each.
    Ints each = given_;
    for (size_t i = 0; i < sizes_.size(); ++i) {
      const auto value = NearestAlone(i, direction);
      if (!value) return std::nullopt;
      each[i] = *value;
    }
    if (Accepts(known_, sizes_, each)) return each;
    // The rest, such as the area that a dense layer expects, are met by moving all alike, or one.
    for (size_t moved = 0; moved <= sizes_.size(); ++moved) {
      Ints values = given_;
      for (int64_t step = 0; step < kMostSizesTried && std::ranges::min(values) > 0; ++step) {
        if (Accepts(known_, sizes_, values)) return values;
        for (size_t i = 0; i < values.size(); ++i)
          values[i] += moved == 0 || moved == i + 1 ? direction : 0;
      }
    }
    return std::nullopt;
  }

 private:
  std::optional<int64_t> NearestAlone(size_t index, int64_t direction) const {
    const Range range = RangeOf(sizes_[index]);
    int64_t value =
        direction < 0 ? std::min(given_[index], range.high) : std::max(given_[index], range.low);
    for (int64_t step = 0; step < kMostSizesTried && value > 0 && range.Contains(value);
         ++step, value += direction) {
      if (Accepts(known_, {sizes_[index]}, {value})) return value;
    }
    return std::nullopt;
  }

  Knowledge& known_;
  Dims sizes_;
  Ints given_;
};

}  // namespace

NearestShapes FindNearestShapes(const Graph& graph, const Premises& premises, ValueId variable,
                                const ShapeSpec& given, std::span<const int> axes) {
  ShapeSpec open = given;
  Ints values;
  for (const int axis : axes) {
    values.push_back(given[axis].size());
    open[axis] = "__size" + std::to_string(axis);
  }
  const Premises loosened = WithShape(premises, variable, open);
  ShapeSolver solver(graph, loosened);
  solver.Solve();
  Knowledge& known = solver.knowledge();
  Dims sizes;
  for (const int axis : axes)
    sizes.push_back(known.sizes.Resolve(known.pool.Named(open[axis].expression())));
  const SizeSearch search(known, sizes, values);
  const auto nearest = [&](int64_t direction) -> std::optional<ShapeSpec> {
    const std::optional<Ints> found = search.Nearest(direction);
    if (!found || *found == values) return std::nullopt;
    ShapeSpec shape = given;
    for (size_t i = 0; i < axes.size(); ++i) shape[axes[i]] = (*found)[i];
    return shape;
  };
  return {nearest(-1), nearest(1)};
}

}  // namespace shapewright
