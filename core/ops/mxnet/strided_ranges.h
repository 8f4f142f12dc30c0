#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "core/ops/schema.h"
#include "core/ops/shared/slice.h"

namespace shapewright::mxnet {

// Python's [begin:end:step] on each leading axis, as attributes.
struct StridedRanges {
  OptionalDims begin{};
  OptionalDims end{};
  OptionalDims step{};

  void DeclareRanges(auto& s) {
    s.Attr("begin", begin, "Where each slice starts; an entry may be None.").Required();
    s.Attr("end", end, "Where each slice stops; an entry may be None.").Required();
    s.Attr("step", step, "The step of each slice; 1 if empty or None.");
    s.Check(begin.size() == end.size(), "needs as many entries in `end` as in `begin`");
    s.Check(step.empty() || step.size() == begin.size(),
            "needs as many entries in `step` as in `begin`");
    s.Check(std::ranges::all_of(
                step, [](std::optional<Dim> by) { return !by || (by->is_constant() && *by != 0); }),
            "needs each `step` to be a number other than 0");
  }

  int64_t Step(size_t axis) const { return step.empty() ? 1 : step[axis].value_or(1).value(); }
  SliceExtent Extent(Dim size, size_t axis) const {
    return ClampSlice(size, begin[axis], end[axis], Step(axis));
  }
};

}  // namespace shapewright::mxnet
