#include "core/primitives/primitive.h"

#include <array>

namespace shapewright {

std::string_view NameOf(const Primitive& primitive) {
  static constexpr auto kNames = std::to_array<std::string_view>(
      {"variable",       "literal", "sizes",       "reshape",    "broadcast",  "transpose",
       "slice",          "concat",  "copy",        "map",        "iota",       "reduce",
       "cumulative_sum", "softmax", "normalize",   "argsort",    "resize",     "gather",
       "scatter",        "matmul",  "convolution", "pool",       "recurrence", "suppress",
       "pool_regions",   "routine", "random",      "categorical"});
  static_assert(kNames.size() == std::variant_size_v<Primitive>);
  return kNames[primitive.index()];
}

bool IsSource(const Primitive& primitive) {
  return Is<prim::Variable, prim::Literal, prim::Sizes>(primitive);
}

bool IsRearrangement(const Primitive& primitive) {
  return Is<prim::Reshape, prim::Broadcast, prim::Transpose, prim::Slice, prim::Concat>(primitive);
}

int GateCount(Cell cell) {
  if (cell == Cell::kLstm) return 4;
  return cell == Cell::kGru ? 3 : 1;
}

DType WidenedType(DType dtype) {
  if (dtype == DType::kFloat64 || dtype == DType::kUint64) return dtype;
  return IsFloat(dtype) ? DType::kFloat32 : DType::kInt64;
}

}  // namespace shapewright
