#pragma once

#include <cstdint>
#include <optional>

#include "core/primitives/modes.h"

namespace shapewright::mxnet {

// The attributes of argmax and argmin, which their classic and NumPy forms share.
struct ExtremeSearch {
  ReduceOp op = ReduceOp::kArgMax;
  std::optional<int64_t> axis{};
  bool keepdims = false;

  void DeclareSearch(auto& s) {
    s.Attr("axis", axis, "The axis to search; all elements in order if None.");
    s.Attr("keepdims", keepdims, "Leave that axis with a size of 1.");
    s.Input("data");
  }
};

}  // namespace shapewright::mxnet
