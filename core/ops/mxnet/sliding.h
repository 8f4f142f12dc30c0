#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "core/dims/dim.h"
#include "core/infer/rule.h"
#include "core/ops/schema.h"
#include "core/ops/shared/window.h"
#include "core/primitives/builder.h"
#include "core/primitives/primitive.h"

// What MXNet's convolutions and poolings have in common.
namespace shapewright::mxnet {

// In the order of the `layout` choices. Only Pooling has kNwc.
enum class Layout : uint8_t { kNone, kNcw, kNchw, kNcdhw, kNhwc, kNdhwc, kNwc };

// Zero for kNone, which goes with any number.
size_t SpatialAxes(Layout layout);
inline bool IsChannelsLast(Layout layout) { return layout >= Layout::kNhwc; }
inline int FirstSpatialAxis(Layout layout) { return IsChannelsLast(layout) ? 1 : 2; }
inline Dim ChannelsOf(const Dims& shape, Layout layout) {
  return IsChannelsLast(layout) ? shape.back() : shape[1];
}
// (first, channels, spatial...), or (first, spatial..., channels).
Dims InLayout(Layout layout, Dim first, Dim channels, std::span<const Dim> spatial);
// Between `layout` and the order that primitives take, which has the channels on axis 1.
Value ToChannelsFirst(Value x, Layout layout);
Value FromChannelsFirst(Value x, Layout layout);

struct Sliding {
  Dims kernel;
  Dims stride;
  Dims dilate;
  Dims pad;
  Layout layout = Layout::kNone;

  void DeclareWindow(auto& s) {
    s.Attr("kernel", kernel, "Window size on each spatial axis.").Required().AtLeast(1);
    s.Attr("stride", stride, "Step between windows; 1 if empty.").AtLeast(1);
    s.Attr("dilate", dilate, "Step between the elements of a window; 1 if empty.").AtLeast(1);
    s.Attr("pad", pad, "Zeros added on both sides of each spatial axis.").AtLeast(0);
  }
  // After `layout` is declared.
  void CheckWindow(Declaration& s) const;

  int rank() const { return static_cast<int>(kernel.size()) + 2; }
  SlidingAxis Along(size_t spatial_axis) const;
  // States that the window fits `data`, and gives its positions on each spatial axis.
  Dims CountWindows(Relations& r, const Dims& data, Overhang overhang = Overhang::kDrop) const;
  Footprints FootprintsOf(const NodeShapes& shapes) const;
  Window ToWindow() const;
};

// For an attribute that a primitive takes as a plain number. Throws Error for a named size.
int64_t NeedNumber(Dim size, const char* attribute);

}  // namespace shapewright::mxnet
