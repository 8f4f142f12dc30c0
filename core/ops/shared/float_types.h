#pragma once

#include "core/graph/dtype.h"

// The dtype of a result that is not a whole number, though its data may be.
namespace shapewright {

inline DType FloatOrFloat32(DType dtype) { return IsFloat(dtype) ? dtype : DType::kFloat32; }
inline DType FloatOrFloat64(DType dtype) { return IsFloat(dtype) ? dtype : DType::kFloat64; }

}  // namespace shapewright
