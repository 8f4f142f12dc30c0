#pragma once

#include "core/formats/file.h"
#include "core/graph/tensor.h"

namespace shapewright {

// Reads NumPy's .npy, versions 1 to 3, in either byte order and either axis order. Throws Error.
Tensor ReadNpy(const File& file);

void WriteNpy(const Tensor& tensor, const ByteSink& sink);

}  // namespace shapewright
