#pragma once

#include <string>

namespace shapewright::cuda {

// Machine code, or PTX for an architecture that is newer than NVRTC. The source may include the
// headers that cmake/Cuda.cmake lists.
std::string CompileSource(const std::string& source, int architecture);

}  // namespace shapewright::cuda
