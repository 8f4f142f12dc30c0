#include "core/ops/mxnet/sliding.h"

#include <array>
#include <string>

#include "core/graph/diagnostic.h"
#include "core/primitives/functions.h"

namespace shapewright::mxnet {

size_t SpatialAxes(Layout layout) {
  constexpr std::array<uint8_t, 7> kAxes = {0, 1, 2, 3, 2, 3, 1};
  return kAxes[static_cast<size_t>(layout)];
}

Dims InLayout(Layout layout, Dim first, Dim channels, std::span<const Dim> spatial) {
  Dims shape = {first};
  if (!IsChannelsLast(layout)) shape.push_back(channels);
  shape.append(spatial);
  if (IsChannelsLast(layout)) shape.push_back(channels);
  return shape;
}

Value ToChannelsFirst(Value x, Layout layout) {
  return IsChannelsLast(layout) ? MoveAxis(x, -1, 1) : x;
}

Value FromChannelsFirst(Value x, Layout layout) {
  return IsChannelsLast(layout) ? MoveAxis(x, 1, -1) : x;
}

void Sliding::CheckWindow(Declaration& s) const {
  const auto fits = [&](const Dims& sizes) {
    return sizes.empty() || sizes.size() == kernel.size();
  };
  s.Check(!kernel.empty() && kernel.size() <= 3, "needs a kernel of one, two or three sizes");
  s.Check(fits(stride), "needs as many sizes in `stride` as in `kernel`");
  s.Check(fits(dilate), "needs as many sizes in `dilate` as in `kernel`");
  s.Check(fits(pad), "needs as many sizes in `pad` as in `kernel`");
  s.Check(layout == Layout::kNone || SpatialAxes(layout) == kernel.size(),
          "needs as many spatial axes in `layout` as sizes in `kernel`");
}

SlidingAxis Sliding::Along(size_t spatial_axis) const {
  const Dim padding = pad.empty() ? 0 : pad[spatial_axis];
  return {.kernel = kernel[spatial_axis],
          .stride = stride.empty() ? 1 : stride[spatial_axis],
          .dilation = dilate.empty() ? 1 : dilate[spatial_axis],
          .pad_before = padding,
          .pad_after = padding};
}

Dims Sliding::CountWindows(Relations& r, const Dims& data, Overhang overhang) const {
  Dims counts;
  int axis = FirstSpatialAxis(layout);
  for (size_t i = 0; i < kernel.size(); ++i, ++axis) {
    counts.push_back(shapewright::CountWindows(r, data[axis], Along(i), axis, overhang));
  }
  return counts;
}

Footprints Sliding::FootprintsOf(const NodeShapes& /*shapes*/) const {
  Footprints footprints;
  int axis = FirstSpatialAxis(layout);
  for (size_t i = 0; i < kernel.size(); ++i, ++axis) {
    footprints.push_back({axis, Along(i).Span(), Along(i).stride});
  }
  return footprints;
}

Window Sliding::ToWindow() const {
  Window window;
  for (size_t i = 0; i < kernel.size(); ++i) {
    const SlidingAxis axis = Along(i);
    window.push_back({.size = axis.kernel,
                      .stride = NeedNumber(axis.stride, "stride"),
                      .dilation = NeedNumber(axis.dilation, "dilate"),
                      .pad_before = axis.pad_before,
                      .pad_after = axis.pad_after});
  }
  return window;
}

int64_t NeedNumber(Dim size, const char* attribute) {
  if (size.is_constant()) return size.value();
  throw Error("open-size",
              std::string("`") + attribute + "` must be a number to run, but is " + ToString(size));
}

}  // namespace shapewright::mxnet
