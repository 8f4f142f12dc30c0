#pragma once

#include <string>
#include <utility>
#include <vector>

#include "core/formats/file.h"
#include "core/graph/tensor.h"

namespace shapewright {

using NamedTensors = std::vector<std::pair<std::string, Tensor>>;

// Reads an uncompressed zip of .npy files, as `numpy.savez` and MXNet 2 write. Throws Error.
NamedTensors ReadNpz(const File& file);

}  // namespace shapewright
