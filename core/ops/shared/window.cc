#include "core/ops/shared/window.h"

namespace shapewright {

Dim CountWindows(Relations& r, Dim size, const SlidingAxis& window, int axis, Overhang overhang) {
  const Dim padded = size + window.pad_before + window.pad_after;
  const Dim span = window.Span();
  r.AtLeast(padded, span,
            {"has a kernel that spans {1} on axis {2}, but its input is only {0} there, padding "
             "included",
             axis, "kernel-too-large"});
  const Dim travel = padded - span;
  if (window.stride == 1) return travel + 1;
  return (overhang == Overhang::kKeep ? CeilDiv(travel, window.stride)
                                      : FloorDiv(travel, window.stride)) +
         1;
}

Dim SizeForWindows(Dim count, const SlidingAxis& window) {
  return window.stride * (count - 1) + window.Span() - window.pad_before - window.pad_after;
}

}  // namespace shapewright
